//! Two bits an entry, for tables whose entries crowd into a few distances.
//!
//! The codes 1 and 2 stand for `base + 1` and `base + 2`, 3 for anything farther, and 0 for
//! anything nearer. Each 16 bytes hold 62 entries and, in their last four bits, the least distance
//! among them, which is what code 0 reads as. The idea is Tomas Rokicki's, from nxopt.

const GROUP_BYTES: usize = 16;

/// The two-bit encoding. An entry reads as a lower bound on the distance that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed {
    base: u8,
}

/// Where an entry's two bits are. Finding them is apart from reading them, so that the read can
/// be prefetched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedPlace(usize);

impl PackedPlace {
    /// The place of an entry that is counted from the end of so many groups.
    #[inline]
    pub const fn new(groups: usize, entry: u32) -> Self {
        let padding = 2 * (entry / Packed::GROUP_ENTRIES as u32);
        Self(groups * GROUP_BYTES * 4 + entry as usize + padding as usize)
    }

    /// The offset of the byte that holds the entry.
    #[inline]
    pub const fn byte(self) -> usize {
        self.0 / 4
    }

    /// Which of its byte's four entries this is.
    #[inline]
    const fn quarter(self) -> usize {
        self.0 % 4
    }

    /// The offset of the byte whose high half is the least distance in the entry's group.
    #[inline]
    const fn least_byte(self) -> usize {
        self.byte() | (GROUP_BYTES - 1)
    }
}

impl Packed {
    /// The number of entries that share a least distance.
    pub const GROUP_ENTRIES: usize = 62;

    /// A byte of entries that are all beyond [`Packed::farthest`].
    pub(crate) const UNMARKED: u8 = 0xff;

    /// The encoding around `base`, or `None` if `base` does not fit in four bits.
    pub const fn new(base: u8) -> Option<Self> {
        if base < 16 { Some(Self { base }) } else { None }
    }

    /// The name in a table's header.
    pub fn name(self) -> String {
        format!("two-bit, base {}", self.base)
    }

    /// The greatest distance that shares code 0.
    #[inline]
    pub const fn base(self) -> u8 {
        self.base
    }

    /// The greatest distance that has a code of its own.
    #[inline]
    pub const fn farthest(self) -> u8 {
        self.base + 2
    }

    /// The bytes that so many entries take.
    pub const fn bytes_for(entries: u64) -> u64 {
        entries.div_ceil(Self::GROUP_ENTRIES as u64) * GROUP_BYTES as u64
    }

    /// A lower bound on the entry's distance.
    ///
    /// # Panics
    /// If the entry's group is not within `bytes`.
    #[inline]
    pub fn read(self, bytes: &[u8], place: PackedPlace) -> u8 {
        match (bytes[place.byte()] >> (2 * place.quarter())) & 3 {
            0 => bytes[place.least_byte()] >> 4,
            code => self.base + code,
        }
    }

    /// Gives entries a distance of at most [`Packed::farthest`]. This overwrites, so a group's
    /// entries must be marked from the farthest to the nearest.
    pub(crate) fn mark(self, bytes: &mut [u8], entries: &[u32], distance: u8) {
        let code = distance.saturating_sub(self.base);
        let others = [0, 2, 4, 6].map(|shift| !(3 << shift));
        let codes = [0, 2, 4, 6].map(|shift| code << shift);
        let places = entries.iter().map(|&entry| PackedPlace::new(0, entry));
        for place in places.clone() {
            let byte = &mut bytes[place.byte()];
            *byte = *byte & others[place.quarter()] | codes[place.quarter()];
        }
        if code == 0 {
            for place in places {
                let least = &mut bytes[place.least_byte()];
                *least = *least & 0x0f | distance << 4;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_skip_the_end_of_each_group() {
        assert_eq!([61, 62].map(|entry| PackedPlace::new(0, entry).byte()), [15, 16]);
        assert_eq!(PackedPlace::new(5, 70), PackedPlace::new(0, 5 * 62 + 70));
    }

    #[test]
    fn near_entries_read_as_the_least_in_their_group() {
        let encoding = Packed::new(8).unwrap();
        let mut bytes = [Packed::UNMARKED; 32];
        encoding.mark(&mut bytes, &[0, 61, 123], 10);
        encoding.mark(&mut bytes, &[1], 9);
        encoding.mark(&mut bytes, &[60, 62], 8);
        encoding.mark(&mut bytes, &[0], 3);
        let read = |entry| encoding.read(&bytes, PackedPlace::new(0, entry));
        assert_eq!([0, 1, 2, 60, 61, 62, 123].map(read), [3, 9, 11, 3, 10, 8, 10]);
    }
}
