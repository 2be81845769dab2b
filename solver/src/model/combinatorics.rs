//! Sets as bits, and the parity of a permutation, which several puzzles need.

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// The places of a bitset's set bits, in order.
#[inline]
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit))
}

/// Whether an odd number of swaps would sort the items by their keys, which must all differ.
#[inline]
pub(crate) fn is_odd<T: Copy, K: Ord>(items: &[T], key: impl Fn(T) -> K) -> bool {
    let smaller_after =
        |at: usize| items[at..].iter().filter(|&&it| key(it) < key(items[at])).count();
    (0..items.len()).map(smaller_after).sum::<usize>() % 2 == 1
}
