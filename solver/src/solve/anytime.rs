//! Short solutions at once: for their own sake, or while a shortest one is being proved.
//!
//! Both uses run the same rounds, of the puzzle's own finder or else of a beam. They differ in who
//! leads: [`find`](Solver::find) gives IDA* a small share of the work, to raise the lower bound, and
//! [`find_then_prove`](Solver::find_then_prove) gives the rounds a small share.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use patdb_generator::{Error as TableError, Size};

use super::{Share, Solved, Solver};
use crate::error::{Error, Result};
use crate::input::counted;
use crate::model::{Puzzle, Searcher};
use crate::search::{Answer, Budget, Incumbent, Interlude, Limit, Limits, Request, Status};

/// With no limit, no round begins after this much [work](Incumbent::work): some tens of
/// milliseconds.
const FIXED_WORK: u64 = 1 << 20;
/// The same while there is no solution at all.
const UTMOST_WORK: u64 = 1 << 24;
/// Before each beam, IDA* gets at least so many nodes.
const FEWEST_PROOF_NODES: u64 = 2_000;
/// It gets as much as all the work so far until there is a solution, and then that divided by this.
const BEAM_DIVISOR: u64 = 16;
/// A proof is long once its finished iterations have generated so many nodes. That is more than
/// the scheduler lets an instance try on one thread.
const LONG_PROOF: u64 = 1_000_000;
/// A long proof lets rounds begin while their work is below its own, divided by this.
const PROOF_DIVISOR: u64 = 4;
/// A proof leaves a quarter of its time, but no more than this, for finding any solution.
const MOST_RESERVED: Duration = Duration::from_millis(50);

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
            let most_work = (request.budget.limits == Limits::default()).then_some(FIXED_WORK);
            let request = share.of(*request);
            let _task = request.parallel.then(|| request.budget.monitor.task("searching"));
            let mut search = Anytime::new(self, state, request.budget, request.parallel);
            let spec = search.improve(most_work, Lead::Rounds);
            let spec = search.unless_interrupted(spec)?.unwrap_or("");
            Ok((search.into_answer(), spec))
        })
    }

    /// The exact search. If it is long or meets a limit, a solution is found beside it.
    #[inline]
    pub(crate) fn find_then_prove(
        &self,
        state: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        let Limits { max_depth, max_nodes, timeout } = request.budget.limits;
        if max_depth.is_some() && max_nodes.is_none() && timeout.is_none() {
            return self.run(state, &share.of(*request));
        }
        self.checked(state, request, |request| {
            let (nodes, search) = (AtomicU64::new(0), Mutex::new(None));
            let companion = Companion { solver: self, state, request, nodes, search };
            let budget = request.budget.map_time(|time| time.saturating_sub(reserve(time)));
            let proof = share.of(Request { budget, interlude: Some(&companion), ..*request });
            let result = self.escalation.search(state, &proof, &self.store);
            match &result {
                Ok((Answer { status: Status::Solved(_), .. }, _))
                    if companion.nodes.load(Relaxed) < LONG_PROOF =>
                {
                    result
                }
                Ok((answer, _)) if share.is_used_up(answer.nodes.generated) => result,
                _ => companion.conclude(result),
            }
        })
    }
}

/// The part of a time limit that a proof leaves unused.
fn reserve(timeout: Duration) -> Duration {
    (timeout / 4).min(MOST_RESERVED)
}

/// Which search an instance is mainly for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Rounds,
    Proof,
}

/// The rounds on one instance.
struct Anytime<'a, 'b, P: Puzzle> {
    solver: &'a Solver<P>,
    state: &'b P::State,
    incumbent: Incumbent<'b>,
    /// How IDA* ended, if it did so between two rounds.
    verdict: Option<Status>,
    /// The bounds that the monitor was last told.
    shown: Option<(u32, u32)>,
}

impl<'a, 'b, P: Puzzle> Anytime<'a, 'b, P> {
    fn new(solver: &'a Solver<P>, state: &'b P::State, budget: Budget<'b>, parallel: bool) -> Self {
        let memory = budget.memory.map(|memory| Size(memory.0.saturating_sub(solver.bytes)));
        let incumbent = Incumbent::new(Budget { memory, ..budget }, parallel);
        Self { solver, state, incumbent, verdict: None, shown: None }
    }

    /// Runs rounds until the incumbent says to stop, or has had `most_work`. Returns the name of
    /// what ran the last.
    fn improve(&mut self, most_work: Option<u64>, lead: Lead) -> Result<&'a str> {
        let Solver { escalation, finders, store, .. } = self.solver;
        let (puzzle, state, leads) = (self.solver.puzzle(), self.state, lead == Lead::Rounds);
        if let Some((finders, is_built)) = finders.get(store) {
            return finders.rounds(store, leads || *is_built, |finder| {
                self.round(most_work, lead, |search| {
                    search.incumbent.timed(|incumbent| finder.improve(state, incumbent));
                    Ok(())
                })
            });
        }
        escalation.rounds(store, leads, |searcher| {
            self.round(most_work, lead, |search| {
                if leads {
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
        most_work: Option<u64>,
        lead: Lead,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<ControlFlow<u64, u64>> {
        let before = self.incumbent.work;
        run(self)?;
        self.show();
        let Incumbent { work, .. } = self.incumbent;
        let is_empty_handed = self.incumbent.best().is_none() && lead == Lead::Rounds;
        let is_spent = most_work.is_some_and(|most| match is_empty_handed {
            true => work >= UTMOST_WORK,
            false => work >= most,
        });
        // A beam that has no move to make would never spend its work.
        let goes_on = work > before && !is_spent && !self.incumbent.is_over();
        Ok(match goes_on && self.verdict.is_none() {
            true => ControlFlow::Continue(work - before),
            false => ControlFlow::Break(work - before),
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
            ..Request::new(Budget { limits, ..incumbent.budget })
        };
        let answer = incumbent.timed(|_| searcher.search(self.state, &request))?;
        incumbent.absorb(&answer);
        self.verdict = Some(answer.status).filter(|status| !matches!(status, Status::Limit(_)));
        Ok(())
    }

    /// Tells the monitor of new bounds.
    fn show(&mut self) {
        let (incumbent, puzzle) = (&self.incumbent, self.solver.puzzle());
        let bounds = Some((incumbent.lower_bound(), incumbent.upper_bound()));
        if let Some(best) = incumbent.best().filter(|_| bounds != self.shown) {
            let moves = puzzle.format_moves(best);
            let text = describe_bounds(incumbent.lower_bound(), best.len(), &moves);
            incumbent.budget.monitor.best(&text);
            self.shown = bounds;
        }
    }

    /// `None` for work that was cancelled after it had found a solution.
    fn unless_interrupted<T>(&self, result: Result<T>) -> Result<Option<T>> {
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
            self.incumbent.budget.monitor.best("");
        }
    }
}

/// Finds solutions between the iterations of a proof.
struct Companion<'a, 'b, P: Puzzle> {
    solver: &'a Solver<P>,
    state: &'b P::State,
    request: &'b Request<'b>,
    /// The nodes of the proof's finished iterations.
    nodes: AtomicU64,
    search: Mutex<Option<Anytime<'a, 'b, P>>>,
}

impl<'a, 'b, P: Puzzle> Companion<'a, 'b, P> {
    /// The rounds may generate as many nodes as the proof, which is told nothing of them.
    fn start(&self) -> Anytime<'a, 'b, P> {
        let Request { mut budget, parallel, .. } = *self.request;
        budget.limits.max_depth = None;
        Anytime::new(self.solver, self.state, budget, parallel)
    }

    /// A proof does without the rounds if their tables cannot be had.
    fn improve(search: &mut Anytime<'_, '_, P>, work: u64, time: Option<Duration>) -> Result<()> {
        let incumbent = &mut search.incumbent;
        incumbent.budget.limits.timeout = time.map(|time| incumbent.time.saturating_add(time));
        if incumbent.work < work && !incumbent.is_over() {
            let _ = search.improve(Some(work), Lead::Proof);
        }
        search.show();
        Ok(search.incumbent.budget.monitor.check()?)
    }

    fn has_proof(&self, search: &Anytime<'_, '_, P>) -> bool {
        search.incumbent.is_proved()
            && search.incumbent.upper_bound() <= self.request.budget.max_depth()
            && !self.solver.has_tie_rule
    }

    /// Adds what the rounds know to the result of the proof.
    #[cold]
    fn conclude(&self, result: Result<(Answer, &'a str)>) -> Result<(Answer, &'a str)> {
        let begun = self.search.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut search = begun.unwrap_or_else(|| self.start());
        let Some((mut answer, spec)) = search.unless_interrupted(result)? else {
            let mut answer = Answer::new(Status::Limit(Limit::Time));
            answer.lower_bound = search.incumbent.lower_bound();
            answer.nodes.generated = self.nodes.load(Relaxed);
            answer.best = search.incumbent.best().map(<[_]>::to_vec);
            return Ok((answer, ""));
        };
        if answer.status == Status::Limit(Limit::Depth) && self.has_proof(&search) {
            let Answer { status, lower_bound, .. } = search.incumbent.answer();
            (answer.status, answer.lower_bound) = (status, lower_bound);
        } else if let Status::Limit(_) = answer.status {
            let (spent, timeout) = (search.incumbent.time, self.request.budget.limits.timeout);
            search.incumbent.rule_out_below(answer.lower_bound);
            let improved = Self::improve(&mut search, FIXED_WORK, timeout.map(reserve));
            search.unless_interrupted(improved)?;
            answer.time += search.incumbent.time.saturating_sub(spent);
            answer.best = search.incumbent.best().map(<[_]>::to_vec);
        }
        Ok((answer, spec))
    }
}

impl<P: Puzzle> Interlude for Companion<'_, '_, P> {
    #[inline]
    fn is_proved(&self, bound: u32, nodes: u64, time_left: Option<Duration>) -> Result<bool> {
        let nodes = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if nodes < LONG_PROOF {
            return Ok(false);
        }
        let _task = self.request.budget.monitor.task("searching");
        let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
        let search = search.get_or_insert_with(|| self.start());
        search.incumbent.rule_out_below(bound);
        Self::improve(search, nodes / PROOF_DIVISOR, time_left)?;
        Ok(self.has_proof(search))
    }
}
