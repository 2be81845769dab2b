//! Counting all 9,465,511,770 boards with eight of each digit, without visiting any.
//!
//! A board is three disjoint masks, and its value is the least of theirs. Three masks of eight
//! cells are disjoint just when they cover all 24, so inclusion and exclusion count the boards of
//! value at least `v` as the sum, over all sets of cells `S`, of ±z(S)³, where z(S) is the number
//! of masks within `S` of value at least `v`. All z come from one subset-sum transform (the method
//! of Björklund, Husfeldt and Koivisto for set partitions).

use patdb_generator::Monitor;
use rayon::prelude::*;

use super::{CELLS, Estimator, Mask};
use crate::error::Result;

/// A count for each `v` that a nibble can hold, side by side so that they add as one vector.
type Counts = [u32; 16];

/// The transform runs over this many low cells at a time, once for each set of the high cells, so
/// that its array stays in cache.
const LOW_CELLS: usize = 16;

/// The number of boards at each value of the plan, which must be for eight tokens.
pub(super) fn count_boards(plan: &Estimator, monitor: &Monitor) -> Result<Vec<u64>> {
    let _task = monitor.task("counting boards");
    let mut by_high = vec![Vec::new(); 1 << (CELLS - LOW_CELLS)];
    for mask in plan.ranker.masks() {
        by_high[mask as usize >> LOW_CELLS].push((mask as u16, plan.estimate(mask) as u8));
    }
    let reaches: [Counts; 16] =
        std::array::from_fn(|value| std::array::from_fn(|v| u32::from(value >= v)));
    let terms_with = |within: &mut Vec<Counts>, high: usize| -> Result<[u64; 16]> {
        monitor.check()?;
        within.fill([0; 16]);
        for (_, masks) in by_high.iter().enumerate().filter(|(part, _)| part & !high == 0) {
            for &(low, value) in masks {
                add(&mut within[usize::from(low)], &reaches[usize::from(value)]);
            }
        }
        sum_over_subsets(within);
        let mut by_parity = [[0u64; 16]; 2];
        for (low, counts) in within.iter().enumerate() {
            let sums =
                &mut by_parity[((high << LOW_CELLS | low) as Mask).count_ones() as usize % 2];
            for (sum, &count) in sums.iter_mut().zip(counts) {
                *sum = sum.wrapping_add(u64::from(count).pow(3));
            }
        }
        Ok(std::array::from_fn(|v| by_parity[0][v].wrapping_sub(by_parity[1][v])))
    };
    // Sums wrap on the way, but the true totals fit.
    let at_least = (0..by_high.len())
        .into_par_iter()
        .map_init(|| vec![[0; 16]; 1 << LOW_CELLS], terms_with)
        .try_reduce(|| [0; 16], |a, b| Ok(std::array::from_fn(|v| a[v].wrapping_add(b[v]))))?;
    let occurring = at_least.windows(2).take_while(|pair| pair[0] > 0);
    Ok(occurring.map(|pair| pair[0] - pair[1]).collect())
}

fn sum_over_subsets(counts: &mut [Counts]) {
    let (without, with) = counts.split_at_mut(counts.len() / 2);
    if without.len() > 1 {
        sum_over_subsets(without);
        sum_over_subsets(with);
    }
    for (with, without) in with.iter_mut().zip(without) {
        add(with, without);
    }
}

#[inline]
fn add(sums: &mut Counts, more: &Counts) {
    *sums = std::array::from_fn(|v| sums[v] + more[v]);
}
