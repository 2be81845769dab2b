//! What a search is asked to do.

use std::time::Duration;

use patdb_generator::internal::Instant;

use super::{Budget, Weight};
use crate::error::Result;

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

/// How a [`Tree`](super::Tree) is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// IDA*.
    Deepening,
    /// A*. Every move must have an inverse.
    BestFirst,
    /// No search, but an estimate of the nodes that IDA* would generate in one whole iteration.
    Sampling { bound: u32 },
}

/// What runs between two iterations, to find a solution that the search then need only prove.
pub(crate) trait Interlude: Sync {
    /// No solution is shorter than `bound`, and showing that took `nodes` since the last call.
    /// Returns whether a shortest solution is now known.
    fn is_proved(&self, bound: u32, nodes: u64, time_left: Option<Duration>) -> Result<bool>;

    /// Some thread has generated so many more nodes, in an iteration that may last for hours.
    /// These counts depend on the threads, so nothing in an answer may depend on them.
    fn meanwhile(&self, nodes: u64, deadline: Option<Instant>);
}

#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools, reason = "they are independent flags")]
pub(crate) struct Request<'a> {
    pub aim: Aim,
    pub budget: Budget<'a>,
    /// An earlier search has shown that no solution is shorter, so this one may begin there.
    pub lower_bound: u32,
    /// Use the plain search, in the puzzle's fixed move order, whatever the plan would pick.
    pub plain: bool,
    /// Any other than deepening needs `plain`, and so does a `weight`.
    pub strategy: Strategy,
    pub weight: Option<Weight>,
    /// Of the shortest solutions, only the first in the order of moves will do.
    pub has_tie_rule: bool,
    /// Let the plain search pass bounds between parents and children. Every move must have an inverse.
    pub pathmax: bool,
    /// Use all threads, and report progress. The answer and the counts are the same either way.
    pub parallel: bool,
    /// Time the search and keep each iteration's counts, which the easiest searches would notice.
    /// Without it, a short cut that searches nothing need not count nodes either.
    pub detailed: bool,
    /// The search will soon meet its node limit, so set-up for a long one would not pay.
    pub is_brief: bool,
    /// A node may take a millisecond or more, so the clock is read at each.
    pub is_slow: bool,
    /// Once this has a shortest solution, the search ends as if at its depth limit.
    pub interlude: Option<&'a dyn Interlude>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(budget: Budget<'a>) -> Self {
        Self {
            aim: Aim::First,
            budget,
            lower_bound: 0,
            plain: false,
            strategy: Strategy::Deepening,
            weight: None,
            has_tie_rule: false,
            pathmax: false,
            parallel: true,
            detailed: true,
            is_brief: false,
            is_slow: false,
            interlude: None,
        }
    }

    /// The least length that a solution can have, once every node of a lower cost has failed.
    #[inline]
    pub(super) fn shortest_at(&self, cost: u32) -> u32 {
        self.weight.map_or(cost, |weight| weight.undo(cost).min(self.budget.longest() + 1))
    }

    /// Whether to stop short of an iteration. The arguments are the [`Interlude`]'s.
    #[inline]
    pub(crate) fn stops_before(
        &self,
        bound: u32,
        nodes: u64,
        time_left: Option<Duration>,
    ) -> Result<bool> {
        if bound > self.budget.longest() {
            return Ok(true);
        }
        self.interlude.map_or(Ok(false), |it| it.is_proved(bound, nodes, time_left))
    }
}
