//! Numbering subsets and arrangements, in the plain way that the simple form of a space wants.

/// The number of ways to choose `k` of `n`, or `u64::MAX` if that is more.
pub const fn binomial(n: u32, k: u32) -> u64 {
    if k > n {
        return 0;
    }
    let k = if k < n - k { k } else { n - k };
    let (mut ways, mut chosen) = (1u128, 0);
    while chosen < k && ways <= u64::MAX as u128 {
        ways = ways * (n - chosen) as u128 / (chosen + 1) as u128;
        chosen += 1;
    }
    if ways > u64::MAX as u128 { u64::MAX } else { ways as u64 }
}

/// The number of ways to put `k` distinct things in `n` places, or `u64::MAX` if that is more.
pub fn arrangements(n: u32, k: u32) -> u64 {
    (0..k).fold(1, |ways: u64, placed| ways.saturating_mul(n.saturating_sub(placed).into()))
}

/// Pascal's triangle, as far as a 64-bit mask needs it.
static CHOOSE: [[u64; 65]; 65] = {
    let mut rows = [[0; 65]; 65];
    let mut cell = 0;
    while cell < 65 * 65 {
        rows[cell / 65][cell % 65] = binomial(cell as u32 / 65, cell as u32 % 65);
        cell += 1;
    }
    rows
};

/// The place of `mask`, in numeric order, among the masks with as many bits set.
pub fn rank_subset(mut mask: u64) -> u64 {
    let (mut rank, mut members) = (0, 0);
    while mask != 0 {
        members += 1;
        rank += CHOOSE[mask.trailing_zeros() as usize][members];
        mask &= mask - 1;
    }
    rank
}

/// The mask of `members` bits that [`rank_subset`] gives this rank.
pub fn unrank_subset(mut rank: u64, members: u32) -> u64 {
    let mut mask = 0;
    for left in (1..=members as usize).rev() {
        let bit = CHOOSE[..64].partition_point(|row| row[left] <= rank) - 1;
        rank -= CHOOSE[bit][left];
        mask |= 1 << bit;
    }
    mask
}

/// The place of `places`, distinct numbers below `n` (at most 64), among all such lists of that
/// length in dictionary order.
pub fn rank_arrangement(places: &[u8], n: u32) -> u64 {
    let (mut rank, mut taken) = (0, 0u64);
    for (placed, &place) in (0..).zip(places) {
        let free_below = u32::from(place) - (taken & ((1 << place) - 1)).count_ones();
        rank = rank * u64::from(n - placed) + u64::from(free_below);
        taken |= 1 << place;
    }
    rank
}

/// Fills `places` with the list that [`rank_arrangement`] gives this rank.
pub fn unrank_arrangement(mut rank: u64, n: u32, places: &mut [u8]) {
    for (placed, place) in places.iter_mut().enumerate().rev() {
        let choices = u64::from(n) - placed as u64;
        *place = (rank % choices) as u8;
        rank /= choices;
    }
    let mut free = u64::MAX;
    for place in places {
        *place = (0..*place).fold(free, |rest, _| rest & (rest - 1)).trailing_zeros() as u8;
        free &= !(1 << *place);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_saturate() {
        assert_eq!(binomial(24, 8), 735_471);
        assert_eq!(binomial(255, 127), u64::MAX);
        assert_eq!(arrangements(16, 7), 57_657_600);
        assert_eq!(arrangements(25, 25), u64::MAX);
        assert_eq!(arrangements(3, 4), 0);
    }

    #[test]
    fn subsets_are_ranked_in_numeric_order() {
        let ranks = (0u64..1 << 10).filter(|mask| mask.count_ones() == 4).map(rank_subset);
        assert!(ranks.eq(0..210));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn subsets_round_trip(mask: u64) {
            prop_assert_eq!(unrank_subset(rank_subset(mask), mask.count_ones()), mask);
        }

        #[test]
        fn arrangements_round_trip_in_order(rank in 1..arrangements(25, 7)) {
            let (mut before, mut places) = ([0; 7], [0; 7]);
            unrank_arrangement(rank - 1, 25, &mut before);
            unrank_arrangement(rank, 25, &mut places);
            prop_assert!(before < places);
            prop_assert_eq!(rank_arrangement(&places, 25), rank);
        }
    }
}
