//! The encodings that hold whole distances. An abstraction may name and read one of its own.

use rayon::prelude::*;

use crate::Error;

/// In a byte, marks an entry with no way to a goal.
pub const UNREACHABLE: u8 = u8::MAX;

/// How distances are laid out in a payload. All ones means unreachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// One entry to a byte: distances up to 254.
    Byte,
    /// Two entries to a byte, the even one in the low half: distances up to 14.
    Nibble,
}

impl Encoding {
    /// The name in a table's header.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Nibble => "nibble",
        }
    }

    /// The encoding with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Byte, Self::Nibble].into_iter().find(|encoding| encoding.name() == name)
    }

    /// The largest distance that fits.
    pub const fn max_distance(self) -> u32 {
        match self {
            Self::Byte => 254,
            Self::Nibble => 14,
        }
    }

    /// The payload's length for so many entries.
    pub const fn bytes(self, entries: u64) -> u64 {
        match self {
            Self::Byte => entries,
            Self::Nibble => entries.div_ceil(2),
        }
    }

    /// An entry as it is stored: its distance, or one above [`max_distance`](Self::max_distance).
    #[inline(always)]
    pub fn raw(self, payload: &[u8], index: u64) -> u8 {
        match self {
            Self::Byte => payload[index as usize],
            Self::Nibble => payload[(index / 2) as usize] >> (index % 2 * 4) & 15,
        }
    }

    /// An entry's distance, or `None` if it is unreachable.
    #[inline]
    pub fn read(self, payload: &[u8], index: u64) -> Option<u32> {
        Some(u32::from(self.raw(payload, index))).filter(|&value| value <= self.max_distance())
    }

    /// Encodes `distances`, a byte each, into `payload`.
    ///
    /// # Errors
    /// [`Error::Overflow`] if one does not fit.
    pub fn pack(self, distances: &[u8], payload: &mut [u8]) -> Result<(), Error> {
        // Adding 1 wraps the unreachable entries out of the way.
        let above_largest = distances.iter().map(|distance| distance.wrapping_add(1)).max();
        if u32::from(above_largest.unwrap_or(0)) > self.max_distance() + 1 {
            return Err(Error::Overflow { limit: self.max_distance() });
        }
        match self {
            Self::Byte => payload.copy_from_slice(distances),
            Self::Nibble => {
                let (pairs, odd) = distances.as_chunks();
                for (byte, [low, high]) in payload.iter_mut().zip(pairs) {
                    *byte = low & 15 | high << 4;
                }
                if let [last] = odd {
                    payload[pairs.len()] = last | 0xf0;
                }
            }
        }
        Ok(())
    }

    /// The number of entries at each distance.
    pub fn count(self, payload: &[u8], entries: u64) -> Vec<u64> {
        const CHUNK: u64 = 1 << 20;
        let count_chunk = |chunk: u64| {
            let mut counts = vec![0; 256];
            for index in chunk * CHUNK..entries.min((chunk + 1) * CHUNK) {
                counts[usize::from(self.raw(payload, index))] += 1;
            }
            counts
        };
        let add = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        let chunks = (0..entries.div_ceil(CHUNK)).into_par_iter();
        let mut counts = chunks.map(count_chunk).reduce(|| vec![0; 256], add);
        counts.truncate(self.max_distance() as usize + 1);
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        counts
    }
}
