//! Transposes four bit matrices side by side, in code that compiles to vector instructions.

pub(super) const LANES: usize = 4;

/// Row `r` of matrix `m` is `tile[r][m]`.
pub(super) type Tile = [[u64; LANES]; 64];

/// Swaps bit `c` of row `r` with bit `r` of row `c`, by exchanging ever smaller quarters (Warren,
/// *Hacker's Delight*, section 7-3). Three exchanges at a time run on eight rows in registers.
#[inline(always)]
pub(super) fn transpose(tile: &mut Tile) {
    for first in 0..8 {
        let mut rows = std::array::from_fn(|row| tile[first + 8 * row]);
        exchange_thrice::<8>(&mut rows);
        for (row, words) in rows.into_iter().enumerate() {
            tile[first + 8 * row] = words;
        }
    }
    for rows in tile.as_chunks_mut().0 {
        exchange_thrice::<1>(rows);
    }
}

/// `rows` stand `UNIT` apart in the matrix.
#[inline(always)]
fn exchange_thrice<const UNIT: usize>(rows: &mut [[u64; LANES]; 8]) {
    exchange(rows, [(0, 4), (1, 5), (2, 6), (3, 7)], 4 * UNIT);
    exchange(rows, [(0, 2), (1, 3), (4, 6), (5, 7)], 2 * UNIT);
    exchange(rows, [(0, 1), (2, 3), (4, 5), (6, 7)], UNIT);
}

#[inline(always)]
fn exchange(rows: &mut [[u64; LANES]; 8], pairs: [(usize, usize); 4], shift: usize) {
    let low_halves = u64::MAX / ((1 << shift) + 1);
    for (upper, lower) in pairs {
        let (a, b) = (rows[upper], rows[lower]);
        let moved: [u64; LANES] = std::array::from_fn(|i| (a[i] >> shift ^ b[i]) & low_halves);
        rows[upper] = std::array::from_fn(|i| a[i] ^ moved[i] << shift);
        rows[lower] = std::array::from_fn(|i| b[i] ^ moved[i]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tws::hash::splitmix64;

    #[test]
    fn every_bit_crosses_the_diagonal() {
        let before: Tile = std::array::from_fn(|row| {
            std::array::from_fn(|m| splitmix64((row * LANES + m) as u64))
        });
        let mut after = before;
        transpose(&mut after);
        for (row, column, m) in (0..64 * 64 * LANES).map(|i| (i % 64, i / 64 % 64, i / 4096)) {
            assert_eq!(after[column][m] >> row & 1, before[row][m] >> column & 1);
        }
    }
}
