//! The [`BlockSpace`] of a pattern of pieces, which builds its table 64 states at a time.
//!
//! For a given placement, a turn adds a constant to each piece's orientation. On the bitset of that
//! placement's orientations this is two masked shifts for each piece that the turn twists or flips.

use std::mem;

use patdb_generator::{BlockSpace, Encoding, Frontier, block_search_bytes};

use super::Pieces;
use crate::model::set_bits;
use crate::puzzles::cube::optimal::nibbles::record_nibbles;
use crate::puzzles::cube::{Cube, FACE_TURNS};

/// A block is this many placements, so that its entries fill whole bytes. The number of placements
/// is a multiple of 8 or of 12, and so always divides into blocks.
const BLOCK_PLACEMENTS: usize = 4;

/// One piece's digit in the mixed-radix number that ranks the orientations.
struct Digit {
    weight: usize,
    sides: usize,
    /// For each amount from 1: the ranks at which adding it does not wrap, and those where it does.
    masks: Vec<[Vec<u64>; 2]>,
}

impl Digit {
    fn new(weight: usize, sides: usize, ranks: usize) -> Self {
        let masks_for = |amount: usize| {
            let mut masks = [vec![0; ranks.div_ceil(64)], vec![0; ranks.div_ceil(64)]];
            for rank in 0..ranks {
                let wraps = rank / weight % sides + amount >= sides;
                masks[usize::from(wraps)][rank / 64] |= 1 << (rank % 64);
            }
            masks
        };
        Self { weight, sides, masks: (1..sides).map(masks_for).collect() }
    }

    /// Sets each rank of `before` that adding `amount` to this digit takes into `after`.
    fn undo(&self, amount: usize, after: &[u64], before: &mut [u64]) {
        let [plain, wrapping] = &self.masks[amount - 1];
        let (up, down) = (amount * self.weight, (self.sides - amount) * self.weight);
        for (index, word) in before.iter_mut().enumerate() {
            *word = window(after, index * 64 + up) & plain[index]
                | window(after, (index * 64).wrapping_sub(down)) & wrapping[index];
        }
    }
}

/// The 64 bits from `start` on. It may have wrapped below zero; bits outside `words` are clear.
#[inline]
fn window(words: &[u64], start: usize) -> u64 {
    let word = |bit: usize| u128::from(words.get(bit / 64).copied().unwrap_or(0));
    ((word(start) | word(start.wrapping_add(64)) << 64) >> (start % 64)) as u64
}

pub(super) struct Blocks {
    pieces: Pieces,
    /// The digits of the orientations' rank, the least significant first.
    digits: Vec<Digit>,
    /// The number of orientations that one placement has, and the words in a bitset of them.
    ranks: usize,
    words: usize,
}

impl Blocks {
    pub(super) fn new(pieces: Pieces) -> Self {
        let ranks = pieces.orientations() as usize;
        let sides = [vec![2; pieces.edges.digits()], vec![3; pieces.corners.digits()]].concat();
        let mut weight = 1;
        let digit = |sides: usize| {
            weight *= sides;
            Digit::new(weight / sides, sides, ranks)
        };
        let digits = sides.into_iter().map(digit).collect();
        Self { pieces, digits, ranks, words: ranks.div_ceil(64) }
    }

    pub(super) fn working_bytes(pieces: &Pieces) -> u64 {
        let words = pieces.placements().saturating_mul(pieces.orientations().div_ceil(64));
        block_search_bytes(pieces.placements() / BLOCK_PLACEMENTS as u64, words)
    }

    /// ORs into `reached` the orientations of one placement that have a turn into the frontier.
    fn gather_placement(
        &self,
        placement: usize,
        frontier: &Frontier<'_>,
        reached: &mut [u64],
        scratch: &mut [u64],
    ) {
        let (mut after, mut before) = scratch.split_at_mut(self.words);
        let inverse = self.pieces.unrank(placement as u64, 0);
        for turn in &FACE_TURNS {
            let (placement, added) = self.pieces.rank(&turn.then(&inverse));
            let (placement, mut added) = (placement as usize, added as usize);
            let Some(block) = frontier.block(placement / BLOCK_PLACEMENTS) else { continue };
            after
                .copy_from_slice(&block[placement % BLOCK_PLACEMENTS * self.words..][..self.words]);
            for digit in &self.digits {
                if added == 0 {
                    break;
                }
                if added % digit.sides != 0 {
                    digit.undo(added % digit.sides, after, before);
                    mem::swap(&mut after, &mut before);
                }
                added /= digit.sides;
            }
            reached.iter_mut().zip(&*after).for_each(|(reached, word)| *reached |= word);
        }
    }
}

impl BlockSpace for Blocks {
    fn blocks(&self) -> usize {
        self.pieces.placements() as usize / BLOCK_PLACEMENTS
    }

    fn states(&self, _: usize) -> u64 {
        (BLOCK_PLACEMENTS * self.ranks) as u64
    }

    fn words(&self, _: usize) -> usize {
        BLOCK_PLACEMENTS * self.words
    }

    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        let placement = self.pieces.rank(&Cube::SOLVED).0 as usize;
        visit(placement / BLOCK_PLACEMENTS, placement % BLOCK_PLACEMENTS * self.words * 64);
    }

    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: &[u64],
        reached: &mut [u64],
        scratch: &mut Vec<u64>,
    ) -> bool {
        scratch.resize(2 * self.words, 0);
        for (placement, reached) in (block * BLOCK_PLACEMENTS..).zip(reached.chunks_mut(self.words))
        {
            self.gather_placement(placement, frontier, reached, scratch);
        }
        true
    }

    fn bytes(&self, _: usize) -> usize {
        BLOCK_PLACEMENTS * self.ranks / 2
    }

    fn max_distance(&self) -> u32 {
        Encoding::Nibble.max_distance()
    }

    fn record(&self, _: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        for (placement, fresh) in fresh.chunks(self.words).enumerate() {
            let entries = set_bits(fresh).map(|rank| placement * self.ranks + rank);
            record_nibbles(entries, distance, bytes);
        }
    }
}
