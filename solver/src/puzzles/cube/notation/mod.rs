//! Reads and writes sequences of moves.
//!
//! ```text
//! sequence := (move | group)*
//! move     := letter ["w"] suffix
//! group    := ("(" sequence ")" | "[" sequence [("," | ":") sequence] "]") suffix
//! suffix   := [number] [prime] | prime number
//! ```

mod marks;
#[cfg(test)]
mod tests;

pub(super) use marks::is_prime;
use marks::{is_minus, is_quote, is_separator, without_quotes};

use super::moves::{Layers, Turn};
use crate::input::{MAX_NESTING, quote};

/// The most moves that one sequence may expand to.
const MAX_MOVES: usize = 1_000_000;
/// This many bare letters in a row are facelets, whatever else the line holds.
const FACELET_RUN: usize = 12;

const MOVES: &str = "expected U R F D L B, a wide turn (Rw or r), a slice (M E S) or a rotation \
                     (x y z), each with an optional 2 or '";

/// Why a text is not a sequence of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(super) struct NotationError {
    /// The character at fault, counted from 1.
    pub(super) column: usize,
    pub(super) message: String,
}

/// Moves in standard notation, separated by single spaces.
pub(super) fn format(turns: &[Turn]) -> String {
    let mut text = String::with_capacity(turns.len() * 3);
    write(turns, &mut text);
    text
}

/// Appends what [`format`] returns.
pub(super) fn write(turns: &[Turn], text: &mut String) {
    for (place, turn) in turns.iter().enumerate() {
        if place > 0 {
            text.push(' ');
        }
        turn.write(text);
    }
}

/// The moves that a text stands for, with its groups written out.
pub(super) fn parse(text: &str) -> Result<Vec<Turn>, NotationError> {
    let text = without_quotes(text);
    let mut parser = Parser { text: &text, ..Parser::default() };
    parser.sequence(0)?;
    if let Some(bracket) = parser.peek() {
        return Err(parser.error_at(
            parser.offset,
            match bracket {
                ':' => "found `:` outside square brackets; write a conjugate as [A: B]".to_owned(),
                _ => {
                    format!("found `{bracket}` with no bracket open; remove it or add its partner")
                }
            },
        ));
    }
    if let (Some(_), Some(wide)) = (parser.signed, parser.wide) {
        let (word, face) = (parser.word_at(wide), text[wide..=wide].to_ascii_uppercase());
        return Err(parser.error_at(wide, format!(
            "{word} is ambiguous beside signed face turns such as f+; write {face} for the face \
             or {face}w for the wide turn"
        )));
    }
    Ok(parser.turns)
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    offset: usize,
    turns: Vec<Turn>,
    /// Where a small letter first had a sign (`r+`, a face turn) and first had none (a wide turn).
    signed: Option<usize>,
    wide: Option<usize>,
    is_quoted: bool,
}

impl<'a> Parser<'a> {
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
    fn sequence(&mut self, depth: usize) -> Result<(), NotationError> {
        while let Some(next) = self.peek() {
            match next {
                ')' | ']' | ':' => break,
                ',' if depth > 0 => break,
                // Two-phase solvers put a full stop between their phases.
                ',' | '.' => self.offset += 1,
                '#' | '/' if next == '#' || self.rest().starts_with("//") => {
                    self.offset += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
                }
                '(' if depth == 0 && self.skip_length_note() => {}
                '(' | '[' => self.group(depth + 1)?,
                _ if is_quote(next) => self.quote()?,
                _ if is_separator(next) => self.offset += next.len_utf8(),
                _ => self.run(depth)?,
            }
        }
        Ok(())
    }

    /// Steps over a quotation mark. One that closes nothing may be meant as a prime, or as two.
    fn quote(&mut self) -> Result<(), NotationError> {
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

    /// Reads moves that are written with nothing between them.
    fn run(&mut self, depth: usize) -> Result<(), NotationError> {
        let start = self.offset;
        let (mut marked, mut bare) = (depth > 0, 0);
        loop {
            let has_suffix = self.turn()?;
            marked |= has_suffix;
            bare = if has_suffix { 0 } else { bare + 1 };
            let ends = |next| is_separator(next) || "()[],:./".contains(next);
            if bare >= FACELET_RUN || self.peek().is_none_or(ends) {
                break;
            }
        }
        if bare >= FACELET_RUN || (bare > 1 && !marked) {
            let word = self.word_at(start);
            return Err(self.error_at(
                start,
                format!(
                    "{word} is a run of bare letters; if they are moves, put spaces between them"
                ),
            ));
        }
        Ok(())
    }

    /// Reads one move, and says whether it had an amount, a prime or a sign.
    fn turn(&mut self) -> Result<bool, NotationError> {
        let start = self.offset;
        let Some(mut turn) = self.peek().and_then(Turn::from_letter) else {
            return Err(self.not_a_move());
        };
        self.offset += 1;
        let is_small = turn.layers() == Layers::Wide;
        if turn.layers() == Layers::Outer && self.eat(|next| next == 'w') {
            turn = Turn::new(Layers::Wide, turn.face(), 1);
        }
        let suffix = self.offset;
        let (amount, inverted) =
            if self.eat(|next| next == '+') { (1, false) } else { self.suffix() };
        if is_small && self.text[suffix..self.offset].contains(|mark| mark == '+' || is_minus(mark))
        {
            turn = Turn::new(Layers::Outer, turn.face(), 1);
            self.signed.get_or_insert(start);
        } else if is_small {
            self.wide.get_or_insert(start);
        }
        let quarters = u8::try_from(amount).ok().filter(|&quarters| quarters < 4);
        let Some(turn) = quarters.and_then(|quarters| turn.with_quarters(quarters)) else {
            let (word, letter) = (self.word_at(start), &self.text[start..suffix]);
            return Err(self.error_at(
                start,
                format!(
                    "the amount in {word} is not 1, 2 or 3; to repeat a move, write ({letter})5"
                ),
            ));
        };
        self.make_room(start, 1)?;
        self.turns.push(if inverted { turn.inverse() } else { turn });
        Ok(self.offset > suffix)
    }

    /// Reads an optional number and an optional prime, in either order.
    fn suffix(&mut self) -> (usize, bool) {
        let prime = |mark| is_prime(mark) || is_minus(mark) || mark == 'i';
        let inverted = self.eat(prime);
        let start = self.offset;
        while self.eat(|next| next.is_ascii_digit()) {}
        let digits = &self.text[start..self.offset];
        let amount = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
        (amount, inverted || self.eat(prime))
    }

    fn group(&mut self, depth: usize) -> Result<(), NotationError> {
        let (start, first) = (self.offset, self.turns.len());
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
        } else if open == '['
            && self.turns.len() == first + 1
            && self.text[start + 1..].starts_with(|letter| "urfdlb".contains(letter))
        {
            // Old competition notation wrote the rotation x as [r].
            return Err(self.error_at(
                start,
                format!(
                    "{} may be a rotation or a wide turn; write x, y or z, or drop the brackets",
                    self.word_at(start)
                ),
            ));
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
    ) -> Result<(), NotationError> {
        let second = self.turns.len();
        self.sequence(depth)?;
        let end = self.turns.len();
        if first == second || second == end {
            return Err(
                self.error_at(start, "[A, B] and [A: B] need moves on both sides".to_owned())
            );
        }
        for part in [first..second, second..end].into_iter().take(1 + usize::from(is_commutator)) {
            self.make_room(start, part.len())?;
            let copy = self.turns.len();
            self.turns.extend_from_within(part);
            invert(&mut self.turns[copy..]);
        }
        Ok(())
    }

    /// Applies a group's suffix to its moves, which start at move `first`.
    fn repeat(&mut self, start: usize, first: usize) -> Result<(), NotationError> {
        let suffix = self.offset;
        let mut next = self.rest().chars();
        match (next.next(), next.next()) {
            (Some('*' | '×' | '^'), Some('0'..='9')) => drop(self.eat(|_| true)),
            (Some('x'), Some('0'..='9')) => {
                return Err(self.error_at(
                    suffix,
                    format!(
                        "{} may be a count or a rotation; drop the x, or put a space before it",
                        self.word_at(suffix)
                    ),
                ));
            }
            // Nobody writes a rotation as x3, though many write a count so.
            _ if self.rest().trim_start().starts_with("x3") => {
                let message = "`x3` may be a count or a rotation; write (…)3 or x'".to_owned();
                return Err(self.error_at(suffix, message));
            }
            _ => {}
        }
        let (count, inverted) = self.suffix();
        if count == 0 {
            return Err(self.error_at(suffix, "a group's count must be at least 1".to_owned()));
        }
        let end = self.turns.len();
        if inverted {
            invert(&mut self.turns[first..]);
        }
        if first < end {
            self.make_room(start, (end - first).saturating_mul(count - 1))?;
            (1..count).for_each(|_| self.turns.extend_from_within(first..end));
        }
        Ok(())
    }

    fn make_room(&self, start: usize, more: usize) -> Result<(), NotationError> {
        if more > MAX_MOVES - self.turns.len() {
            return Err(self.error_at(
                start,
                format!("the sequence expands to more than the limit of {MAX_MOVES} moves"),
            ));
        }
        Ok(())
    }

    fn not_a_move(&self) -> NotationError {
        let before = self.text[..self.offset].trim_end_matches(|last| !is_separator(last));
        let letters = self.text[before.len()..].split(is_separator).next().unwrap_or_default();
        let (word, detached) = (quote(letters), before.len() == self.offset);
        let found = self.peek().unwrap_or_default();
        let is_suffix = |mark: char| mark.is_ascii_digit() || is_prime(mark) || is_minus(mark);
        let message = if detached && letters.chars().all(is_suffix) {
            format!(
                "{word} stands alone; an amount or a prime follows its move with no space, as in D2"
            )
        } else if detached && found.is_ascii_digit() {
            format!("{word} starts with a number; an amount follows its move, as in R2 or (R U)3")
        } else if found == char::REPLACEMENT_CHARACTER {
            format!("{word} holds a byte that is not UTF-8; save the file as UTF-8")
        } else if "mes".contains(found) && letters.chars().skip(1).all(is_suffix) {
            format!("{word} is not a move; slices take capitals: M, E, S")
        } else {
            format!("{word} is not a move; {MOVES}")
        };
        self.error_at(self.offset, message)
    }

    /// The word at `offset`, quoted for a message.
    fn word_at(&self, offset: usize) -> String {
        let word = self.text[offset..].split(is_separator).next().unwrap_or_default();
        quote(word)
    }

    fn error_at(&self, offset: usize, message: String) -> NotationError {
        NotationError { column: self.text[..offset].chars().count() + 1, message }
    }
}

fn invert(turns: &mut [Turn]) {
    turns.reverse();
    for turn in turns {
        *turn = turn.inverse();
    }
}
