//! What a search is asked to do.

use super::Budget;

/// What ends a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The first shortest solution in the search's order.
    First,
    /// Every shortest solution. Pruning may drop only other spellings of two adjacent moves.
    All,
    /// One whole iteration at this bound, passing over goals: what a prediction is held to.
    Iteration(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub aim: Aim,
    pub budget: Budget<'a>,
    /// An earlier search has shown that no solution is shorter, so this one may begin there.
    pub lower_bound: u32,
    /// Use the plain search, in the puzzle's fixed move order, whatever the plan would pick.
    pub plain: bool,
    /// Use all threads, and report progress. The answer and the counts are the same either way.
    pub parallel: bool,
    /// Time the search and keep each iteration's counts, which the easiest searches would notice.
    /// Without it, a short cut that searches nothing need not count nodes either.
    pub detailed: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn new(budget: Budget<'a>) -> Self {
        Self {
            aim: Aim::First,
            budget,
            lower_bound: 0,
            plain: false,
            parallel: true,
            detailed: true,
        }
    }
}
