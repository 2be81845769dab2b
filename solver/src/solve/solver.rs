//! A puzzle and a heuristic, ready to answer instances.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use patdb_generator::internal::Instant;
use patdb_generator::{Blueprint, Error as TableError, Monitor, Size, Store};

use super::escalation::{Escalation, LazyPlan};
use super::finders::Finders;
use super::options::advice;
use super::own::OwnSearcher;
use super::respell::all_spellings;
use super::set_up::Preparer;
use super::simple::{Blind, Custom};
use super::{Method, Options, OwnHeuristic, Share};
use crate::error::{Error, Result};
use crate::heuristic::Plan;
use crate::model::{Builtin, Heuristic, Puzzle, RARELY_SHORTEST, Searcher, SetUp, StandIn};
use crate::search::{Aim, Answer, Budget, Limit, Limits, Move, Request, Status, Weight};

/// Checking so many bytes of a built table takes about as long as generating a node.
pub(super) const BYTES_PER_NODE: u64 = 2048;

/// Finds shortest solutions, and replays each before it is returned.
///
/// Tables are opened, or built, when an instance first needs them. A solver can be shared between
/// threads, and spreads a hard instance over rayon's.
pub struct Solver<P: Puzzle> {
    puzzle: Arc<P>,
    preparer: Option<Preparer<P>>,
    pub(super) escalation: Escalation<dyn Searcher<P>>,
    pub(super) finders: Finders<P>,
    pub(super) store: Store,
    pub(super) memory: Option<Size>,
    pub(crate) method: Method,
    pub(crate) weight: Option<Weight>,
    /// The heuristic's tables, for an ordinary instance. Those of a caller's own are not known.
    tables: Vec<Blueprint>,
    pub(super) bytes: u64,
    is_consistent: bool,
    /// Whether the heuristic is every state's true distance.
    pub(crate) is_exact: bool,
    pub(super) has_tie_rule: bool,
    /// See [`companion_divisor`](crate::model::Searchable::companion_divisor).
    pub(super) companion_divisor: u64,
    /// The heuristic, if it is a function of the caller's that takes cells.
    pub(crate) own: Option<OwnHeuristic>,
}

/// An answer, with what only the commands need.
pub(crate) struct Solved<'a, S> {
    pub answer: Answer,
    /// The goal that the best solution reaches.
    pub end: Option<S>,
    /// The heuristic that gave the answer.
    pub spec: &'a str,
    /// Whether the work was cancelled, and the answer only tells the best solution so far.
    pub is_interrupted: bool,
}

impl<S> Solved<'_, S> {
    /// The answer, for a caller to whom cancelled work is an error.
    pub(super) fn finished(self) -> Result<Answer> {
        if self.is_interrupted { Err(TableError::Cancelled.into()) } else { Ok(self.answer) }
    }
}

impl<P: Builtin> Solver<P> {
    /// A solver for a built-in puzzle.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the heuristic is mistyped, inadmissible or larger than the memory.
    pub fn new(puzzle: P, options: &Options) -> Result<Self> {
        Self::shared(&Arc::new(puzzle), options)
    }

    pub(crate) fn shared(puzzle: &Arc<P>, options: &Options) -> Result<Self> {
        if let Some(own) = &options.own {
            let heuristic = own.clone();
            let searcher = move |puzzle| OwnSearcher { puzzle, heuristic: heuristic.clone() };
            return Self::without_tables(puzzle, own.name.clone(), searcher, options);
        }
        let store = options.open_store()?;
        let plan = options.best_plan(&**puzzle, &store)?;
        let tables: Vec<_> = plan.tables(&**puzzle).iter().map(|it| it.blueprint()).collect();
        let bytes = plan.bytes(&**puzzle).0;
        let is_consistent = plan.terms().all(|term| puzzle.is_consistent(term));
        let is_exact = plan.terms().any(|term| puzzle.is_exact(term));
        let mut stand_ins =
            if options.heuristic.is_none() { puzzle.stand_ins(&plan) } else { Vec::new() };
        let is_built = stand_ins.is_empty() || tables.iter().all(|table| store.has(table));
        let for_beams = if is_built { None } else { puzzle.part_for_beams(&plan) };
        // Before a plan whose tables are there, a stand-in saves only the time of checking them.
        let built = if is_built { Some(&plan) } else { for_beams.as_ref() };
        if let Some(built) = built.filter(|it| is_built || it.is_stored(&**puzzle, &store)) {
            let check = built.bytes(&**puzzle).0 / BYTES_PER_NODE;
            stand_ins.retain_mut(|StandIn { plan, allowance }| {
                *allowance = if plan == built { *allowance } else { check.min(*allowance) };
                plan == built || plan.tables(&**puzzle).is_empty()
            });
        }
        let lazy = |plan: Plan<P::Term>, allowance: Option<u64>| {
            let (puzzle, spec) = (Arc::clone(puzzle), plan.spec.clone());
            let advises = options.advises && options.is_unchosen() && allowance.is_none();
            let suffices_for_rounds = for_beams.as_ref() == Some(&plan);
            let open = move |store: &Store| {
                store.check_fit(&plan.tables(&*puzzle))?;
                if advises && let Some(advice) = advice(&*puzzle, &plan) {
                    store.monitor().note(&advice);
                }
                puzzle.compile(&plan, store)
            };
            LazyPlan { spec, open: Box::new(open), allowance, suffices_for_rounds }
        };
        let advice = (options.advises && !is_built).then(|| {
            format!(
                "answering without the tables of {}; `patdb generate`, with the same puzzle and \
                 options, stores them, which makes such runs faster",
                plan.spec
            )
        });
        let stand_ins = stand_ins.into_iter().filter(|stand_in| stand_in.allowance > 0);
        let plans = stand_ins.map(|it| lazy(it.plan, Some(it.allowance))).chain([lazy(plan, None)]);
        Ok(Self {
            puzzle: Arc::clone(puzzle),
            preparer: Preparer::if_needed(),
            escalation: Escalation::new(plans.collect(), advice),
            finders: Finders::of(puzzle, options.memory, bytes),
            store,
            memory: options.memory,
            method: Method::Optimal,
            weight: None,
            tables,
            bytes,
            is_consistent,
            is_exact,
            has_tie_rule: P::HAS_TIE_RULE,
            companion_divisor: puzzle.companion_divisor(),
            own: None,
        })
    }

    /// A solver that searches breadth-first, with no heuristic.
    pub(super) fn blind(puzzle: &Arc<P>, has_two_ends: bool, options: &Options) -> Result<Self> {
        let searcher = move |puzzle| Blind { puzzle, has_two_ends };
        Self::without_tables(puzzle, String::new(), searcher, options)
    }

    fn without_tables<S: Searcher<P> + 'static>(
        puzzle: &Arc<P>,
        spec: String,
        searcher: impl Fn(Arc<P>) -> S + Send + Sync + 'static,
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            own: options.own.clone(),
            preparer: Preparer::if_needed(),
            store: options.open_store()?,
            memory: options.memory,
            has_tie_rule: P::HAS_TIE_RULE,
            ..Self::without_plan(Arc::clone(puzzle), spec, searcher)
        })
    }
}

impl<P: Puzzle> Solver<P> {
    /// A solver for any puzzle, under a heuristic of the caller's own.
    pub fn with_heuristic(puzzle: P, heuristic: impl Heuristic<P>) -> Self {
        let (name, bytes, heuristic) = (heuristic.name(), heuristic.bytes(), Arc::new(heuristic));
        let searcher = move |puzzle| Custom(puzzle, Arc::clone(&heuristic));
        Self { bytes, ..Self::without_plan(Arc::new(puzzle), name, searcher) }
    }

    fn without_plan<S: Searcher<P> + 'static>(
        puzzle: Arc<P>,
        spec: String,
        searcher: impl Fn(Arc<P>) -> S + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::clone(&puzzle);
        let open = move |_: &Store| Ok(Box::new(searcher(Arc::clone(&shared))) as _);
        let plan =
            LazyPlan { spec, open: Box::new(open), allowance: None, suffices_for_rounds: false };
        Self {
            puzzle,
            preparer: None,
            escalation: Escalation::new(vec![plan], None),
            finders: Finders::none(),
            store: Store::in_memory(),
            memory: None,
            method: Method::Optimal,
            weight: None,
            tables: Vec::new(),
            bytes: 0,
            is_consistent: false,
            is_exact: false,
            has_tie_rule: false,
            companion_divisor: RARELY_SHORTEST,
            own: None,
        }
    }

    /// Reports to `monitor`, and stops when it says so.
    #[must_use]
    pub fn with_monitor(self, monitor: Monitor) -> Self {
        Self { store: self.store.with_monitor(monitor), ..self }
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// The heuristic's resolved spec, or its name.
    pub fn heuristic(&self) -> &str {
        self.escalation.spec()
    }

    /// The heuristic's value for a state, or [`NO_WAY`](crate::NO_WAY).
    ///
    /// # Errors
    /// [`Error::Table`] if a table cannot be had.
    pub fn estimate(&self, state: &P::State) -> Result<u32> {
        self.searcher()?.estimate(state)
    }

    /// Finds a shortest solution.
    ///
    /// # Errors
    /// [`Error::Table`] if a table cannot be had, and [`Error::Fault`] if a solution fails its
    /// replay.
    pub fn solve(&self, state: &P::State) -> Result<Answer> {
        self.solve_within(state, Limits::default())
    }

    /// Finds a shortest solution, unless a limit is met first. After a limit on nodes or time,
    /// [`Answer::best`] has a longer one, if that can be found cheaply.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_within(&self, state: &P::State, limits: Limits) -> Result<Answer> {
        self.find_then_prove(state, &Request::new(self.budget(limits)), Share::AllThreads)?
            .finished()
    }

    /// Finds a short solution at once, and shorter ones until a limit on nodes or time is met; with
    /// no limit, it does a small, fixed amount of work. A solution within the limit on depth ends
    /// it. The status is [`Status::Unproved`] unless the solution is known to be shortest.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_fast(&self, state: &P::State, limits: Limits) -> Result<Answer> {
        self.find(state, &Request::new(self.budget(limits)), Share::AllThreads)?.finished()
    }

    /// Finds every shortest solution, with commuting moves in each order.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_all(&self, state: &P::State, limits: Limits) -> Result<Answer> {
        let request = Request { aim: Aim::All, ..Request::new(self.budget(limits)) };
        Ok(self.run(state, &request)?.answer)
    }

    pub(crate) fn budget(&self, limits: Limits) -> Budget<'_> {
        Budget { limits, memory: self.memory, monitor: self.store.monitor() }
    }

    /// Runs the exact search, and nothing beside it.
    #[inline]
    pub(crate) fn run(
        &self,
        state: &P::State,
        request: &Request<'_>,
    ) -> Result<Solved<'_, P::State>> {
        self.checked(state, request, |request| self.escalation.search(state, request, &self.store))
    }

    /// Runs a search on a state unless that is plainly unsolvable, and replays what it finds.
    #[inline(always)]
    pub(super) fn checked<'a>(
        &'a self,
        state: &P::State,
        request: &Request<'_>,
        search: impl FnOnce(&Request<'_>) -> Result<(Answer, &'a str)>,
    ) -> Result<Solved<'a, P::State>> {
        let mut request = *request;
        let refusal = match &self.preparer {
            Some(preparer) => preparer.screen(&self.puzzle, state, &mut request.budget)?,
            None => self.puzzle.why_unsolvable(state).map(Status::Unsolvable),
        };
        let (mut answer, spec) = match refusal {
            Some(status) => (Answer::new(status), self.heuristic()),
            None => search(&request)?,
        };
        if !answer.solutions.is_empty() {
            self.list_all(state, &mut answer, request.budget)?;
        }
        let end = answer.best().map(|moves| self.replay(state, moves)).transpose()?;
        let is_interrupted = answer.solution().is_none() && self.store.monitor().check().is_err();
        Ok(Solved { answer, end, spec, is_interrupted })
    }

    pub(crate) fn set_up(&self, work: SetUp, monitor: &Monitor) -> Result<()> {
        self.preparer.as_ref().map_or(Ok(()), |it| (it.set_up)(&self.puzzle, work, monitor))
    }

    /// Whether a state is known to be unsolvable. Under a time limit, it waits for no set-up.
    pub(crate) fn is_unsolvable(&self, state: &P::State, limits: Limits) -> Result<bool> {
        let budget = self.budget(limits).map_time(|_| Duration::ZERO);
        Ok(match &self.preparer {
            Some(preparer) => preparer.why_unsolvable(&self.puzzle, state, budget)?.is_some(),
            None => self.puzzle.why_unsolvable(state).is_some(),
        })
    }

    /// Adds the solutions that move pruning left out, in the time that the search has left.
    fn list_all(&self, start: &P::State, answer: &mut Answer, budget: Budget<'_>) -> Result<()> {
        let (found, started) = (std::mem::take(&mut answer.solutions), Instant::now());
        let listed = budget.after(answer).in_time(|monitor| {
            let all = all_spellings(&*self.puzzle, start, found, monitor)?;
            for moves in all.iter().flatten() {
                monitor.check()?;
                self.replay(start, moves)?;
            }
            Ok(all)
        })?;
        match listed {
            Some(Some(all)) => answer.solutions = all,
            Some(None) => answer.status = Status::Limit(Limit::Solutions),
            None => answer.status = Status::Limit(Limit::Time),
        }
        answer.time += started.elapsed();
        Ok(())
    }

    /// The goal that a solution reaches, by the puzzle's simple move code.
    #[inline(always)]
    pub(crate) fn replay(&self, start: &P::State, moves: &[Move]) -> Result<P::State> {
        let puzzle = &*self.puzzle;
        puzzle.apply_all(start, moves).filter(|end| puzzle.is_goal(end)).ok_or_else(|| {
            let (moves, state) = (puzzle.format_moves(moves), puzzle.format_state(start));
            Error::Fault(format!("internal fault: `{moves}` does not solve {state}"))
        })
    }

    /// Whether the own plan is open, so that answers no longer depend on the instances' order.
    pub(crate) fn is_open(&self) -> bool {
        self.escalation.opened().is_some()
    }

    /// The same for [`find`](Self::find).
    pub(super) fn is_open_to_find(&self) -> bool {
        self.finders
            .get(&self.store)
            .map_or_else(|| self.is_open(), |own| own.finders.opened().is_some())
    }

    pub(crate) fn searcher(&self) -> Result<&dyn Searcher<P>> {
        self.escalation.searcher(&self.store)
    }

    /// The size of the heuristic's tables.
    pub(crate) fn bytes(&self) -> u64 {
        let size = |tables: Vec<Blueprint>| tables.iter().map(|table| table.bytes).sum();
        self.opened_tables().map_or(self.bytes, size)
    }

    /// The size of the tables of the puzzle's own finder that has this name, if it has finders.
    pub(crate) fn finder_bytes(&self, name: &str) -> Option<u64> {
        self.finders.bytes(name)
    }

    fn opened_tables(&self) -> Option<Vec<Blueprint>> {
        self.escalation.opened()?.opened_tables()
    }

    /// Whether its heuristic is known, or said, never to overestimate.
    pub(crate) fn is_admissible(&self) -> bool {
        self.own.as_ref().is_none_or(|own| own.admissible)
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.is_consistent
    }

    /// How long the tables took to build, if that is known for all of them.
    pub(crate) fn build_time(&self) -> Option<Duration> {
        let is_known = self.bytes == 0 || !self.tables.is_empty();
        let tables = self.opened_tables().unwrap_or_else(|| self.tables.clone());
        let times = tables.iter().map(|table| self.store.build_time(table));
        times.sum::<Option<Duration>>().filter(|_| is_known)
    }
}

impl<P: Puzzle> fmt::Debug for Solver<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({}, {})", self.puzzle.name(), self.heuristic())
    }
}
