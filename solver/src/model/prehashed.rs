//! Hash tables for 128-bit keys that are hashes already.

use std::hash::{BuildHasherDefault, Hasher};

/// Takes 64 bits of the key as they are.
pub(crate) type Prehashed = BuildHasherDefault<LowBits>;

#[derive(Default)]
pub(crate) struct LowBits(u64);

impl Hasher for LowBits {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |low| u64::from_ne_bytes(*low));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
