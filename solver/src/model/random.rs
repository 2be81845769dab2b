//! Seeded randomness. What a seed gives is a promise, so only the cipher is borrowed from a crate.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A uniform number in `0..bound`, which must not be empty.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        let whole_rounds = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.0.next_u64();
            if draw < whole_rounds {
                return (draw % bound) as usize;
            }
        }
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// The Fisher-Yates shuffle.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
