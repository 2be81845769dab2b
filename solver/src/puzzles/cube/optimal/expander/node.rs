//! A node of the two-ended search, and the steps between nodes.
//!
//! A turn on a cube's inverse is a turn at the far end of the cube's solution. So a node keeps both
//! *sides*, and each node may extend the solution at whichever end leaves fewer choices.

use std::array;
use std::sync::LazyLock;

use crate::puzzles::cube::optimal::vector::Lanes;
use crate::puzzles::cube::symmetry::symmetries_where;
use crate::puzzles::cube::turns::{faces_after, faces_before, inverse_turn, turns_of};
use crate::puzzles::cube::{FACE_TURN_COUNT, FACE_TURNS};
use crate::search::{Move, Step};

/// Indexes into a node's pairs: the side that its children turn, and the other side.
pub(super) const TURNED: usize = 0;
pub(super) const OTHER: usize = 1;

/// The set of symmetries that holds only the identity.
pub(super) const ASYMMETRIC: u64 = 1;

/// Added to a turn to make the step that applies it to the inverse.
const ON_INVERSE: Step = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// Two cubes, each the other's inverse.
    pub(super) sides: [Lanes; 2],
    /// The symmetries that keep the start and every turn so far.
    pub(super) symmetries: u64,
    /// For each side, a lower bound on its distance from the H48 group.
    pub(super) bounds: [u8; 2],
    /// For each side, the faces that may be turned next.
    pub(super) faces: [u8; 2],
    /// Whether the turned side descends from the start's inverse.
    pub(super) is_inverse: bool,
}

impl Node {
    /// Whether a half turn is worth trying. It is in the H48 group, so it cannot bring the other
    /// side any nearer.
    #[inline(always)]
    pub(super) fn allows_half_turns(&self, moves_left: u8) -> bool {
        self.bounds[OTHER] < moves_left
    }

    #[inline(always)]
    pub(super) fn step(&self, turn: usize) -> Step {
        turn as Step + ON_INVERSE * Step::from(self.is_inverse)
    }
}

/// Of a node's two sides, the one with fewer turns to try.
#[inline(always)]
pub(super) fn narrower_side(faces: [u8; 2], bounds: [u8; 2], moves_left: u8) -> usize {
    let turns =
        |side: usize| faces[side].count_ones() * (2 + u32::from(bounds[1 - side] < moves_left));
    usize::from(turns(OTHER) < turns(TURNED))
}

/// The solution that some steps spell, from both ends toward the middle.
pub(super) fn solution_of(steps: &[Step]) -> Vec<Move> {
    let first = steps.iter().copied().filter(|&step| step < ON_INVERSE);
    let last = steps.iter().rev().filter_map(|step| step.checked_sub(ON_INVERSE));
    first.chain(last.map(|turn| inverse_turn(turn.into()) as Move)).collect()
}

/// What the expander needs to know about one face turn, aligned so that it shares no cache line
/// with another.
#[derive(Debug)]
#[repr(C, align(128))]
pub(super) struct Turn {
    pub cube: Lanes,
    pub inverse: Lanes,
    /// The symmetries that keep this turn, and those that send it to an earlier one.
    pub kept_by: u64,
    pub lowered_by: u64,
    /// The faces that may be turned next on the same side: on the cube, and on its inverse.
    pub next_faces: [u8; 2],
}

#[derive(Debug)]
pub(super) struct Turns {
    /// The 18 turns, repeated up to a power of two so that a mask can replace the bounds check.
    pub each: [Turn; 32],
    /// For each set of faces, their clockwise turns, and then padding.
    pub clockwise: [[u32; 8]; 64],
}

pub(super) static TURNS: LazyLock<Turns> = LazyLock::new(|| {
    let each = array::from_fn(|index| {
        let turn = index % FACE_TURN_COUNT;
        Turn {
            cube: Lanes::new(&FACE_TURNS[turn]),
            inverse: Lanes::new(&FACE_TURNS[inverse_turn(turn)]),
            kept_by: symmetries_where(|symmetry| symmetry.turn(turn) == turn),
            lowered_by: symmetries_where(|symmetry| symmetry.turn(turn) < turn),
            next_faces: [faces_after(turn / 3), faces_before(turn / 3)],
        }
    });
    let clockwise = array::from_fn(|faces| {
        let mut turns = turns_of(faces as u8).step_by(3);
        array::from_fn(|_| turns.next().unwrap_or(0) as u32)
    });
    Turns { each, clockwise }
});
