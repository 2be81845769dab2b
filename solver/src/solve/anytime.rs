//! Short solutions at once: rounds of the puzzle's own finder, or else of a beam.
//!
//! Under `--method fast` the rounds lead, and IDA* gets a small share of the work to raise the lower
//! bound. As the `companion` of a proof, it is the other way round.

use std::ops::ControlFlow;

use patdb_generator::{Error as TableError, Event, Size};

use super::finders::Chosen;
use super::{Share, Solved, Solver};
use crate::error::{Error, Result};
use crate::input::counted;
use crate::model::{Puzzle, Searcher};
use crate::search::{Answer, Budget, Incumbent, Limits, Request, Status};

/// With no limit, no round begins after this much [work](Incumbent::work): some tens of
/// milliseconds.
pub(super) const FIXED_WORK: u64 = 1 << 20;
/// While there is no solution at all, it goes on up to this much.
const UTMOST_WORK: u64 = 1 << 24;
/// Before each beam, IDA* gets at least so many nodes.
const FEWEST_PROOF_NODES: u64 = 2_000;
/// It gets as much as all the work so far until there is a solution, and then that divided by this.
const BEAM_DIVISOR: u64 = 16;
/// A share of fewer nodes is [brief](Request::is_brief).
const BRIEF_PROOF: u64 = 1_000_000;

/// The bounds and the solution that sets the upper one, as a phrase.
pub(crate) fn describe_bounds(lower_bound: u32, length: usize, moves: &str) -> String {
    let (from, most) = (lower_bound as usize, counted(length, "move"));
    let needs = if from < length { format!("{from} to {most}") } else { most };
    format!("the shortest needs {needs}; here is one of {length}: {moves}")
}

impl<P: Puzzle> Solver<P> {
    /// `--method fast`.
    pub(crate) fn find(
        &self,
        state: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        if self.is_exact || self.puzzle().is_goal(state) {
            let mut solved = self.find_then_prove(state, request, share)?;
            let fits = |moves: &mut Vec<_>| moves.len() as u32 <= request.budget.max_depth();
            if let Some(moves) = solved.answer.best.take_if(fits) {
                solved.answer.status = Status::Unproved(moves);
            }
            return Ok(solved);
        }
        self.checked(state, request, |request| {
            let enough_work = (request.budget.limits == Limits::default()).then_some(FIXED_WORK);
            let request = share.of(*request);
            let _task = request.parallel.then(|| request.budget.monitor.task("searching"));
            let mut search = Anytime::new(self, state, request.budget, request.parallel);
            search.incumbent.most_work = enough_work.map_or(u64::MAX, |_| UTMOST_WORK);
            let spec = search.improve(enough_work, Lead::Rounds);
            let spec = search.unless_interrupted(spec)?.unwrap_or("");
            Ok((search.into_answer(), spec))
        })
    }
}

/// Which search an instance is mainly for. That decides whether its rounds earn stronger tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// The rounds, which earn any tables.
    Rounds,
    /// A long proof. Its rounds earn a finder's large tables, if those only need opening.
    Proof,
    /// Neither: rounds that may run beside other instances. They earn nothing, or the answers would
    /// depend on the threads.
    Nobody,
}

/// The rounds on one instance.
pub(super) struct Anytime<'a, 'b, P: Puzzle> {
    solver: &'a Solver<P>,
    state: &'b P::State,
    pub(super) incumbent: Incumbent<'b>,
    /// How IDA* ended, if it did so between two rounds.
    verdict: Option<Status>,
    /// The bounds that the monitor was last told.
    shown: Option<(u32, u32)>,
}

impl<'a, 'b, P: Puzzle> Anytime<'a, 'b, P> {
    pub(super) fn new(
        solver: &'a Solver<P>,
        state: &'b P::State,
        budget: Budget<'b>,
        parallel: bool,
    ) -> Self {
        let memory = budget.memory.map(|memory| Size(memory.0.saturating_sub(solver.bytes)));
        let mut incumbent = Incumbent::new(Budget { memory, ..budget }, parallel);
        if solver.puzzle().is_goal(state) {
            incumbent.offer(Vec::new());
        }
        Self { solver, state, incumbent, verdict: None, shown: None }
    }

    /// Runs rounds until the incumbent says to stop, or has had `enough_work`. Returns the name of
    /// what ran the last.
    pub(super) fn improve(&mut self, enough_work: Option<u64>, lead: Lead) -> Result<&'a str> {
        let Solver { escalation, finders, store, .. } = self.solver;
        let (puzzle, state, leads) = (self.solver.puzzle(), self.state, lead == Lead::Rounds);
        if let Some(Chosen { finders, serves_proofs }) = finders.get(store) {
            return finders.rounds(
                store,
                leads || (lead == Lead::Proof && *serves_proofs),
                |finder, _| {
                    self.round(enough_work, lead, |search| {
                        search.incumbent.timed(|incumbent| finder.improve(state, incumbent));
                        Ok(())
                    })
                },
            );
        }
        let proves = self.solver.own.as_ref().is_none_or(|own| own.admissible && !own.batched);
        escalation.rounds(store, leads, |searcher, is_stronger| {
            if is_stronger && self.incumbent.best().is_none() {
                // What a wide beam could not find, a narrow one may with better tables.
                self.incumbent.round = 0;
            }
            self.round(enough_work, lead, |search| {
                if leads && proves {
                    search.prove_a_little(searcher)?;
                }
                if search.verdict.is_some() {
                    return Ok(());
                }
                search.incumbent.timed(|incumbent| searcher.beam(puzzle, state, incumbent))
            })
        })
    }

    /// Runs one round. Returns its work, and whether another follows.
    fn round(
        &mut self,
        enough_work: Option<u64>,
        lead: Lead,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<ControlFlow<u64, u64>> {
        let before = self.incumbent.work;
        // Even with nothing left to spend, a first round may give some solution.
        if self.incumbent.best().is_none() || !self.incumbent.is_over() {
            run(self)?;
        }
        self.show();
        let Incumbent { work, .. } = self.incumbent;
        let is_empty_handed = self.incumbent.best().is_none() && lead == Lead::Rounds;
        let is_spent = !is_empty_handed && enough_work.is_some_and(|enough| work >= enough);
        // A beam that has no move to make would never spend its work.
        let goes_on = work > before && !is_spent && !self.incumbent.is_over();
        Ok(if goes_on && self.verdict.is_none() {
            ControlFlow::Continue(work - before)
        } else {
            ControlFlow::Break(work - before)
        })
    }

    /// Lets IDA* raise the lower bound, or settle an easy instance.
    fn prove_a_little(&mut self, searcher: &dyn Searcher<P>) -> Result<()> {
        let incumbent = &mut self.incumbent;
        let divisor = if incumbent.best().is_some() { BEAM_DIVISOR } else { 1 };
        let share = FEWEST_PROOF_NODES.max(incumbent.work / divisor);
        let limits = Limits {
            max_depth: Some(incumbent.budget.max_depth().min(incumbent.upper_bound() - 1)),
            max_nodes: Some(share.min(incumbent.nodes_left())),
            timeout: incumbent.time_left(),
        };
        let request = Request {
            lower_bound: incumbent.lower_bound(),
            parallel: incumbent.parallel,
            is_brief: share < BRIEF_PROOF,
            ..Request::new(Budget { limits, ..incumbent.budget })
        };
        let answer = incumbent.timed(|_| searcher.search(self.state, &request))?;
        incumbent.absorb(&answer);
        self.verdict = Some(answer.status).filter(|status| !matches!(status, Status::Limit(_)));
        Ok(())
    }

    /// Tells the monitor of new bounds.
    pub(super) fn show(&mut self) {
        let (incumbent, puzzle) = (&self.incumbent, self.solver.puzzle());
        let bounds = Some((incumbent.lower_bound(), incumbent.upper_bound()));
        if let Some(best) = incumbent.best().filter(|_| bounds != self.shown) {
            let moves = puzzle.format_moves(best);
            let text = describe_bounds(incumbent.lower_bound(), best.len(), &moves);
            let (lower, upper) = (incumbent.lower_bound(), incumbent.upper_bound());
            incumbent.budget.monitor.send(Event::Best(&text));
            incumbent.budget.monitor.send(Event::Bounds { lower, upper, moves: &moves });
            self.shown = bounds;
        }
    }

    /// `None` for work that was cancelled after it had found a solution.
    pub(super) fn unless_interrupted<T>(&self, result: Result<T>) -> Result<Option<T>> {
        let result =
            result.and_then(|it| Ok(self.incumbent.budget.monitor.check().map(|()| it)?));
        match result {
            Err(Error::Table(TableError::Cancelled)) if self.incumbent.best().is_some() => Ok(None),
            result => result.map(Some),
        }
    }

    fn into_answer(mut self) -> Answer {
        let mut answer = self.incumbent.answer();
        answer.status = self.verdict.take().unwrap_or(answer.status);
        answer
    }
}

impl<P: Puzzle> Drop for Anytime<'_, '_, P> {
    fn drop(&mut self) {
        if self.shown.is_some() {
            self.incumbent.budget.monitor.send(Event::Best(""));
        }
    }
}
