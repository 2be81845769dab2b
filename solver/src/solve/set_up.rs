//! Holds a puzzle's one-off set-up to the time limit.
//!
//! Each instance gives some of its time to what is unfinished, and the next goes on from there.
//! Work that a search can do without gets only half, so that an easy instance is still answered.

use std::sync::{Arc, OnceLock};

use patdb_generator::Monitor;
use patdb_generator::internal::Instant;

use super::{Method, Options, Share, Solved, Solver};
use crate::error::Result;
use crate::heuristic::DEFAULT_MEMORY;
use crate::model::{Builtin, Puzzle, Searchable, SetUp};
use crate::search::{Budget, Limit, Request, Status};

/// A built-in puzzle's methods for its set-up, for a [`Solver`] that may hold any puzzle.
pub(super) struct Preparer<P: Puzzle> {
    pub set_up: fn(&P, SetUp, &Monitor) -> Result<()>,
    why_plainly_unsolvable: fn(&P, &P::State) -> Option<String>,
}

impl<P: Searchable> Preparer<P> {
    pub(super) fn if_needed() -> Option<Self> {
        let why_plainly_unsolvable = P::why_plainly_unsolvable;
        P::HAS_SET_UP.then_some(Self { set_up: P::set_up, why_plainly_unsolvable })
    }
}

impl<P: Puzzle> Preparer<P> {
    fn finishes(&self, puzzle: &P, work: SetUp, budget: Budget<'_>) -> Result<bool> {
        Ok(budget.in_time(|monitor| (self.set_up)(puzzle, work, monitor))?.is_some())
    }

    /// Why a state cannot be solved, as far as that can be told within the budget.
    pub(super) fn why_unsolvable(
        &self,
        puzzle: &P,
        state: &P::State,
        budget: Budget<'_>,
    ) -> Result<Option<String>> {
        Ok(if self.finishes(puzzle, SetUp::Invariants, budget)? {
            puzzle.why_unsolvable(state)
        } else {
            (self.why_plainly_unsolvable)(puzzle, state)
        })
    }

    /// The status of an instance that is not to be searched. The time taken comes off the budget.
    pub(super) fn screen(
        &self,
        puzzle: &P,
        state: &P::State,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Status>> {
        let (whole, started) = (*budget, Instant::now());
        let left = || whole.map_time(|time| time.saturating_sub(started.elapsed()));
        let can_search = self.finishes(puzzle, SetUp::Pruning, whole)?;
        let reason = self.why_unsolvable(puzzle, state, left().map_time(|time| time / 2))?;
        *budget = left();
        Ok(reason.map(Status::Unsolvable).or((!can_search).then_some(Status::Limit(Limit::Time))))
    }
}

/// The default solver, made only once the tables of `pdb` are chosen.
///
/// Until then, a solver without tables tries each instance. One that is too hard for it needs the
/// tables, and their choice is then finished as the first step of building them.
pub(crate) struct Deferred<P: Builtin> {
    puzzle: Arc<P>,
    method: Method,
    options: Options,
    solver: OnceLock<Solver<P>>,
}

impl<P: Builtin> Deferred<P> {
    pub(crate) fn new(puzzle: &Arc<P>, method: Method, options: Options) -> Self {
        Self { puzzle: Arc::clone(puzzle), method, options, solver: OnceLock::new() }
    }

    pub(crate) fn solver(&self) -> Option<&Solver<P>> {
        self.solver.get()
    }

    /// See [`Solver::answer`].
    pub(crate) fn answer<'a>(
        &'a self,
        meanwhile: &'a Solver<P>,
        state: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'a, P::State>> {
        if self.solver.get().is_none() {
            let choice = SetUp::Family(self.options.memory.unwrap_or(DEFAULT_MEMORY));
            let budget = request.budget.map_time(|time| time / 2);
            if budget.in_time(|monitor| self.puzzle.set_up(choice, monitor))?.is_none() {
                let solved = meanwhile.answer(state, &Request { budget, ..*request }, share)?;
                let is_cut =
                    matches!(solved.answer.status, Status::Limit(Limit::Time | Limit::Nodes));
                // With no node generated, time ran out on set-up that tables would need as well.
                if !is_cut || solved.is_interrupted || solved.answer.nodes.generated == 0 {
                    return Ok(solved);
                }
            }
            let solver = Solver::by_method(&self.puzzle, (self.method, None), &self.options)?;
            self.solver.get_or_init(|| solver);
        }
        self.solver.wait().answer(state, request, share)
    }
}
