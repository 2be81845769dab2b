//! The Rotation Game (UVa 1343, POJ 2286).

mod board;
mod census;
mod descent;
mod masks;
mod notation;
mod search;
mod survey;
mod tables;
mod vocabulary;

use std::sync::Arc;

pub use board::RotationBoard;
use board::{CELLS, CENTRE, FEWEST_TOKENS, LINES, MOVES, Mask, SIDE, inverse, shifted};
use masks::{Ranker, moved};
pub(crate) use notation::NO_MOVES;
use patdb_generator::{Abstraction, Store};
use search::{Estimator, RotationSearcher};
use tables::{ALL_CELLS, Digit, ENCODING};
use vocabulary::{EXACT, Term};

use crate::error::Result;
use crate::heuristic::{DEFAULT_MEMORY, Plan, Vocabulary};
use crate::input::{GridReader, Reader};
use crate::model::{
    AnySearcher, Ladder, Notation, Puzzle, Searchable, Settings, Square, Teachable,
};
use crate::search::Move;

/// The Rotation Game: 24 cells in the shape of `#`, and moves `A` to `H` that each rotate a line of
/// seven. The goal is one digit on all eight centre cells.
///
/// Of the shortest solutions, the first in dictionary order is the one found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation;

pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<Rotation>> {
    (name == "rotation").then(|| settings.allow(name, &[]).map(|()| Rotation)).transpose()
}

pub(crate) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    Some(Arc::new(tables::Digit::from_recipe(scheme, recipe)?))
}

impl Puzzle for Rotation {
    type State = RotationBoard;

    fn name(&self) -> String {
        "rotation".to_owned()
    }

    fn move_count(&self) -> Move {
        MOVES as Move
    }

    #[inline]
    fn apply(&self, board: &RotationBoard, letter: Move) -> Option<RotationBoard> {
        self.apply_all(board, &[letter])
    }

    #[inline]
    fn apply_all(&self, start: &RotationBoard, letters: &[Move]) -> Option<RotationBoard> {
        board::after(&start.0, letters).map(RotationBoard)
    }

    #[inline]
    fn is_goal(&self, board: &RotationBoard) -> bool {
        board.solved_digit().is_some()
    }

    fn format_state(&self, board: &RotationBoard) -> String {
        board.to_string()
    }

    #[inline]
    fn write_move(&self, letter: Move, text: &mut String) {
        text.push(char::from(b'A' + (letter % self.move_count()) as u8));
    }

    fn move_separator(&self) -> &'static str {
        ""
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        next != inverse(last)
    }

    #[inline]
    fn why_unsolvable(&self, board: &RotationBoard) -> Option<String> {
        let reason = "no digit has the eight tokens that it takes to fill the centre";
        // Of three digits, one must have a third of the cells.
        let has_few_digits = board.0.iter().fold(0, |all, digit| all | digit) <= 3;
        (!has_few_digits && board.candidates().next().is_none()).then(|| reason.to_owned())
    }
}

impl Notation for Rotation {
    const HAS_GOAL_DIGIT: bool = true;

    fn reader(&self) -> Box<dyn Reader<RotationBoard>> {
        Box::new(GridReader::new(notation::Picture))
    }

    fn apply_text(
        &self,
        board: &RotationBoard,
        text: &str,
    ) -> Result<(RotationBoard, usize), String> {
        notation::apply_text(board, text)
    }

    fn move_help(&self) -> String {
        "A to H each shift their line one place toward the letter".to_owned()
    }

    fn cells(&self, board: &RotationBoard) -> Vec<i32> {
        board.0.map(i32::from).into()
    }

    fn diagram(&self, board: &RotationBoard) -> Vec<Square> {
        notation::diagram(board)
    }

    fn draw(&self, board: &RotationBoard, colour: bool) -> String {
        notation::draw(board, colour)
    }

    #[inline]
    fn goal_digit(&self, solved: &RotationBoard) -> Option<u8> {
        Some(solved.centre()[0])
    }
}

impl Searchable for Rotation {
    const HAS_TIE_RULE: bool = true;

    fn is_exact(&self, term: &Term) -> bool {
        *term == EXACT
    }

    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        Ok(Box::new(RotationSearcher::new(plan.terms().copied().collect(), store)))
    }

    fn ladder(&self) -> Ladder {
        let specs = self.offers(DEFAULT_MEMORY).into_iter().map(|offer| offer.spec);
        Ladder { specs: specs.filter(|spec| spec != "zero").collect(), count: 200, depth: None }
    }
}

impl Teachable for Rotation {}
