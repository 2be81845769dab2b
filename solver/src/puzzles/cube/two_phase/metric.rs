//! The turns of each phase, in either way of counting them.
//!
//! A turn is its place in [`FACE_TURNS`](crate::puzzles::cube::FACE_TURNS), and a set of turns has a
//! bit for each.

use crate::model::ones;
use crate::puzzles::cube::FACE_TURN_COUNT;
use crate::puzzles::cube::turns::{faces_after, turns_of};

pub(super) type TurnSet = u32;

const ALL_TURNS: TurnSet = (1 << FACE_TURN_COUNT) - 1;
const HALF_TURNS: TurnSet = 0b010_010_010_010_010_010;
/// Every turn of U and D, and half turns of the other faces.
const SUBGROUP_TURNS: TurnSet = 0b010_010_111_010_010_111;

/// Stands for the last turn where there is none.
pub(super) const NO_TURN: usize = FACE_TURN_COUNT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    /// Every face turn is one move.
    Half,
    /// A half turn is two moves.
    Quarter,
}

impl Metric {
    pub(super) const ALL: [Self; 2] = [Self::Half, Self::Quarter];

    pub(super) fn name(self) -> &'static str {
        ["half", "quarter"][self as usize]
    }

    /// No cube needs more moves (Rokicki and others, 2010 and 2014).
    pub(super) fn diameter(self) -> u32 {
        [20, 26][self as usize]
    }

    /// The lengths of one cube's solutions differ by multiples of this.
    pub(super) fn length_step(self) -> u32 {
        [1, 2][self as usize]
    }

    /// The turns that are one move.
    pub(super) fn moves(self) -> TurnSet {
        [ALL_TURNS, ALL_TURNS & !HALF_TURNS][self as usize]
    }

    #[inline]
    pub(super) fn cost(self, turn: usize) -> u8 {
        1 + u8::from(self.moves() >> turn & 1 == 0)
    }

    /// The turns of phase 2, each with its cost.
    pub(super) fn subgroup_turns(self) -> impl Iterator<Item = (usize, u8)> {
        ones(SUBGROUP_TURNS.into()).map(move |turn| (turn, self.cost(turn)))
    }
}

/// Which turns may follow the last in a shortest solution.
pub(super) struct Successors {
    /// In phase 1, which goes a move at a time. So in quarter turns, a half turn is made by turning
    /// a face clockwise twice, after which the last turn counts as the half turn.
    pub(super) first_phase: [TurnSet; NO_TURN + 1],
    /// As the move that ends phase 1. Had a turn of phase 2 ended it, it would have ended sooner.
    pub(super) entering: [TurnSet; NO_TURN + 1],
    pub(super) second_phase: [TurnSet; NO_TURN + 1],
}

impl Successors {
    pub(super) fn new(metric: Metric) -> Self {
        let other_faces = |last: usize| match last {
            NO_TURN => ALL_TURNS,
            _ => turns_of(faces_after(last / 3)).map(|turn| 1 << turn).sum(),
        };
        let may_repeat = |last: usize| metric == Metric::Quarter && last.is_multiple_of(3);
        let first_phase = |last| other_faces(last) | TurnSet::from(may_repeat(last)) << last;
        Self {
            first_phase: std::array::from_fn(|last| first_phase(last) & metric.moves()),
            entering: std::array::from_fn(|last| other_faces(last) & !SUBGROUP_TURNS),
            second_phase: std::array::from_fn(|last| other_faces(last) & SUBGROUP_TURNS),
        }
    }
}
