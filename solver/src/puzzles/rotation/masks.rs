//! One digit as a 24-bit mask: moving it and ranking it are each a few small look-ups.

use patdb_generator::{binomial, rank_subset};

use super::{CELLS, LINES, MOVES, Mask, SIDE};

const HALF: usize = CELLS / 2;
const HALVES: usize = 1 << HALF;

/// For each byte of a mask and each value of that byte, where every move sends those cells.
static IMAGES: [[[Mask; MOVES]; 256]; 3] = {
    let (mut images, mut entry) = ([[[0; MOVES]; 256]; 3], 0);
    while entry < 3 * 256 * MOVES {
        let (byte, value, letter) = (entry / (256 * MOVES), entry / MOVES % 256, entry % MOVES);
        let (mask, line) = ((value as Mask) << (8 * byte), &LINES[letter]);
        let (mut image, mut step) = (mask, 0);
        while step < SIDE {
            image =
                image & !(1 << line[step]) | (mask >> line[(step + 1) % SIDE] & 1) << line[step];
            step += 1;
        }
        images[byte][value][letter] = image;
        entry += 1;
    }
    images
};

/// Each half-mask's place among those with as many bits.
static LOW_RANKS: [u16; HALVES] = {
    let (mut ranks, mut counts, mut half) = ([0; HALVES], [0; HALF + 1], 0);
    while half < HALVES {
        ranks[half] = counts[half.count_ones() as usize];
        counts[half.count_ones() as usize] += 1;
        half += 1;
    }
    ranks
};

#[inline(always)]
pub(super) fn moved(mask: Mask, letter: usize) -> Mask {
    let [low, middle, high, _] = mask.to_le_bytes().map(usize::from);
    let letter = letter % MOVES;
    IMAGES[0][low][letter] | IMAGES[1][middle][letter] | IMAGES[2][high][letter]
}

/// Ranks the masks of one number of tokens, as [`rank_subset`] does.
pub(super) struct Ranker {
    tokens: u32,
    /// For each high half, the number of masks with a smaller one.
    before: Box<[u32; HALVES]>,
}

impl Ranker {
    pub(super) fn new(tokens: u32) -> Self {
        let lows =
            |in_high| tokens.checked_sub(in_high).map_or(0, |rest| binomial(HALF as u32, rest));
        let lows: Vec<u64> = (0..=HALF as u32).map(lows).collect();
        let mut before = Box::new([0; HALVES]);
        for high in 1..HALVES {
            before[high] = before[high - 1] + lows[(high - 1).count_ones() as usize] as u32;
        }
        Self { tokens, before }
    }

    #[inline(always)]
    pub(super) fn rank(&self, mask: Mask) -> u64 {
        let (high, low) = ((mask as usize >> HALF) % HALVES, mask as usize % HALVES);
        let rank = u64::from(self.before[high] + u32::from(LOW_RANKS[low]));
        debug_assert_eq!(rank, rank_subset(mask.into()));
        rank
    }

    /// All the masks, in the order of their ranks.
    pub(super) fn masks(&self) -> Vec<Mask> {
        let mut masks = vec![0; binomial(CELLS as u32, self.tokens) as usize];
        self.list(&mut masks);
        masks
    }

    /// Writes each mask at its rank.
    pub(super) fn list(&self, masks: &mut [Mask]) {
        let mut lows = vec![Vec::new(); CELLS + 1];
        for low in 0..HALVES as Mask {
            lows[low.count_ones() as usize].push(low);
        }
        for high in (0..HALVES as Mask).filter(|high| high.count_ones() <= self.tokens) {
            let lows = &lows[(self.tokens - high.count_ones()) as usize];
            for (mask, low) in masks[self.before[high as usize] as usize..].iter_mut().zip(lows) {
                *mask = high << HALF | low;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::rotation::board::shifted;

    #[test]
    fn ranks_round_trip() {
        for tokens in [8, 12, 21, 24] {
            let ranker = Ranker::new(tokens);
            let ranks = ranker.masks().into_iter().map(|mask| ranker.rank(mask));
            assert!(ranks.eq(0..binomial(24, tokens)));
        }
    }

    #[test]
    fn masks_move_as_cells_do() {
        for mask in (0..1 << CELLS).step_by(4099) {
            let cells =
                |mask: Mask| -> [Mask; CELLS] { std::array::from_fn(|cell| mask >> cell & 1) };
            for letter in 0..MOVES {
                assert_eq!(cells(moved(mask, letter)), shifted(&cells(mask), letter));
            }
        }
    }
}
