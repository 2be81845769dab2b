//! Writes a level of a breadth-first search, which is a bitset, into a table of four bits an entry.

use std::iter;

/// The places of the set bits, in order.
#[inline]
pub(super) fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(index * 64 + bit)
        })
    })
}

/// Writes `distance` to entries that are still all ones.
#[inline]
pub(super) fn record_nibbles(
    entries: impl Iterator<Item = usize>,
    distance: u32,
    bytes: &mut [u8],
) {
    let masks = [0xf0 | distance as u8, (distance as u8) << 4 | 0x0f];
    entries.for_each(|entry| bytes[entry / 2] &= masks[entry % 2]);
}
