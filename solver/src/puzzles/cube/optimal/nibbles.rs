//! Writes a level of a breadth-first search, which is a bitset, into a table of four bits an entry.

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
