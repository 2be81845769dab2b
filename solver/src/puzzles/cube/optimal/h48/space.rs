//! The cosets of the H48 group, as a [`MarkedSpace`] from which the generator builds a table.
//!
//! A block is a corner class, and a key is the edges of a cube that has the class's representative
//! corners. If some symmetries fix that representative, one coset has several keys in the block.
//! That needs no special care: the block gathers from all its neighbours, and so comes to hold them
//! all.

use std::array;

use patdb_generator::internal::{CascadePlace, MarkedSpace};

use super::{H48, key_of};
use crate::puzzles::cube::optimal::slices::{
    EdgeBits, recount_flips, slice_bit, slice_images, slice_of,
};
use crate::puzzles::cube::optimal::tetrads::{CLASS_COUNT, CORNER_CLASSES};
use crate::puzzles::cube::symmetry::{Symmetry, inverse_symmetry};
use crate::puzzles::cube::turns::{ALL_FACES, after_sequences};
use crate::puzzles::cube::{Cube, orientation_of, piece_of};

/// A key has a digit in this base for each edge slot: twice the slice of the edge there, plus its
/// flip. Each byte of the key holds three digits.
const DIGITS: usize = 6;

/// What a digit in a slot adds to a key.
fn key_part(slot: usize, slice: usize, flip: usize) -> u64 {
    (((slice * 2 + flip) * [1, DIGITS, DIGITS * DIGITS][slot % 3]) as u64) << (slot / 3 * 8)
}

/// The cosets, projected onto one table of the family.
pub(super) struct Cosets(pub(super) H48);

/// How the edges change on the way from one block to another: `symmetry` is applied, and then the
/// moves that undo the arrangement `undone`.
#[derive(Debug)]
pub(super) struct Walk {
    symmetry: &'static Symmetry,
    undone: [u8; 12],
}

impl Walk {
    /// For each key, sums `part(slot, slice, flip)` over the edges after the walk, and appends what
    /// `finish` makes of that.
    ///
    /// A walk treats each slot on its own, so that sum takes one look-up for each byte of the key.
    #[inline]
    fn sums<T>(
        &self,
        keys: &[u32],
        part: impl Fn(usize, usize, usize) -> u64,
        finish: impl Fn(u64) -> T,
        ends: &mut Vec<T>,
    ) {
        if keys.is_empty() {
            return;
        }
        let images = slice_images(self.symmetry);
        let undone = recount_flips(self.undone);
        let parts: [[u64; DIGITS]; 12] = array::from_fn(|slot| {
            let arrival = undone[self.symmetry.edge_image(slot)];
            let flip = usize::from(orientation_of(arrival));
            array::from_fn(|digit| part(piece_of(arrival), images[digit / 2], (digit % 2) ^ flip))
        });
        let mut tables = [[0; 256]; 4];
        for (table, [low, middle, high]) in tables.iter_mut().zip(parts.as_chunks().0) {
            for (upper, sums) in table.as_chunks_mut().0[..DIGITS * DIGITS].iter_mut().enumerate() {
                *sums = low.map(|low| low + middle[upper % DIGITS] + high[upper / DIGITS]);
            }
        }
        ends.extend(keys.iter().map(|key| {
            let bytes = key.to_le_bytes();
            finish((0..4).map(|byte| tables[byte][usize::from(bytes[byte])]).sum())
        }));
    }
}

impl MarkedSpace for Cosets {
    type Walk = Walk;

    fn blocks(&self) -> usize {
        CLASS_COUNT
    }

    fn kept_distance(&self) -> u8 {
        self.0.kept_distance()
    }

    fn goals(&self, block: usize) -> Vec<u32> {
        let solved: u64 = (0..12).map(|slot| key_part(slot, slice_of(slot), 0)).sum();
        if block == 0 { vec![solved as u32] } else { Vec::new() }
    }

    fn walks(&self, block: usize, moves: u8, mut visit: impl FnMut(usize, &Walk)) {
        let classes = &*CORNER_CLASSES;
        let end = classes.representatives[block];
        after_sequences(&Cube::SOLVED, ALL_FACES, moves, &mut |away| {
            let start = classes.reduce(end.then(away).corners);
            let symmetry = inverse_symmetry(start.symmetry());
            visit(start.class(), &Walk { symmetry, undone: away.edges });
        });
    }

    fn keys_after(&self, walk: &Walk, starts: &[u32], ends: &mut Vec<u32>) {
        walk.sums(starts, key_part, |key| key as u32, ends);
    }

    fn places_after(&self, walk: &Walk, starts: &[u32], ends: &mut Vec<CascadePlace>) {
        // The low half of a sum is the slices' bits, and the high half the flips.
        let part = |slot, slice, flip: usize| {
            (flip as u64) << (32 + slot) | u64::from(slice_bit(slot, slice))
        };
        let shape = self.0;
        let place = |sum: u64| {
            shape.place(0, key_of(EdgeBits { slices: sum as u32, flips: (sum >> 32) as u32 }))
        };
        walk.sums(starts, part, place, ends);
    }
}
