//! What an anytime search knows so far: its best solution, and how short one could be.
//!
//! Such a search goes in *rounds*, each wider or deeper than the last. The rounds are the same
//! whatever the node limit, which only cuts them off, so more nodes never give a longer solution.

use std::time::Duration;

use patdb_generator::internal::Instant;

use super::{Answer, Budget, Limit, MAX_DEPTH, Move, NO_WAY, Nodes, Status};

pub(crate) struct Incumbent<'a> {
    best: Option<Vec<Move>>,
    lower_bound: u32,
    /// The number of rounds that have run to their end.
    pub round: u32,
    pub nodes: Nodes,
    /// The nodes, each weighted by how many nodes of IDA* take as long.
    pub work: u64,
    /// The most states that a round has kept at once.
    pub stored: u64,
    /// A round that passes this much work is cut off.
    pub most_work: u64,
    /// The time spent in rounds, and so without that for tables.
    pub time: Duration,
    /// The limits on `nodes` and `time`. A solution within its depth is good enough.
    pub budget: Budget<'a>,
    /// Whether to use all threads. Unless time runs out, the result is the same either way.
    pub parallel: bool,
    /// When the time is up, during a round.
    deadline: Option<Instant>,
}

impl<'a> Incumbent<'a> {
    pub(crate) fn new(budget: Budget<'a>, parallel: bool) -> Self {
        Self {
            best: None,
            lower_bound: 0,
            round: 0,
            nodes: Nodes::default(),
            work: 0,
            stored: 0,
            most_work: u64::MAX,
            time: Duration::ZERO,
            budget,
            parallel: parallel && rayon::current_num_threads() > 1,
            deadline: None,
        }
    }

    pub(crate) fn best(&self) -> Option<&[Move]> {
        self.best.as_deref()
    }

    /// The length of the best solution, or [`NO_WAY`] while there is none.
    pub(crate) fn upper_bound(&self) -> u32 {
        self.best.as_ref().map_or(NO_WAY, |moves| moves.len() as u32)
    }

    pub(crate) fn lower_bound(&self) -> u32 {
        self.lower_bound.min(self.upper_bound())
    }

    /// Keeps a solution if it is the shortest yet.
    pub(crate) fn offer(&mut self, moves: Vec<Move>) {
        if (moves.len() as u32) < self.upper_bound() {
            self.best = Some(moves);
        }
    }

    /// Records that no solution is shorter than `length`, unless it is the best one.
    pub(crate) fn rule_out_below(&mut self, length: u32) {
        self.lower_bound = self.lower_bound.max(length);
    }

    /// Counts nodes that each take as long as `cost` nodes of IDA*.
    pub(crate) fn count(&mut self, nodes: Nodes, cost: u64) {
        self.nodes += nodes;
        self.work += nodes.generated * cost;
    }

    /// Takes over what an exact search has found out.
    pub(crate) fn absorb(&mut self, answer: &Answer) {
        self.count(answer.nodes, 1);
        self.stored = self.stored.max(answer.stored);
        self.rule_out_below(answer.lower_bound);
        if let Some(moves) = answer.best() {
            self.offer(moves.to_vec());
        }
    }

    /// Runs part of a round on the clock.
    pub(crate) fn timed<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        self.deadline = self.time_left().and_then(|left| started.checked_add(left));
        let result = part(self);
        (self.deadline, self.time) = (None, self.time + started.elapsed());
        result
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        match self.deadline {
            Some(deadline) => Some(deadline.saturating_duration_since(Instant::now())),
            None => self.budget.limits.timeout.map(|timeout| timeout.saturating_sub(self.time)),
        }
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.budget.limits.max_nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes.generated)
    }

    /// Whether the time is up or the work is cancelled, which any thread may ask.
    pub(crate) fn is_late(&self) -> bool {
        self.time_left() == Some(Duration::ZERO) || self.budget.monitor.check().is_err()
    }

    /// Whether the bounds have met.
    pub(crate) fn is_proved(&self) -> bool {
        self.best.is_some() && self.upper_bound() <= self.lower_bound
    }

    /// A solution of at most this length ends the search.
    pub(crate) fn good_enough(&self) -> u32 {
        self.budget.limits.max_depth.unwrap_or(0).max(self.lower_bound).min(NO_WAY - 1)
    }

    /// Whether every solution is longer than the limit, or than any that could still be found.
    fn is_too_deep(&self) -> bool {
        let findable = self.best.as_ref().map_or(MAX_DEPTH, |_| NO_WAY);
        self.lower_bound() > self.budget.max_depth().min(findable)
    }

    /// Whether to stop, in a round or between two.
    pub(crate) fn is_over(&self) -> bool {
        self.upper_bound() <= self.good_enough()
            || self.is_too_deep()
            || self.nodes_left() == 0
            || self.work > self.most_work
            || self.is_late()
    }

    /// The answer of a search that stops here.
    pub(crate) fn answer(&self) -> Answer {
        let (lower_bound, max_depth) = (self.lower_bound(), self.budget.max_depth());
        let limit = match () {
            () if self.is_too_deep() => Limit::Depth,
            () if self.is_late() => Limit::Time,
            () => Limit::Nodes,
        };
        let (status, best) = match (self.is_proved(), self.best.clone()) {
            (true, Some(moves)) if lower_bound <= max_depth => (Status::Solved(moves), None),
            (_, Some(moves)) if moves.len() as u32 <= max_depth => (Status::Unproved(moves), None),
            (_, best) => (Status::Limit(limit), best),
        };
        // A round that keeps no states still has its path.
        let stored = self.stored.max(self.best().map_or(1, |moves| moves.len() as u64 + 1));
        let Self { nodes, time, .. } = *self;
        Answer { lower_bound, nodes, time, best, stored, ..Answer::new(status) }
    }
}
