//! The searches that store the states they meet, and so need memory where IDA* needs time.
//!
//! They try every move, since the set of `visited` states does the work of move pruning, and the two
//! together could lose a shortest solution. That set holds each state's depth and no parent. The
//! solution is found afterward, by a `trace` back through the depths, so every move must have an
//! inverse.

mod astar;
mod breadth_first;
mod trace;
mod visited;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;

pub(super) use astar::astar;
pub(crate) use breadth_first::{bidirectional, breadth_first};
use patdb_generator::Size;
use patdb_generator::internal::Instant;

use super::walk::{Progress, Shared, Stop, Walk};
use super::{Aim, Answer, Budget, Limit, Move, Request, Status, Tree};
use crate::error::Result;

/// Asking the system how much memory there is takes longer than a search that needs only this much.
const TRIFLING_MEMORY: Size = Size::mib(1);

/// What a search has spent, and may still spend.
struct Account<'a> {
    /// Its `bound` is the least length that a solution can have.
    walk: Walk<'a>,
    budget: Budget<'a>,
    states: u64,
    bytes: u64,
    /// The most bytes, once that has been asked.
    memory: Option<Size>,
}

impl Account<'_> {
    /// Allocates room for so many items, or ends the search at the memory limit.
    fn allocate<T>(&mut self, count: usize) -> ControlFlow<(), Vec<T>> {
        self.charge(count * size_of::<T>())?;
        let mut items = Vec::new();
        match items.try_reserve_exact(count) {
            Ok(()) => ControlFlow::Continue(items),
            Err(_) => self.walk.meet(Limit::Memory),
        }
    }

    fn charge(&mut self, bytes: usize) -> ControlFlow<()> {
        self.bytes += bytes as u64;
        let budget = &self.budget;
        let fits = Size(self.bytes)
            <= TRIFLING_MEMORY.min(budget.memory.unwrap_or(TRIFLING_MEMORY))
            || Size(self.bytes) <= *self.memory.get_or_insert_with(|| budget.state_memory());
        if fits { ControlFlow::Continue(()) } else { self.walk.meet(Limit::Memory) }
    }

    fn refund(&mut self, bytes: usize) {
        self.bytes -= bytes as u64;
    }

    /// Lets the search finish whatever memory that takes. It has found a solution, and has only to
    /// spell it.
    fn lift_memory_limit(&mut self) {
        self.memory = Some(Size(u64::MAX));
    }
}

/// Runs a search under the request's limits. One that ends with neither a solution nor a limit has
/// met every state that it can reach.
fn run(
    request: &Request<'_>,
    search: &mut dyn FnMut(&mut Account<'_>) -> ControlFlow<()>,
) -> Result<Answer> {
    let (started, budget) = (Instant::now(), request.budget);
    let deadline = budget.limits.timeout.and_then(|timeout| started.checked_add(timeout));
    let _task = request.parallel.then(|| budget.monitor.task("searching"));
    let progress = request.parallel.then(Progress::new);
    let shared = Shared { request, deadline, last_needed: AtomicUsize::new(0), progress };
    let mut walk = Walk::new(&shared, 0, 0, budget.limits.max_nodes.unwrap_or(u64::MAX));
    walk.report.nodes.generated = 1;
    let mut account = Account { walk, budget, states: 0, bytes: 0, memory: None };
    let _ = search(&mut account);
    budget.monitor.check()?;
    let Account { walk, states, .. } = account;
    let (lower_bound, report, mut solutions) = (walk.bound, walk.finish(), Vec::new());
    let status = match (report.stop, report.first) {
        (Some(Stop::Limit(limit)), _) => Status::Limit(limit),
        (_, Some(moves)) => {
            if request.aim == Aim::All {
                solutions = [vec![moves.clone()], report.others].concat();
            }
            Status::Solved(moves)
        }
        _ => Status::no_way(),
    };
    let (nodes, time, stored) = (report.nodes, started.elapsed(), states.max(1));
    Ok(Answer { solutions, lower_bound, nodes, time, stored, ..Answer::new(status) })
}

/// Every legal move, with the node that it leads to.
#[inline(always)]
fn neighbours<T: Tree>(tree: &T, node: &T::Node) -> impl Iterator<Item = (Move, T::Node)> {
    (0..tree.move_count()).filter_map(move |next| Some((next, tree.child(node, next)?)))
}
