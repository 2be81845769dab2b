//! How the effects of all turns on a distance fit in three bytes.
//!
//! Each face has four bits: byte `n` has face `n` in its low half, and the opposite face in its
//! high half. A turn changes the distance by −1, 0 or 1, which would give a face 27 cases. But in
//! quarter turns it has only two moves, and in half turns its three results are one move from each
//! other, so that none is nearer if one is farther. The four bits number the cases that are left,
//! in the order of [`case`].

use std::array;

use super::lens::SYMMETRIES_OF_AXIS;
use crate::puzzles::cube::FACE_TURN_COUNT;
use crate::puzzles::cube::symmetry::inverse_symmetry;
use crate::puzzles::cube::two_phase::Metric;
use crate::puzzles::cube::two_phase::metric::TurnSet;

pub(super) const ENTRY_BYTES: usize = 3;

/// The turns that lead nearer to the subgroup, and in the high half those that lead farther.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slopes(u64);

impl Slopes {
    /// From the change in distance for each turn.
    pub(super) fn of(changes: impl Iterator<Item = (usize, i32)>) -> Self {
        let bit = |(turn, change): (usize, i32)| {
            u64::from(change != 0) << (turn + 32 * usize::from(change > 0))
        };
        Self(changes.map(bit).sum())
    }

    #[inline(always)]
    pub(crate) fn nearer(self) -> TurnSet {
        self.0 as TurnSet
    }

    #[inline(always)]
    pub(crate) fn farther(self) -> TurnSet {
        (self.0 >> 32) as TurnSet
    }
}

/// What each of a face's three turns adds to a [`case`], for every step from nearer to farther.
pub(super) const CASE_WEIGHTS: [u8; 3] = [1, 3, 9];

/// The changes in distance that a number below 27 stands for. Its digits in base 3 are one more.
fn case(number: u8) -> [i32; 3] {
    CASE_WEIGHTS.map(|weight| i32::from(number / weight % 3) - 1)
}

/// The cases that can occur. A turn that is no move changes nothing.
fn cases(metric: Metric) -> impl Iterator<Item = u8> {
    (0..27).filter(move |&number| match (metric, case(number)) {
        (Metric::Half, changes) => !(changes.contains(&-1) && changes.contains(&1)),
        (Metric::Quarter, [_, half_turn, _]) => half_turn == 0,
    })
}

/// The four bits for each case.
pub(super) fn codes(metric: Metric) -> [u8; 32] {
    let mut codes = [0; 32];
    cases(metric).zip(0..).for_each(|(number, code)| codes[usize::from(number)] = code);
    codes
}

/// Reads an entry for the cube that a symmetry took to it: one look-up for each byte.
pub(super) struct Decoder(Box<[[[Slopes; 256]; ENTRY_BYTES]; SYMMETRIES_OF_AXIS]>);

impl Decoder {
    pub(super) fn new(metric: Metric) -> Self {
        let cases: Vec<_> = cases(metric).map(case).collect();
        let for_symmetry = |symmetry: usize| {
            let turns: [_; FACE_TURN_COUNT] =
                array::from_fn(|it| inverse_symmetry(symmetry).turn(it));
            let face = |face: usize, code: usize| {
                let changes = cases.get(code).copied().unwrap_or_default();
                Slopes::of(turns[face * 3..].iter().copied().zip(changes)).0
            };
            array::from_fn(|axis| {
                let [low, high]: [[u64; 16]; 2] =
                    [axis, axis + 3].map(|side| array::from_fn(|code| face(side, code)));
                array::from_fn(|byte| Slopes(low[byte % 16] | high[byte / 16]))
            })
        };
        let tables: Box<[_]> = (0..SYMMETRIES_OF_AXIS).map(for_symmetry).collect();
        Self(tables.try_into().expect("there is one for each symmetry"))
    }

    #[inline(always)]
    pub(super) fn decode(&self, entry: [u8; ENTRY_BYTES], symmetry: usize) -> Slopes {
        let tables = &self.0[symmetry];
        Slopes((0..ENTRY_BYTES).fold(0, |all, axis| all | tables[axis][usize::from(entry[axis])].0))
    }
}
