//! The cube's moves as text. Groups, commutators and comments are those of every puzzle.
//!
//! ```text
//! word := (letter ["w"] ("+" | suffix))+
//! ```

#[cfg(test)]
mod tests;

use super::moves::{Layers, Turn};
use crate::input::moves::{
    self, Alphabet, Fault, Sequence, Word, is_minus, is_prime, is_separator, suffix, word_at,
};
use crate::input::quote;

/// This many bare letters in a row are facelets, whatever else the line holds.
const FACELET_RUN: usize = 12;

const MOVES: &str = "expected U R F D L B, a wide turn (Rw or r), a slice (M E S) or a rotation \
                     (x y z), each with an optional 2 or '";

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

/// The moves that a text stands for, with its groups written out. It may start with a label.
pub(super) fn parse(text: &str) -> Result<Vec<Turn>, Fault> {
    let mut letters = Letters::default();
    let turns = moves::parse_pasted(text, &mut letters)?;
    letters.check_signs().map(|()| turns)
}

/// The same for a text with no label, which may hold several scrambles.
pub(super) fn sequence(text: &str) -> Result<Sequence<Turn>, Fault> {
    let mut letters = Letters::default();
    let sequence = moves::parse(text, &mut letters)?;
    letters.check_signs().map(|()| sequence)
}

/// A small letter is a face turn if it has a sign (`r+`), and otherwise a wide turn. One text must
/// not use it both ways.
#[derive(Default)]
struct Letters {
    has_signs: bool,
    /// What is wrong with the first wide turn, should there be signs.
    first_wide: Option<Fault>,
}

impl Alphabet for Letters {
    type Move = Turn;

    fn inverse(&self, turn: Turn) -> Turn {
        turn.inverse()
    }

    /// Reads moves that are written with nothing between them.
    fn word(&mut self, word: &Word<'_>, turns: &mut Vec<Turn>) -> Result<(), Fault> {
        let (text, start, known) = (word.text, word.range.start, turns.len());
        let (mut offset, mut is_marked, mut bare) = (start, word.is_grouped, 0);
        while offset < word.range.end && bare < FACELET_RUN {
            let (turn, has_suffix) = self.turn(text, &mut offset)?;
            turns.push(turn);
            is_marked |= has_suffix;
            bare = if has_suffix { 0 } else { bare + 1 };
        }
        if bare >= FACELET_RUN || (bare > 1 && !is_marked) {
            let word = word_at(text, start);
            let message = format!(
                "{word} is a run of bare letters; if they are moves, put spaces between them"
            );
            return Err(Fault::at(text, start, message));
        }
        // Old competition notation wrote the rotation x as [r].
        let is_bracketed = text[..start].ends_with('[') && text[offset..].starts_with(']');
        if is_bracketed
            && turns.len() == known + 1
            && text[start..].starts_with(|c| "urfdlb".contains(c))
        {
            let word = word_at(text, start - 1);
            let message = format!(
                "{word} may be a rotation or a wide turn; write x, y or z, or drop the brackets"
            );
            return Err(Fault::at(text, start - 1, message));
        }
        Ok(())
    }
}

impl Letters {
    /// Steps over one move, and says whether it had an amount, a prime or a sign.
    fn turn(&mut self, text: &str, offset: &mut usize) -> Result<(Turn, bool), Fault> {
        let start = *offset;
        let letter = text[start..].chars().next().and_then(Turn::from_letter);
        let mut turn = letter.ok_or_else(|| not_a_move(text, start))?;
        let is_small = turn.layers() == Layers::Wide;
        let mut name_end = start + 1;
        if turn.layers() == Layers::Outer && text[name_end..].starts_with('w') {
            (turn, name_end) = (Turn::new(Layers::Wide, turn.face(), 1), name_end + 1);
        }
        let after = &text[name_end..];
        let (amount, is_inverted, rest) =
            after.strip_prefix('+').map_or_else(|| suffix(after), |rest| (1, false, rest));
        *offset = text.len() - rest.len();
        if is_small && text[name_end..*offset].contains(|mark| mark == '+' || is_minus(mark)) {
            (turn, self.has_signs) = (Turn::new(Layers::Outer, turn.face(), 1), true);
        } else if is_small && self.first_wide.is_none() {
            let (word, face) = (word_at(text, start), turn.face());
            let message = format!(
                "{word} is ambiguous beside signed face turns such as f+; write {face} for the \
                 face or {face}w for the wide turn"
            );
            self.first_wide = Some(Fault::at(text, start, message));
        }
        let quarters = u8::try_from(amount).ok().filter(|&quarters| quarters < 4);
        let Some(turn) = quarters.and_then(|quarters| turn.with_quarters(quarters)) else {
            let (word, name) = (word_at(text, start), &text[start..name_end]);
            let message =
                format!("the amount in {word} is not 1, 2 or 3; to repeat a move, write ({name})5");
            return Err(Fault::at(text, start, message));
        };
        Ok((if is_inverted { turn.inverse() } else { turn }, *offset > name_end))
    }

    fn check_signs(self) -> Result<(), Fault> {
        self.first_wide.filter(|_| self.has_signs).map_or(Ok(()), Err)
    }
}

fn not_a_move(text: &str, offset: usize) -> Fault {
    let before = text[..offset].trim_end_matches(|last| !is_separator(last));
    let letters = text[before.len()..].split(is_separator).next().unwrap_or_default();
    let (word, detached) = (quote(letters), before.len() == offset);
    let found = text[offset..].chars().next().unwrap_or_default();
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
    Fault::at(text, offset, message)
}
