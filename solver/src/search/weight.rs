//! Trading the length of a solution for speed.

use crate::error::{Error, Result};

/// A factor above 1 on the heuristic. A search with it finds a solution that is at most so many
/// times as long as the shortest (Pohl, 1970).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight {
    thousandths: u32,
}

impl Weight {
    /// `None` for a factor of 1. Rounding down to thousandths keeps the promise.
    pub(crate) fn new(factor: f64) -> Result<Option<Self>> {
        if !(1.0..=100.0).contains(&factor) {
            return Err(Error::invalid("a weight is a number from 1 to 100, such as 1.5"));
        }
        let thousandths = (factor * 1000.0 + 1e-6) as u32;
        Ok((thousandths > 1000).then_some(Self { thousandths }))
    }

    pub(crate) fn factor(self) -> f64 {
        f64::from(self.thousandths) / 1000.0
    }

    /// The weighted value of an estimate, which is at most [`MAX_DEPTH`](super::MAX_DEPTH).
    #[inline]
    pub(super) fn times(self, estimate: u32) -> u32 {
        estimate * self.thousandths / 1000
    }

    /// The least length whose weighted value reaches `cost`.
    pub(super) fn undo(self, cost: u32) -> u32 {
        (u64::from(cost) * 1000).div_ceil(self.thousandths.into()) as u32
    }
}
