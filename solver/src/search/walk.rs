//! One thread's depth-first walk below one prefix: its counts, its finds and when it must stop.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use patdb_generator::Monitor;
use patdb_generator::internal::Instant;

use super::{Aim, Limit, MAX_DEPTH, Move, NO_WAY, Nodes, Request};

/// A walk looks at the clock and at the other threads after this many nodes.
const CHECK_EVERY: u64 = 1 << 13;

/// Fewer nodes than this are not worth telling anyone of.
const FEWEST_REPORTED: u64 = 64;

/// A way of searching one iteration, whole or in parts.
pub(super) trait Walker: Sync {
    type Node: Sync;
    /// Buffers that a thread keeps from walk to walk.
    type Scratch: Default;

    /// The first bound, or [`NO_WAY`].
    fn first_bound(&self) -> u32;

    /// The start, as an iteration with this bound sees it.
    fn root(&self, bound: u32) -> Self::Node;

    /// Searches below `node`, to which `walk.path` leads.
    fn walk(&self, node: &Self::Node, scratch: &mut Self::Scratch, walk: &mut Walk<'_>);

    /// Cuts an iteration into prefixes, in the order in which they count. How it cuts may depend
    /// on what the `last` iteration cost, but never on the machine.
    fn split(&self, last: Nodes, walk: &mut Walk<'_>) -> Vec<Prefix<Self::Node>>;
}

/// The first few moves of part of an iteration.
pub(super) struct Prefix<N> {
    pub node: N,
    pub path: Vec<Move>,
    /// The work above the prefixes that comes between the one before and this.
    pub lead: Nodes,
}

/// Why a walk ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Solved,
    Limit(Limit),
    /// The search was cancelled, or an earlier prefix has ended it.
    Abandoned,
}

/// What all the walks of one search share.
pub(super) struct Shared<'a> {
    pub request: &'a Request<'a>,
    pub deadline: Option<Instant>,
    /// Prefixes after this one no longer count.
    pub last_needed: AtomicUsize,
    /// Present once the search is long enough to report on.
    pub progress: Option<Progress>,
}

impl Shared<'_> {
    #[inline]
    fn check_every(&self) -> u64 {
        if self.request.is_slow { 1 } else { CHECK_EVERY }
    }

    #[inline(never)]
    fn report(&self, nodes: u64, bound: u32) {
        if let Some(progress) = &self.progress {
            progress.add(nodes, bound, self.request.budget.monitor);
        }
        if let Some(interlude) = self.request.interlude {
            interlude.meanwhile(nodes, self.deadline);
        }
    }
}

/// Turns node counts into a line of progress, ten times a second.
pub(super) struct Progress {
    started: Instant,
    generated: AtomicU64,
    reported: Mutex<Instant>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self { started: now, generated: AtomicU64::new(0), reported: Mutex::new(now) }
    }

    fn add(&self, nodes: u64, bound: u32, monitor: &Monitor) {
        // Most prefixes end between two checks, so this runs for each: keep it off the clock.
        let before = self.generated.fetch_add(nodes, Relaxed);
        if before >> 18 != (before + nodes) >> 18
            && let Ok(mut reported) = self.reported.try_lock()
            && reported.elapsed() > Duration::from_millis(100)
        {
            *reported = Instant::now();
            let rate = (before + nodes) as f64 / self.started.elapsed().as_secs_f64() / 1e6;
            monitor.status(&format!("depth {bound}, {rate:.1} million nodes a second"));
        }
    }
}

/// What a walk, or a whole iteration, came to.
pub(super) struct Report {
    pub nodes: Nodes,
    /// The least cost above the bound that was met.
    pub next_bound: u32,
    pub stop: Option<Stop>,
    pub first: Option<Vec<Move>>,
    pub others: Vec<Vec<Move>>,
}

impl Report {
    /// Appends the report of the next part of the iteration.
    pub(super) fn absorb(&mut self, later: Self) {
        self.nodes += later.nodes;
        self.next_bound = self.next_bound.min(later.next_bound);
        self.stop = later.stop;
        for moves in later.first.into_iter().chain(later.others) {
            self.add_solution(moves);
        }
    }

    fn add_solution(&mut self, moves: Vec<Move>) {
        match self.first {
            None => self.first = Some(moves),
            Some(_) if self.others.len() + 1 < Limit::MAX_SOLUTIONS => self.others.push(moves),
            Some(_) => self.stop = Some(Stop::Limit(Limit::Solutions)),
        }
    }
}

pub(super) struct Walk<'a> {
    pub bound: u32,
    pub aim: Aim,
    pub path: Vec<Move>,
    pub report: Report,
    shared: &'a Shared<'a>,
    /// The prefix's place in the iteration.
    rank: usize,
    max_nodes: u64,
    next_check: u64,
    reported_nodes: u64,
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn new(shared: &'a Shared<'a>, bound: u32, rank: usize, max_nodes: u64) -> Self {
        let (nodes, others) = (Nodes::default(), Vec::new());
        Self {
            bound,
            aim: shared.request.aim,
            path: Vec::with_capacity(bound.min(MAX_DEPTH) as usize + 1),
            report: Report { nodes, next_bound: NO_WAY, stop: None, first: None, others },
            shared,
            rank,
            max_nodes,
            next_check: max_nodes.min(shared.check_every()),
            reported_nodes: 0,
        }
    }

    /// Called before every expansion.
    #[inline(always)]
    pub(super) fn proceed(&mut self) -> ControlFlow<()> {
        if self.report.nodes.generated < self.next_check {
            return ControlFlow::Continue(());
        }
        self.check()
    }

    /// Looks at the limits, the other threads and the monitor, and reports progress.
    #[cold]
    pub(super) fn check(&mut self) -> ControlFlow<()> {
        let (shared, generated) = (self.shared, self.report.nodes.generated);
        self.next_check = self.max_nodes.min(generated + shared.check_every());
        self.report_progress();
        self.report.stop = if generated >= self.max_nodes {
            Some(Stop::Limit(Limit::Nodes))
        } else if shared.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(Stop::Limit(Limit::Time))
        } else {
            let is_needed = self.rank <= shared.last_needed.load(Relaxed);
            (!is_needed || shared.request.budget.monitor.check().is_err())
                .then_some(Stop::Abandoned)
        };
        self.flow()
    }

    /// Records a solution.
    #[inline]
    pub(super) fn solved(&mut self, moves: Vec<Move>) -> ControlFlow<()> {
        self.report.add_solution(moves);
        if self.aim == Aim::First {
            self.report.stop = Some(Stop::Solved);
        }
        self.flow()
    }

    /// Ends the walk at a limit.
    pub(super) fn meet<T>(&mut self, limit: Limit) -> ControlFlow<(), T> {
        self.report.stop = Some(Stop::Limit(limit));
        ControlFlow::Break(())
    }

    /// Hands over the counts so far, and counts on from 0.
    pub(super) fn take_nodes(&mut self) -> Nodes {
        self.report_progress();
        self.reported_nodes = 0;
        std::mem::take(&mut self.report.nodes)
    }

    #[inline]
    pub(super) fn finish(mut self) -> Report {
        self.report_progress();
        self.report
    }

    #[inline]
    fn report_progress(&mut self) {
        let unreported = self.report.nodes.generated - self.reported_nodes;
        if unreported >= FEWEST_REPORTED {
            self.reported_nodes = self.report.nodes.generated;
            self.shared.report(unreported, self.bound);
        }
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.report.stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
