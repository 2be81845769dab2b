//! The one grammar of moves, for every puzzle that is written in them.
//!
//! ```text
//! sequence := (word | group)*
//! group    := ("(" sequence ")" | "[" sequence [("," | ":") sequence] "]") suffix
//! suffix   := [number] [prime] | prime number
//! ```
//!
//! A puzzle's [`Alphabet`] says what its words are.

mod marks;

use std::ops::Range;

pub(crate) use marks::{is_minus, is_prime, is_separator};
use marks::{is_quote, without_quotes};

use super::{MAX_NESTING, is_space, quote};

/// The most moves that one sequence may expand to.
pub(crate) const MAX_MOVES: usize = 1_000_000;

/// The moves of one puzzle.
pub(crate) trait Alphabet {
    type Move: Copy;

    fn inverse(&self, step: Self::Move) -> Self::Move;

    /// The move with just this name. A name that holds punctuation is found only so.
    fn exact(&self, _name: &str) -> Option<Self::Move> {
        None
    }

    /// Appends the moves that a word stands for.
    fn word(&mut self, word: &Word<'_>, moves: &mut Vec<Self::Move>) -> Result<(), Fault>;
}

/// A stretch of text with no space or punctuation in it.
pub(crate) struct Word<'a> {
    /// The whole text that it stands in.
    pub text: &'a str,
    pub range: Range<usize>,
    /// Whether it stands within brackets.
    pub is_grouped: bool,
}

/// Why a text is not a sequence of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Fault {
    /// The character at fault, counted from 1.
    pub column: usize,
    pub message: String,
}

impl Fault {
    /// The fault at a byte of `text`.
    pub(crate) fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self { column: text[..offset].chars().count() + 1, message: message.into() }
    }
}

/// The moves that a text stands for, with its groups written out.
pub(crate) struct Sequence<M> {
    pub moves: Vec<M>,
    /// Whether commas, bars, tabs or quotes part it into stretches, and one has several moves.
    /// `R, U, F` is one scramble, but `R U, F D` may be two.
    pub may_be_several: bool,
}

impl<M> Sequence<M> {
    /// The moves, if they are surely one scramble.
    pub(crate) fn into_scramble(self) -> Result<Vec<M>, String> {
        if self.may_be_several {
            return Err("this may be one scramble or several: give each a line of its own, with \
                        only spaces between its moves"
                .to_owned());
        }
        Ok(self.moves)
    }
}

pub(crate) fn parse<A: Alphabet>(text: &str, alphabet: &mut A) -> Result<Sequence<A::Move>, Fault> {
    // The brackets of a list are about to be blanked, and with them the ends of lists within it.
    let has_lists = text.split_once(']').is_some_and(|(first, rest)| {
        rest.contains('[')
            && first.trim_start_matches(|c| is_space(c) || c == '[').starts_with(['"', '\''])
    });
    let text = without_quotes(text);
    let stretches = Stretches::default();
    let mut parser =
        Parser { text: &text, offset: 0, alphabet, moves: Vec::new(), is_quoted: false, stretches };
    parser.sequence(0)?;
    if let Some(bracket) = parser.peek() {
        let message = match bracket {
            ':' => "found `:` outside square brackets; write a conjugate as [A: B]".to_owned(),
            _ => format!("found `{bracket}` with no bracket open; remove it or add its partner"),
        };
        return Err(parser.error_at(parser.offset, message));
    }
    parser.stretches.end();
    let Stretches { count, longest, .. } = parser.stretches;
    Ok(Sequence { moves: parser.moves, may_be_several: count > 1 && (longest > 1 || has_lists) })
}

/// Reads moves that someone means to apply, as they may be pasted from a list or from an answer:
/// after a label, or as `Already solved`.
pub(crate) fn parse_pasted<A: Alphabet>(
    text: &str,
    alphabet: &mut A,
) -> Result<Vec<A::Move>, Fault> {
    let fault = match parse(text, alphabet) {
        Ok(sequence) => return Ok(sequence.moves),
        Err(fault) => fault,
    };
    let start = text.trim_start_matches(is_space);
    let first = start.split(|c| is_space(c) || c == ':').next().unwrap_or_default();
    let is_ordinal =
        first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u64>().is_ok());
    let rest = match start.split_once(':') {
        _ if is_ordinal => &start[first.len()..],
        Some((label, rest)) if !label.contains('[') && parse(first, alphabet).is_err() => rest,
        _ if start.starts_with(ALREADY_SOLVED) => start,
        _ => return Err(fault),
    };
    let rest = rest.trim_start_matches(is_space).trim_start_matches(ALREADY_SOLVED);
    let margin = text[..text.len() - rest.len()].chars().count();
    let sequence =
        parse(rest, alphabet).map_err(|fault| Fault { column: margin + fault.column, ..fault });
    Ok(sequence?.moves)
}

const ALREADY_SOLVED: &str = "Already solved";

/// Steps over an optional number and an optional prime, in either order. Returns the amount,
/// whether it is inverted, and the rest.
pub(crate) fn suffix(text: &str) -> (usize, bool, &str) {
    let prime = |mark| is_prime(mark) || is_minus(mark) || mark == 'i';
    let primed = text.strip_prefix(prime);
    let number = primed.unwrap_or(text);
    let rest = number.trim_start_matches(|next: char| next.is_ascii_digit());
    let digits = &number[..number.len() - rest.len()];
    let amount = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
    match rest.strip_prefix(prime) {
        Some(rest) if primed.is_none() => (amount, true, rest),
        _ => (amount, primed.is_some(), rest),
    }
}

/// The word at `offset`, quoted for a message.
pub(crate) fn word_at(text: &str, offset: usize) -> String {
    quote(text[offset..].split(is_separator).next().unwrap_or_default())
}

/// Counts the stretches of moves between the marks that could also part scrambles.
#[derive(Default)]
struct Stretches {
    count: usize,
    longest: usize,
    /// The moves that are written in the stretch so far.
    current: usize,
}

impl Stretches {
    fn end(&mut self) {
        self.count += usize::from(self.current > 0);
        self.longest = self.longest.max(std::mem::take(&mut self.current));
    }
}

struct Parser<'a, A: Alphabet> {
    text: &'a str,
    offset: usize,
    alphabet: &'a mut A,
    moves: Vec<A::Move>,
    is_quoted: bool,
    stretches: Stretches,
}

impl<'a, A: Alphabet> Parser<'a, A> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Steps over the next character if it is wanted.
    fn eat(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        let next = self.peek().filter(|&next| wanted(next));
        self.offset += next.map_or(0, char::len_utf8);
        next.is_some()
    }

    /// Reads up to the end, or up to the punctuation that ends this part of a group.
    fn sequence(&mut self, depth: usize) -> Result<(), Fault> {
        while let Some(next) = self.peek() {
            if depth == 0 && (is_quote(next) || matches!(next, ',' | ';' | '|' | '\t' | '、')) {
                self.stretches.end();
            }
            match next {
                ' ' => self.offset += 1,
                _ if self.exact()? => {}
                ')' | ']' | ':' => break,
                ',' if depth > 0 => break,
                '.' if self.follows_first_move() => {
                    let message = "this may be a label or a move; write a label as `label:`";
                    return Err(self.error_at(0, message.to_owned()));
                }
                // Two-phase solvers put a full stop between their phases.
                ',' | '.' => self.offset += 1,
                '#' | '/' if next == '#' || self.rest().starts_with("//") => {
                    self.offset += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
                }
                '(' if depth == 0 && self.skip_length_note() => {}
                '(' | '[' => self.group(depth + 1)?,
                _ if is_quote(next) => self.quote()?,
                _ if is_separator(next) => self.offset += next.len_utf8(),
                _ => self.word(depth)?,
            }
        }
        Ok(())
    }

    /// Whether the mark here ends a first word as it would a label, as in `E1. R U`.
    fn follows_first_move(&self) -> bool {
        self.moves.len() == 1
            && self.text[..self.offset].ends_with(char::is_alphanumeric)
            && self.rest()[1..].contains(char::is_alphabetic)
    }

    /// Steps over a quotation mark. One that closes nothing may be meant as a prime, or as two.
    fn quote(&mut self) -> Result<(), Fault> {
        let ends_move = |last: char| last.is_alphanumeric() || is_prime(last);
        if !self.is_quoted && self.text[..self.offset].ends_with(ends_move) {
            let message = "this quotation mark closes nothing; write ' for a prime, or 2 for two";
            return Err(self.error_at(self.offset, message.to_owned()));
        }
        self.is_quoted ^= self.eat(is_quote);
        Ok(())
    }

    /// Steps over the length that solvers append to a solution: `(18)`, `(18f*)`, `(24q, 18f)`.
    fn skip_length_note(&mut self) -> bool {
        let inside = &self.rest()[1..];
        if !inside.starts_with(|first: char| first.is_ascii_digit()) {
            return false;
        }
        let Some((note, after)) = inside.split_once(')') else { return false };
        let is_length = |part: &str| {
            let unit = part.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit());
            let unit = unit.trim().trim_end_matches('*').to_ascii_lowercase();
            ["", "f", "q", "s", "h", "htm", "ftm", "qtm", "stm", "move", "moves"].contains(&&*unit)
        };
        let after = after.trim_start_matches(is_separator);
        // After a group, a bare number may be its count.
        let may_be_count = self.text[..self.offset].trim_end().ends_with([')', ']'])
            && note.parse::<u64>().is_ok();
        let found = (after.is_empty() || after.starts_with("//"))
            && !may_be_count
            && note.split(',').all(is_length);
        if found {
            self.offset += note.len() + "()".len();
        }
        found
    }

    /// Reads a move by its exact name, if one stands here between spaces or commas.
    fn exact(&mut self) -> Result<bool, Fault> {
        let is_gap = |c| is_space(c) || c == ',';
        if !self.text[..self.offset].chars().next_back().is_none_or(is_gap) {
            return Ok(false);
        }
        let name = self.rest().split(is_gap).next().unwrap_or_default();
        let Some(step) = self.alphabet.exact(name) else { return Ok(false) };
        self.make_room(self.offset, 1)?;
        self.moves.push(step);
        self.stretches.current += 1;
        self.offset += name.len();
        Ok(true)
    }

    /// The length of the word that starts here, which has at least one character.
    fn word_length(&self) -> usize {
        let ends = |&(_, next): &(usize, char)| is_separator(next) || "()[],:./".contains(next);
        self.rest().char_indices().skip(1).find(ends).map_or(self.rest().len(), |(at, _)| at)
    }

    fn word(&mut self, depth: usize) -> Result<(), Fault> {
        let (start, known) = (self.offset, self.moves.len());
        self.offset += self.word_length();
        let word = Word { text: self.text, range: start..self.offset, is_grouped: depth > 0 };
        self.alphabet.word(&word, &mut self.moves)?;
        self.stretches.current += self.moves.len() - known;
        self.make_room(start, 0)
    }

    fn group(&mut self, depth: usize) -> Result<(), Fault> {
        let (start, first) = (self.offset, self.moves.len());
        if depth > MAX_NESTING {
            return Err(self.error_at(start, format!("brackets nest more than {MAX_NESTING} deep")));
        }
        let (open, close) = if self.peek() == Some('(') { ('(', ')') } else { ('[', ']') };
        self.offset += 1;
        self.sequence(depth)?;
        while open == '(' && self.eat(|next| next == ',') {
            self.sequence(depth)?;
        }
        let is_commutator = self.peek() == Some(',');
        if open == '[' && self.eat(|next| next == ',' || next == ':') {
            self.second_part(start, first, depth, is_commutator)?;
        }
        if !self.eat(|next| next == close) {
            return Err(match self.peek() {
                None => self.error_at(start, format!("this `{open}` is never closed; add `{close}`")),
                Some(found) => self.error_at(self.offset, format!(
                    "expected `{close}`, found `{found}`; a group is (A), a commutator [A, B] and \
                     a conjugate [A: B]"
                )),
            });
        }
        self.repeat(start, first)
    }

    /// Reads the B of `[A, B]` or `[A: B]`, where A starts at move `first`, and appends the inverses.
    fn second_part(
        &mut self,
        start: usize,
        first: usize,
        depth: usize,
        is_commutator: bool,
    ) -> Result<(), Fault> {
        let second = self.moves.len();
        self.sequence(depth)?;
        let end = self.moves.len();
        if first == second || second == end {
            return Err(
                self.error_at(start, "[A, B] and [A: B] need moves on both sides".to_owned())
            );
        }
        for part in [first..second, second..end].into_iter().take(1 + usize::from(is_commutator)) {
            self.make_room(start, part.len())?;
            let copy = self.moves.len();
            self.moves.extend_from_within(part);
            self.invert_from(copy);
        }
        Ok(())
    }

    /// Applies a group's suffix to its moves, which start at move `first`.
    fn repeat(&mut self, start: usize, first: usize) -> Result<(), Fault> {
        let bracket = self.offset;
        let mut next = self.rest().chars();
        match (next.next(), next.next()) {
            (Some('*' | '×' | '^'), Some('0'..='9')) => drop(self.eat(|_| true)),
            (Some('x'), Some('0'..='9')) => {
                return Err(self.error_at(
                    bracket,
                    format!(
                        "{} may be a count or a rotation; drop the x, or put a space before it",
                        word_at(self.text, bracket)
                    ),
                ));
            }
            // A move's name may start with a digit, as `2R` does on larger cubes.
            (Some('0'..='9'), _)
                if self.alphabet.exact(&self.rest()[..self.word_length()]).is_some() =>
            {
                let word = word_at(self.text, bracket);
                let message = format!(
                    "{word} may be a move or start with a count; put a space before the move"
                );
                return Err(self.error_at(bracket, message));
            }
            // Nobody writes a rotation as x3, though many write a count so.
            _ if self.rest().trim_start().starts_with("x3") => {
                let message = "`x3` may be a count or a rotation; write (…)3 or x'".to_owned();
                return Err(self.error_at(bracket, message));
            }
            _ => {}
        }
        let (count, inverted, rest) = suffix(self.rest());
        self.offset = self.text.len() - rest.len();
        if count == 0 {
            return Err(self.error_at(bracket, "a group's count must be at least 1".to_owned()));
        }
        let end = self.moves.len();
        if inverted {
            self.invert_from(first);
        }
        if first < end {
            self.make_room(start, (end - first).saturating_mul(count - 1))?;
            (1..count).for_each(|_| self.moves.extend_from_within(first..end));
        }
        Ok(())
    }

    fn make_room(&self, start: usize, more: usize) -> Result<(), Fault> {
        if more.saturating_add(self.moves.len()) > MAX_MOVES {
            return Err(self.error_at(
                start,
                format!("the sequence expands to more than the limit of {MAX_MOVES} moves"),
            ));
        }
        Ok(())
    }

    fn invert_from(&mut self, first: usize) {
        self.moves[first..].reverse();
        for step in &mut self.moves[first..] {
            *step = self.alphabet.inverse(*step);
        }
    }

    fn error_at(&self, offset: usize, message: String) -> Fault {
        Fault::at(self.text, offset, message)
    }
}
