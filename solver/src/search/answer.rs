//! What a search finds.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use super::Move;

/// The result of solving one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// How the search ended.
    pub status: Status,
    /// Every shortest solution, sorted, if all were asked for.
    pub solutions: Vec<Vec<Move>>,
    /// No solution is shorter than this.
    pub lower_bound: u32,
    /// The work done. It does not depend on the number of threads, unless time ran out.
    pub nodes: Nodes,
    /// The work done at each bound.
    pub iterations: Vec<Iteration>,
    /// The time spent searching, without that for tables.
    pub time: Duration,
    /// The shortest solution that was known when a limit was met.
    pub(crate) best: Option<Vec<Move>>,
    /// The most states that were kept at once.
    pub(crate) stored: u64,
}

impl Answer {
    /// An answer that took no work.
    pub(crate) fn new(status: Status) -> Self {
        Self {
            status,
            solutions: Vec::new(),
            lower_bound: 0,
            nodes: Nodes::default(),
            iterations: Vec::new(),
            time: Duration::ZERO,
            best: None,
            stored: 0,
        }
    }

    /// The outcome of a `later` search of the same instance, with the work of both.
    pub(crate) fn followed_by(mut self, mut later: Self) -> Self {
        self.iterations.append(&mut later.iterations);
        later.nodes += self.nodes;
        let (lower_bound, time) = (later.lower_bound.max(self.lower_bound), later.time + self.time);
        let stored = later.stored.max(self.stored);
        Self { lower_bound, iterations: self.iterations, time, stored, ..later }
    }

    /// A shortest solution, if one was found.
    pub fn solution(&self) -> Option<&[Move]> {
        match &self.status {
            Status::Solved(moves) => Some(moves),
            _ => None,
        }
    }

    /// The solution that the search ended with, proved shortest or not.
    pub(crate) fn found(&self) -> Option<&[Move]> {
        self.best().filter(|_| !matches!(self.status, Status::Limit(_)))
    }

    /// The shortest solution known, whatever the status.
    pub fn best(&self) -> Option<&[Move]> {
        match &self.status {
            Status::Solved(moves) | Status::Unproved(moves) => Some(moves),
            _ => self.best.as_deref(),
        }
    }
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// With this shortest solution.
    Solved(Vec<Move>),
    /// There is no solution, for this reason.
    Unsolvable(String),
    /// A limit was met first.
    Limit(Limit),
    /// With this solution, which may not be shortest. Of a solver's methods, only
    /// [`Solver::solve_fast`](crate::Solver::solve_fast) ends so.
    Unproved(Vec<Move>),
}

impl Status {
    /// The status of a search that has shown that it can never reach a goal.
    pub(crate) fn no_way() -> Self {
        Self::Unsolvable("no sequence of moves leads to the goal".to_owned())
    }
}

/// The limit that stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::max_depth`](crate::Limits::max_depth).
    Depth,
    /// [`Limits::max_nodes`](crate::Limits::max_nodes).
    Nodes,
    /// [`Limits::timeout`](crate::Limits::timeout).
    Time,
    /// The memory for the states that a search stores.
    Memory,
    /// There are more shortest solutions than the million that can be listed.
    Solutions,
}

impl Limit {
    pub(crate) const MAX_SOLUTIONS: usize = 1_000_000;
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Depth => "the depth limit",
            Self::Nodes => "the node limit",
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::Solutions => "the limit of a million solutions",
        })
    }
}

/// Node counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nodes {
    /// The start, once, and every child that was made and looked at.
    pub generated: u64,
    /// The nodes within the bound whose children were generated.
    pub expanded: u64,
}

impl AddAssign for Nodes {
    fn add_assign(&mut self, other: Self) {
        self.generated += other.generated;
        self.expanded += other.expanded;
    }
}

/// One depth-first pass of IDA*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// The longest solution that it could find.
    pub bound: u32,
    /// Its work.
    pub nodes: Nodes,
    /// Whether it ran to its end, and was not stopped by a solution or a limit.
    pub is_complete: bool,
}
