//! What a search is asked to do.

use std::time::Duration;

use patdb_generator::Monitor;

/// When to give up on one instance. Building tables does not count against these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest solution to look for.
    pub max_depth: Option<u32>,
    /// The most nodes to generate. The last expansion may pass it.
    pub max_nodes: Option<u64>,
    /// The longest time to search.
    pub timeout: Option<Duration>,
}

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
    pub limits: Limits,
    /// Use the plain search, in the puzzle's fixed move order, whatever the plan would pick.
    pub plain: bool,
    /// Use all threads, and report progress. The answer and the counts are the same either way.
    pub parallel: bool,
    /// Time the search and keep each iteration's counts, which the easiest searches would notice.
    pub detailed: bool,
    pub monitor: &'a Monitor,
}

impl<'a> Request<'a> {
    pub(crate) fn new(limits: Limits, monitor: &'a Monitor) -> Self {
        Self { aim: Aim::First, limits, plain: false, parallel: true, detailed: true, monitor }
    }
}
