//! What the symmetric tables see of the edges: the slice that each belongs in, and its flip.
//!
//! Flips are counted here so that every quarter turn flips the four edges that it moves. That
//! favours no axis, so a symmetry carries flips from slot to slot and never changes them.

use std::array;

use crate::puzzles::cube::symmetry::Symmetry;
use crate::puzzles::cube::{EDGE_FACES, cubie, orientation_of, piece_of};

/// The ways to share twelve slots among three slices: 495 × 70.
pub(super) const ARRANGEMENTS: usize = 34_650;

/// The flips of the first eleven slots decide the twelfth.
pub(super) const FREE_FLIPS: u32 = 11;

/// One edge of each slice.
const SLICE_EDGES: [usize; 3] = [0, 1, 8];

/// The slice of an edge or slot: 0 between F and B, 1 between R and L, 2 between U and D.
pub(super) const fn slice_of(edge: usize) -> usize {
    if edge < 8 { edge % 2 } else { 2 }
}

/// Converts edges from the usual way of counting flips to this module's, or back.
pub(super) fn recount_flips(edges: [u8; 12]) -> [u8; 12] {
    // An edge's reference sticker becomes the one whose axis comes just before its other
    // sticker's, in the cycle U, R, F.
    let changes = |edge: usize| {
        let [first, second] = EDGE_FACES[edge];
        u8::from((first.index() + 1) % 3 != second.index() % 3)
    };
    array::from_fn(|slot| edges[slot] ^ cubie(0, changes(slot) ^ changes(piece_of(edges[slot]))))
}

/// The slices and flips of a cube's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EdgeBits {
    /// The sum of [`slice_bit`] over the slots.
    pub(super) slices: u32,
    /// One bit for each slot.
    pub(super) flips: u32,
}

/// The bit that says that a slot holds an edge of a slice. Each half of the slots has twelve bits:
/// six for slice 0 and six for slice 1. Slice 2 needs none.
pub(super) const fn slice_bit(slot: usize, slice: usize) -> u32 {
    if slice == 2 { 0 } else { 1 << (slot / 6 * 12 + slice * 6 + slot % 6) }
}

impl EdgeBits {
    /// The bits of edges whose flips are counted in the usual way.
    pub(super) fn of(edges: [u8; 12]) -> Self {
        let mut bits = Self { slices: 0, flips: 0 };
        for (slot, edge) in recount_flips(edges).into_iter().enumerate() {
            bits.slices |= slice_bit(slot, slice_of(piece_of(edge)));
            bits.flips |= u32::from(orientation_of(edge)) << slot;
        }
        bits
    }
}

/// The slice to which a symmetry sends each slice.
pub(super) fn slice_images(symmetry: &Symmetry) -> [usize; 3] {
    SLICE_EDGES.map(|edge| slice_of(symmetry.edge_image(edge)))
}

const HALF_PATTERNS: usize = 1 << 12;

/// Numbers the arrangements of slices, with one look-up for each half of the slots.
#[derive(Debug)]
pub(super) struct SliceRanks {
    /// A half's place among the halves with as many edges of each slice.
    places: [u16; HALF_PATTERNS],
    /// For each second half, the rank of the first arrangement that has it.
    starts: [u16; HALF_PATTERNS],
}

pub(super) static SLICE_RANKS: SliceRanks = SliceRanks::new();

impl SliceRanks {
    const fn new() -> Self {
        /// How many edges of slices 0 and 1 a half holds, if it is part of an arrangement.
        const fn edge_counts(half: usize) -> Option<(usize, usize)> {
            let (first, second) = (half % 64, half / 64);
            let counts = (first.count_ones() as usize, second.count_ones() as usize);
            let fits = counts.0 <= 4 && counts.1 <= 4 && counts.0 + counts.1 >= 2;
            if first & second == 0 && fits { Some(counts) } else { None }
        }

        let mut ranks = Self { places: [0; HALF_PATTERNS], starts: [0; HALF_PATTERNS] };
        let mut halves = [[0; 5]; 5];
        let mut half = 0;
        while half < HALF_PATTERNS {
            if let Some((first, second)) = edge_counts(half) {
                ranks.places[half] = halves[first][second];
                halves[first][second] += 1;
            }
            half += 1;
        }
        let mut start = 0;
        half = 0;
        while half < HALF_PATTERNS {
            if let Some((first, second)) = edge_counts(half) {
                ranks.starts[half] = start;
                start += halves[4 - first][4 - second];
            }
            half += 1;
        }
        assert!(start as usize == ARRANGEMENTS);
        ranks
    }

    /// A number below [`ARRANGEMENTS`], from the low 24 bits of `slices`.
    #[inline]
    pub(super) fn rank(&self, slices: u32) -> u16 {
        let (first, second) = (slices as usize, slices as usize >> 12);
        self.places[first % HALF_PATTERNS] + self.starts[second % HALF_PATTERNS]
    }
}
