//! Breadth-first search with no heuristic: the reference for short solutions.
//!
//! A node is only its parent and its move. States are remade on the way through a level, where
//! neighbours share most of their path.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;

use patdb_generator::internal::Instant;

use super::walk::{Progress, Shared, Stop, Walk};
use super::{Aim, Answer, Limit, MAX_DEPTH, Move, Request, Status, Tree};
use crate::error::Result;

/// A `u32` for the parent and a [`Move`].
const NODE_BYTES: u64 = 6;

#[derive(Default)]
struct Level {
    parents: Vec<u32>,
    moves: Vec<Move>,
}

/// Finds the shortest solution that is first in the order of moves, keeping its nodes within the
/// budget's memory. The tree's estimates are not used.
pub(crate) fn breadth_first(tree: &impl Tree, request: &Request<'_>) -> Result<Answer> {
    let (started, limits) = (Instant::now(), request.budget.limits);
    let deadline = limits.timeout.and_then(|timeout| started.checked_add(timeout));
    let _task = request.parallel.then(|| request.budget.monitor.task("searching"));
    let progress = request.parallel.then(Progress::new);
    let shared = Shared { request, deadline, last_needed: AtomicUsize::new(0), progress };
    let mut walk = Walk::new(&shared, 0, 0, limits.max_nodes.unwrap_or(u64::MAX));
    walk.report.nodes.generated = 1;
    let mut search =
        Search { tree, levels: Vec::new(), room: request.budget.state_memory().0 / NODE_BYTES };
    let ending = search.run(request.budget.max_depth().min(MAX_DEPTH), &mut walk);
    request.budget.monitor.check()?;
    let (lower_bound, report) = (walk.bound, walk.finish());
    let mut solutions = Vec::new();
    let status = match (report.stop, report.first) {
        (Some(Stop::Limit(limit)), _) => Status::Limit(limit),
        (_, Some(moves)) => {
            if request.aim == Aim::All {
                solutions = [vec![moves.clone()], report.others].concat();
            }
            Status::Solved(moves)
        }
        _ => ending.map_or_else(Status::no_way, Status::Limit),
    };
    let (nodes, time) = (report.nodes, started.elapsed());
    Ok(Answer { solutions, lower_bound, nodes, time, ..Answer::new(status) })
}

struct Search<'a, T> {
    tree: &'a T,
    /// The nodes at depth 1, 2, …
    levels: Vec<Level>,
    /// How many more nodes may be kept.
    room: u64,
}

impl<T: Tree> Search<'_, T> {
    /// Returns the limit that it met, unless the walk's report tells how it ended.
    fn run(&mut self, max_depth: u32, walk: &mut Walk<'_>) -> Option<Limit> {
        if self.tree.is_goal(&self.tree.root()) {
            let _ = walk.solved(Vec::new());
            return None;
        }
        loop {
            walk.bound += 1;
            if walk.bound > max_depth {
                return Some(Limit::Depth);
            }
            // A level is tested before it is kept, so the last and largest takes no memory.
            let before = walk.report.nodes;
            let tested = self.each_child(walk, true, |_, next, child, walk| {
                if self.tree.is_goal(child) {
                    walk.solved([&walk.path[..], &[next]].concat())?;
                }
                ControlFlow::Continue(())
            });
            let width = walk.report.nodes.generated - before.generated;
            if tested.is_break() || walk.report.first.is_some() || width == 0 {
                return None;
            }
            if walk.bound < max_depth && self.keep_level(width, walk).is_none() {
                walk.bound += 1;
                return Some(Limit::Memory);
            }
        }
    }

    fn keep_level(&mut self, width: u64, walk: &mut Walk<'_>) -> Option<()> {
        self.room = self.room.checked_sub(width)?;
        let width = u32::try_from(width).ok()? as usize;
        let mut level = Level::default();
        level.parents.try_reserve_exact(width).ok()?;
        level.moves.try_reserve_exact(width).ok()?;
        let kept = self.each_child(walk, false, |parent, next, _, _| {
            level.parents.push(parent);
            level.moves.push(next);
            ControlFlow::Continue(())
        });
        self.levels.push(level);
        kept.continue_value()
    }

    /// Visits the children of the deepest level in order, with `walk.path` leading to the parent.
    fn each_child(
        &self,
        walk: &mut Walk<'_>,
        is_counted: bool,
        mut visit: impl FnMut(u32, Move, &T::Node, &mut Walk<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let depth = self.levels.len();
        let mut places = vec![u32::MAX; depth];
        let mut line = vec![self.tree.root(); depth + 1];
        walk.path = vec![0; depth];
        for parent in 0..self.levels.last().map_or(1, |level| level.moves.len()) as u32 {
            let (mut shared, mut place) = (depth, parent);
            while shared > 0 && places[shared - 1] != place {
                shared -= 1;
                places[shared] = place;
                walk.path[shared] = self.levels[shared].moves[place as usize];
                place = self.levels[shared].parents[place as usize];
            }
            for above in shared..depth {
                let child = self.tree.child(&line[above], walk.path[above]);
                line[above + 1] = child.expect("a move that was legal once");
            }
            if is_counted || parent % 1024 != 0 {
                walk.proceed()?;
            } else {
                walk.check()?;
            }
            walk.report.nodes.expanded += u64::from(is_counted);
            for next in self.tree.moves(&line[depth]) {
                if let Some(child) = self.tree.child(&line[depth], next) {
                    walk.report.nodes.generated += u64::from(is_counted);
                    visit(parent, next, &child, walk)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
