//! Lists solutions beyond the shortest, shortest first.
//!
//! For each length in turn, a depth-first search follows only those moves after which a goal is
//! still within reach. It asks the exact search about that, so it is as fast as the puzzle's own
//! engine, and needs nothing more of it.

use std::mem;
use std::ops::ControlFlow;

use patdb_generator::Error as TableError;
use patdb_generator::internal::Instant;

use super::orders::Orders;
use super::{Share, Solved, Solver};
use crate::error::{Error, Result};
use crate::model::Puzzle;
use crate::search::{Answer, Limit, Move, Request, Status};

/// Which solutions to list.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// So many, with commuting moves in one order.
    Shortest(usize),
    /// All that have at most so many moves more than the shortest, in each order.
    Within(u32),
}

/// Why a listing ends before its search does.
enum Stop {
    Enough,
    Limit(Limit),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl<P: Puzzle> Solver<P> {
    /// Lists solutions, and tells `on_found` each as soon as its place is known. Those that were
    /// found before a limit are kept.
    pub(crate) fn next_best(
        &self,
        start: &P::State,
        (request, share): (&Request<'_>, Share),
        wanted: Wanted,
        on_found: &dyn Fn(&[Move]),
    ) -> Result<Solved<'_, P::State>> {
        let mut solved = self.find_then_prove(start, request, share)?;
        let Status::Solved(shortest) = solved.answer.status.clone() else { return Ok(solved) };
        let (orders, request) = (Orders::new(self.puzzle(), start), &share.of(*request));
        let (total, found, clock) = (&mut solved.answer, Vec::new(), Instant::now());
        let mut listing = Listing {
            solver: self,
            start,
            request,
            wanted,
            on_found,
            orders,
            total,
            found,
            told: 0,
            clock,
            is_cut: true,
        };
        let stop = listing.run(&shortest).err();
        listing.tell();
        let Listing { found, .. } = listing;
        let first = found.first().cloned().unwrap_or(shortest);
        solved.end = Some(self.replay(start, &first)?);
        solved.answer.status = match stop {
            None | Some(Stop::Enough) => Status::Solved(first.clone()),
            Some(Stop::Limit(limit)) => Status::Limit(limit),
            Some(Stop::Error(Error::Table(TableError::Cancelled))) => {
                solved.is_interrupted = true;
                Status::Limit(Limit::Time)
            }
            Some(Stop::Error(error)) => return Err(error),
        };
        (solved.answer.solutions, solved.answer.best) = (found, Some(first));
        Ok(solved)
    }
}

struct Listing<'a, P: Puzzle> {
    solver: &'a Solver<P>,
    start: &'a P::State,
    request: &'a Request<'a>,
    wanted: Wanted,
    on_found: &'a dyn Fn(&[Move]),
    orders: Orders<'a, P>,
    /// The work so far. Its time runs up to the `clock`, and leaves out the building of tables.
    total: &'a mut Answer,
    clock: Instant,
    found: Vec<Vec<Move>>,
    /// How many of them `on_found` has had.
    told: usize,
    /// Whether the search at the last length left out any way that a longer one could take.
    is_cut: bool,
}

impl<P: Puzzle> Listing<'_, P> {
    fn run(&mut self, shortest: &[Move]) -> Result<(), Stop> {
        if shortest.is_empty() {
            return self.add(shortest);
        }
        let (least, budget) = (shortest.len() as u32, self.request.budget);
        let most = match self.wanted {
            Wanted::Shortest(_) => budget.max_depth(),
            Wanted::Within(slack) => budget.max_depth().min(least.saturating_add(slack)),
        };
        let _task = self.request.parallel.then(|| budget.monitor.task("listing solutions"));
        for length in least..=most {
            if !mem::take(&mut self.is_cut) {
                break;
            } else if length > budget.longest() {
                return Err(Stop::Limit(Limit::Depth));
            }
            self.extend(None, self.start, &mut Vec::new(), length, shortest)?;
            self.tell();
        }
        Ok(())
    }

    /// Adds the solutions that begin with `path` and have `left` moves more. It leads from the state
    /// `before` its last move to `state`, and `known` is one way on from there, perhaps too short.
    fn extend(
        &mut self,
        before: Option<&P::State>,
        state: &P::State,
        path: &mut Vec<Move>,
        left: u32,
        known: &[Move],
    ) -> Result<(), Stop> {
        let puzzle = self.solver.puzzle();
        for next in 0..puzzle.move_count() {
            let Some(child) = puzzle.apply(state, next) else { continue };
            if before
                .zip(path.last())
                .is_some_and(|(it, &last)| !self.orders.may_adjoin(it, [last, next]))
            {
                continue;
            }
            path.push(next);
            if puzzle.is_goal(&child) {
                if left == 1 {
                    self.add(path)?;
                }
            } else if known.first() == Some(&next) {
                self.extend(Some(state), &child, path, left - 1, &known[1..])?;
            } else if let Some(way) = self.way_within(&child, left - 1)? {
                self.extend(Some(state), &child, path, left - 1, &way)?;
            }
            path.pop();
        }
        Ok(())
    }

    /// A solution of at most so many moves, for a state that is no goal.
    fn way_within(&mut self, state: &P::State, most: u32) -> Result<Option<Vec<Move>>, Stop> {
        self.total.time += self.clock.elapsed();
        let mut budget = self.request.budget.after(self.total);
        budget.monitor.check().map_err(Error::from)?;
        if budget.limits.max_nodes == Some(0) {
            return Err(Stop::Limit(Limit::Nodes));
        } else if budget.limits.timeout.is_some_and(|time| time.is_zero()) {
            return Err(Stop::Limit(Limit::Time));
        }
        budget.limits.max_depth = Some(most);
        let Solver { escalation, store, .. } = self.solver;
        let request = Request { budget, detailed: true, ..*self.request };
        let answer = match most {
            0 => Answer::new(Status::Limit(Limit::Depth)),
            _ => escalation.search(state, &request, store)?.0,
        };
        self.total.nodes += answer.nodes;
        (self.total.time, self.clock) = (self.total.time + answer.time, Instant::now());
        match answer.status {
            Status::Solved(way) => return Ok(Some(way)),
            Status::Limit(Limit::Depth) => self.is_cut = true,
            Status::Limit(limit) => return Err(Stop::Limit(limit)),
            Status::Unsolvable(_) | Status::Unproved(_) => {}
        }
        Ok(None)
    }

    fn add(&mut self, solution: &[Move]) -> Result<(), Stop> {
        let (start, found) = (self.start, &mut self.found);
        if !self.orders.is_least(start, solution) || self.orders.is_wasteful(start, solution) {
            return Ok(());
        }
        let Wanted::Shortest(count) = self.wanted else {
            let mut keep = |order: &[Move]| {
                if found.len() == Limit::MAX_SOLUTIONS {
                    return ControlFlow::Break(());
                }
                found.push(order.to_vec());
                ControlFlow::Continue(())
            };
            let listed = self.orders.for_each(start, (solution, 0), &mut keep);
            return listed.continue_value().ok_or(Stop::Limit(Limit::Solutions));
        };
        found.push(solution.to_vec());
        self.tell();
        match self.found.len() {
            listed if listed == count => Err(Stop::Enough),
            Limit::MAX_SOLUTIONS => Err(Stop::Limit(Limit::Solutions)),
            _ => Ok(()),
        }
    }

    /// Sorts the solutions that are new, which all have one length, and hands them on.
    fn tell(&mut self) {
        let new = &mut self.found[self.told..];
        new.sort_by_cached_key(|moves| self.solver.puzzle().format_moves(moves));
        for moves in new {
            (self.on_found)(moves);
        }
        self.told = self.found.len();
    }
}
