//! Hashes that are wide enough to stand for states.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::xxh3_128;

const BLOCK: usize = 240;

/// A 128-bit hash of a state.
#[inline]
pub(crate) fn fingerprint(state: &impl Hash) -> u128 {
    let mut hasher = Fingerprinter::default();
    state.hash(&mut hasher);
    hasher.fingerprint()
}

/// Collects bytes so that they can be hashed in one call, which for a state's few is far quicker
/// than a streaming hasher. A full block is replaced by its hash.
pub(crate) struct Fingerprinter {
    block: [u8; BLOCK],
    length: usize,
}

impl Default for Fingerprinter {
    #[inline]
    fn default() -> Self {
        Self { block: [0; BLOCK], length: 0 }
    }
}

impl Fingerprinter {
    #[inline]
    pub(crate) fn fingerprint(&self) -> u128 {
        xxh3_128(&self.block[..self.length])
    }

    #[cold]
    fn overflow(&mut self, bytes: &[u8]) {
        let hashes = [self.fingerprint(), xxh3_128(bytes)].map(u128::to_le_bytes);
        self.length = 0;
        self.write(hashes.as_flattened());
    }
}

impl Hasher for Fingerprinter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let Some(room) = self.block.get_mut(self.length..self.length + bytes.len()) else {
            return self.overflow(bytes);
        };
        room.copy_from_slice(bytes);
        self.length += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.fingerprint() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_part_of_a_long_state_counts() {
        let states = (0..600).map(|odd| (0..600).map(|at| Some(at == odd)).collect::<Vec<_>>());
        assert_eq!(states.map(|state| fingerprint(&state)).collect::<HashSet<_>>().len(), 600);
    }
}
