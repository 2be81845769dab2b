//! Rows and moves as people write and see them.

use super::{Kind, Reversals, Row, Rules};
use crate::input::moves::is_prime;
use crate::input::{Grid, GridReader, Reader, narrow, pasted_words, quote, tokens};
use crate::model::{Notation, Puzzle};
use crate::search::Move;

/// The widest pancake that is drawn to scale.
const WIDEST: usize = 30;

/// A cell is a piece as a byte.
struct RowGrid {
    rules: Rules,
    rows: [usize; 1],
}

impl Grid for RowGrid {
    type State = Row;

    const NUMBERED_MOVES: bool = true;

    fn name(&self) -> String {
        format!("{}:{}", self.rules.kind.name(), self.rules.size)
    }

    fn rows(&self) -> &[usize] {
        &self.rows
    }

    fn may_run_together(&self) -> bool {
        self.rules.size <= 9 && self.rules.kind != Kind::Burnt
    }

    /// Papers count from 0 or from 1, but a 0 has no sign to show a burnt side with.
    fn cell(&self, token: &str) -> Result<u8, String> {
        let Rules { kind, size } = self.rules;
        let is_allowed = |&piece: &i8| {
            usize::from(piece.unsigned_abs()) <= size
                && if kind == Kind::Burnt { piece != 0 } else { piece >= 0 }
        };
        let piece = token.replace(['−', '–'], "-").parse().ok().filter(is_allowed);
        piece.map(i8::cast_unsigned).ok_or_else(|| {
            let sign = if kind == Kind::Burnt { ", with a minus for burnt side up" } else { "" };
            format!("{} is no piece of {}: expected 1 to {size}{sign}", quote(token), self.name())
        })
    }

    /// People also mark a burnt side as `2'` or `(2)`, which must not pass for a plain 2.
    fn check_marks(&self, line: &str) -> Result<(), String> {
        if self.rules.kind == Kind::Burnt && (has_primed_number(line) || has_bracketed_number(line))
        {
            let mend =
                "write a minus right before each that has its burnt side up, and no other mark";
            return Err(format!("a pancake has a prime, or brackets of its own: {mend}"));
        }
        Ok(())
    }

    fn state(&self, cells: &[u8]) -> Result<Row, String> {
        let shift = i8::from(cells.contains(&0));
        let row = Row::new(cells.iter().map(|cell| cell.cast_signed() + shift));
        let pieces = &row.0[..cells.len()];
        match (1..=cells.len() as i8).find(|&wanted| pieces.iter().all(|it| it.abs() != wanted)) {
            Some(missing) => Err(format!(
                "{} is missing: {} has each number from {} to {} once",
                missing - shift,
                self.name(),
                1 - shift,
                cells.len() as i8 - shift
            )),
            None => Ok(row),
        }
    }

    fn check_goal(&self, goal: &Row) -> Result<(), String> {
        let reason =
            "another goal is given, but this puzzle's is ascending order: renumber the pieces";
        (self.rules.anchored(goal) == Row::sorted()).then_some(()).ok_or_else(|| reason.to_owned())
    }
}

/// Whether a prime follows a number without closing a quotation.
fn has_primed_number(line: &str) -> bool {
    let mut is_quoted = false;
    line.match_indices(is_prime).any(|(at, _)| {
        let closes = is_quoted;
        is_quoted = !is_quoted;
        !closes && line[..at].ends_with(char::is_numeric)
    })
}

/// Whether a number stands alone in round brackets.
fn has_bracketed_number(line: &str) -> bool {
    let mut bracketed = line.split('(').skip(1).filter_map(|rest| rest.split_once(')'));
    bracketed.any(|(inside, _)| tokens(inside).count() == 1)
}

impl Notation for Reversals {
    fn reader(&self) -> Box<dyn Reader<Row>> {
        Box::new(GridReader::new(RowGrid { rules: self.rules, rows: [self.rules.size] }))
    }

    fn apply_text(&self, row: &Row, text: &str) -> Result<(Row, usize), String> {
        pasted_words(text).try_fold((*row, 0), |(row, done), word| {
            let number = word.chars().map(narrow).collect::<String>();
            let number = number.trim_end_matches(".0").parse::<Move>().ok();
            let next = number.and_then(|it| it.checked_sub(self.rules.first_number() as Move));
            let refusal =
                || format!("move {}, {}, is no move: {}", done + 1, quote(word), self.move_help());
            Ok((next.and_then(|next| self.apply(&row, next)).ok_or_else(refusal)?, done + 1))
        })
    }

    fn move_help(&self) -> String {
        let (first, size) = (self.rules.first_number(), self.rules.size);
        match self.rules.kind {
            Kind::TopSpin => {
                format!("a number from 1 to {size} reverses the four tokens from that place on")
            }
            _ => format!("a number from {first} to {size} flips so many pancakes at the top"),
        }
    }

    fn cells(&self, row: &Row) -> Vec<i32> {
        row.0[..self.rules.size].iter().copied().map(i32::from).collect()
    }

    /// A ring is a row under its places. A stack has the size of the flip beside each pancake, and a
    /// burnt side that is up is rough.
    fn draw(&self, row: &Row, _colour: bool) -> String {
        let (Rules { kind, size }, places) = (self.rules, 1..=self.rules.size);
        if kind == Kind::TopSpin {
            let line = |row: &Row| {
                row.0[..size].iter().map(|it| format!("{it:>3}")).collect::<Vec<_>>().concat()
            };
            return format!("place{}\ntoken{}\n", line(&Row::sorted()), line(row));
        }
        let scale = |piece: usize| (piece * size.min(WIDEST)).div_ceil(size);
        let line = |(place, piece): (usize, i8)| {
            let half = scale(piece.unsigned_abs().into());
            let (margin, side) =
                (" ".repeat(scale(size) - half), if piece < 0 { "^" } else { "=" });
            format!("{place:>2} {margin}{0}{piece:^5}{0}\n", side.repeat(half))
        };
        places.zip(row.0).map(line).collect()
    }
}
