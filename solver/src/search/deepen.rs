//! The one deepening loop, and how threads share an iteration.
//!
//! An iteration is an ordered list of prefixes. The earliest with a solution wins, and the counts
//! cover the prefixes up to it, so neither depends on the number of threads.

use std::mem;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use patdb_generator::internal::{Instant, lock};

use super::walk::{Prefix, Progress, Report, Shared, Stop, Walk, Walker};
use super::{Aim, Answer, Iteration, Limit, NO_WAY, Nodes, Request, Status};
use crate::error::Result;

/// An iteration is split once the one before it has generated this many nodes.
const SPLIT_ABOVE: u64 = 20_000;

#[inline]
pub(super) fn deepen<W: Walker>(walker: &W, request: &Request<'_>) -> Result<Answer> {
    let limits = request.budget.limits;
    let started = (request.detailed || limits.timeout.is_some()).then(Instant::now);
    let deadline = limits.timeout.and_then(|timeout| started?.checked_add(timeout));
    let last_needed = AtomicUsize::new(usize::MAX);
    let mut shared = Shared { request, deadline, last_needed, progress: None };
    let (mut last, mut scratch, mut task) = (Nodes::default(), W::Scratch::default(), None);
    let mut answer = Answer::new(Status::Limit(Limit::Depth));
    answer.nodes.generated = 1;
    let mut bound = match request.aim {
        Aim::Iteration(bound) => bound,
        _ => walker.first_bound(),
    };
    answer.status = loop {
        if bound == NO_WAY {
            break Status::no_way();
        }
        answer.lower_bound = request.shortest_at(bound);
        let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if request.stops_before(answer.lower_bound, last.generated, time_left)? {
            break Status::Limit(Limit::Depth);
        }
        let max_nodes = limits.max_nodes.unwrap_or(u64::MAX).saturating_sub(answer.nodes.generated);
        let mut report = if last.generated < SPLIT_ABOVE {
            let mut walk = Walk::new(&shared, bound, 0, max_nodes);
            walker.walk(&walker.root(bound), &mut scratch, &mut walk);
            walk.finish()
        } else {
            if request.parallel && task.is_none() {
                task = Some(request.budget.monitor.task("searching"));
                shared.progress = Some(Progress::new());
            }
            Split { walker, shared: &shared, bound, max_nodes }.run(last, &mut scratch)
        };
        request.budget.monitor.check()?;
        last = report.nodes;
        answer.nodes += report.nodes;
        if request.detailed {
            let (nodes, is_complete) = (report.nodes, report.stop.is_none());
            answer.iterations.push(Iteration { bound, nodes, is_complete });
        }
        match (report.stop, report.first) {
            (Some(Stop::Limit(limit)), _) => break Status::Limit(limit),
            (_, Some(moves)) => {
                if request.aim == Aim::All {
                    answer.solutions = mem::take(&mut report.others);
                    answer.solutions.insert(0, moves.clone());
                }
                break Status::Solved(moves);
            }
            _ if matches!(request.aim, Aim::Iteration(_)) => break Status::Limit(Limit::Depth),
            // The start has no legal move.
            _ if report.nodes.generated == 0 && report.nodes.expanded > 0 => bound = NO_WAY,
            _ => bound = report.next_bound,
        }
    };
    // The path to the deepest node is all that it keeps.
    answer.stored = u64::from(answer.best().map_or(answer.lower_bound, |it| it.len() as u32)) + 1;
    if let Some(started) = started {
        answer.time = started.elapsed();
    }
    Ok(answer)
}

/// One iteration, searched prefix by prefix.
struct Split<'a, W> {
    walker: &'a W,
    shared: &'a Shared<'a>,
    bound: u32,
    /// The nodes that the iteration may generate.
    max_nodes: u64,
}

impl<W: Walker> Split<'_, W> {
    fn run(&self, last: Nodes, scratch: &mut W::Scratch) -> Report {
        let mut top = Walk::new(self.shared, self.bound, 0, u64::MAX);
        let prefixes = self.walker.split(last, &mut top);
        let mut total = top.finish();
        if total.stop.is_some() {
            return total;
        }
        let trail = mem::take(&mut total.nodes);
        let reports = self.share(&prefixes, scratch);
        for ((rank, mut report), prefix) in reports.into_iter().zip(prefixes) {
            total.nodes += prefix.lead;
            // The thread could not know just how much the prefixes before it would leave.
            let left = self.max_nodes.saturating_sub(total.nodes.generated);
            if report.nodes.generated >= left {
                report = self.walk(&prefix, rank, left, scratch);
            }
            total.absorb(report);
            if total.stop.is_some() {
                return total;
            }
        }
        total.nodes += trail;
        total
    }

    /// Walks the prefixes in order on all threads, until one ends the iteration. The reports are in
    /// order, and have no gap up to that one.
    fn share(
        &self,
        prefixes: &[Prefix<W::Node>],
        scratch: &mut W::Scratch,
    ) -> Vec<(usize, Report)> {
        let (next, spent) = (AtomicUsize::new(0), AtomicU64::new(0));
        let reports = Mutex::new(Vec::with_capacity(prefixes.len()));
        let work = |scratch: &mut W::Scratch| {
            let mut own = Vec::new();
            loop {
                // Read before a prefix is taken, it counts only earlier prefixes.
                let left = self.max_nodes.saturating_sub(spent.load(Relaxed));
                let rank = next.fetch_add(1, Relaxed);
                if rank >= prefixes.len() || rank > self.shared.last_needed.load(Relaxed) {
                    break;
                }
                let report = self.walk(&prefixes[rank], rank, left, scratch);
                spent.fetch_add(report.nodes.generated, Relaxed);
                if report.stop.is_some() {
                    self.shared.last_needed.fetch_min(rank, Relaxed);
                }
                own.push((rank, report));
            }
            lock(&reports).append(&mut own);
        };
        if self.shared.request.parallel {
            rayon::in_place_scope(|scope| {
                for _ in 1..rayon::current_num_threads() {
                    scope.spawn(|_| work(&mut W::Scratch::default()));
                }
                work(scratch);
            });
        } else {
            work(scratch);
        }
        let mut reports = reports.into_inner().unwrap_or_else(PoisonError::into_inner);
        reports.sort_unstable_by_key(|(rank, _)| *rank);
        reports
    }

    fn walk(
        &self,
        prefix: &Prefix<W::Node>,
        rank: usize,
        max_nodes: u64,
        scratch: &mut W::Scratch,
    ) -> Report {
        let mut walk = Walk::new(self.shared, self.bound, rank, max_nodes);
        walk.path.extend(&prefix.path);
        if walk.check().is_continue() {
            self.walker.walk(&prefix.node, scratch, &mut walk);
        }
        walk.finish()
    }
}
