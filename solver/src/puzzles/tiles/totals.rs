//! The totals of a plan's sums, which a node updates from its parent's.

use crate::heuristic::MAX_TERMS;

/// A sum's *score* is its total times this, plus its number modulo this. So one maximum over the
/// scores gives both the estimate and a sum that sets it. No board is 1,024 moves from its goal.
const SCALE: u16 = 64;

/// For each of a plan's sums, what it scores for each move that one look-up counts.
pub(super) struct Weights([u16; MAX_TERMS]);

impl Weights {
    /// For a look-up that is a term of the sums that pass a test.
    pub(super) fn new(is_term_of: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|sum| SCALE * u16::from(is_term_of(sum))))
    }
}

/// Each sum's score, in an array that must be long enough for the plan.
#[derive(Clone, Copy)]
pub(super) struct Totals<const SUMS: usize>([u16; SUMS]);

impl<const SUMS: usize> Default for Totals<SUMS> {
    fn default() -> Self {
        Self(std::array::from_fn(|sum| sum as u16 % SCALE))
    }
}

impl<const SUMS: usize> Totals<SUMS> {
    /// Changes all the sums of one look-up, in one vector operation.
    #[inline(always)]
    pub(super) fn add(&mut self, change: i16, weights: &Weights) {
        let weights: [u16; SUMS] = *weights.0.first_chunk().expect("no plan has more sums");
        for (score, weight) in self.0.iter_mut().zip(weights) {
            *score = score.wrapping_add(weight.wrapping_mul(change as u16));
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, sum: usize) -> u16 {
        self.0[sum] / SCALE
    }

    /// The highest total.
    #[inline(always)]
    pub(super) fn estimate(&self) -> u16 {
        self.best() / SCALE
    }

    /// A sum that has the highest total, if the plan has no more than [`SCALE`] of them. Otherwise
    /// it may be any sum.
    #[inline(always)]
    pub(super) fn leader(&self) -> usize {
        usize::from(self.best() % SCALE)
    }

    #[inline(always)]
    fn best(&self) -> u16 {
        self.0.iter().copied().fold(0, u16::max)
    }
}
