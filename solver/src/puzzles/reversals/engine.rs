//! The rules in the general engine's terms.
//!
//! The engine has one goal, so it holds a ring with token 1 in the first slot. A reversal that takes
//! in that token then moves every other, and is no longer its own inverse.

use super::{Kind, Reversals, Row, Rules};
use crate::error::Result;
use crate::model::{Puzzle, Settings};
use crate::puzzles::tws::{Position, Tws, write_block};
use crate::search::Move;

impl Rules {
    /// The engine's moves are in the order of the puzzle's own, except on a ring.
    pub(super) fn engine(self) -> Result<Tws> {
        let Self { kind, size } = self;
        let set = if kind == Kind::TopSpin { "TOKEN" } else { "PANCAKE" };
        let sides = if kind == Kind::Burnt { 2 } else { 1 };
        let mut text = format!("Set {set} {size} {sides}\nSolved\nEnd\n");
        for next in 0..self.move_count() {
            // These two undo the other two that take in token 1, and the engine adds inverses itself.
            if kind == Kind::TopSpin && (size - 3..=size - 2).contains(&next.into()) {
                continue;
            }
            let pieces = self.pieces(&self.after(&Row::sorted(), next));
            let heading =
                format!("MoveTransformation {}F", usize::from(next) + self.first_number());
            write_block(&mut text, &heading, [(set, pieces)]);
        }
        let settings = Settings { metric: Some("quarter".to_owned()), ..Settings::default() };
        Tws::describe(&format!("{}:{size}", kind.name()), &text, &settings)
    }

    /// For each of the engine's slots, a label from 0 and a twist.
    fn pieces(self, row: &Row) -> Vec<(u8, u8)> {
        let piece = |piece: &i8| (piece.unsigned_abs() - 1, u8::from(*piece < 0));
        self.anchored(row).0[..self.size].iter().map(piece).collect()
    }
}

impl Reversals {
    pub(super) fn position(&self, row: &Row) -> Position {
        self.engine.state_of(&[self.rules.pieces(row)])
    }

    pub(super) fn row(&self, position: &Position) -> Row {
        let piece = |(label, twist): (u8, u8)| (label as i8 + 1) * if twist == 0 { 1 } else { -1 };
        Row::new(self.engine.pieces_of(position).concat().into_iter().map(piece))
    }

    /// Turns the engine's moves from `start` into the puzzle's own.
    pub(super) fn translate(&self, start: &Row, moves: &mut [Move]) {
        let mut row = *start;
        for next in moves.iter_mut().filter(|_| self.rules.kind == Kind::TopSpin) {
            let reached = self.engine.apply(&self.position(&row), *next);
            let is_same =
                |&own: &Move| Some(self.position(&self.rules.after(&row, own))) == reached;
            *next = (0..self.move_count())
                .find(is_same)
                .expect("each of the engine's moves is a reversal");
            row = self.rules.after(&row, *next);
        }
    }
}
