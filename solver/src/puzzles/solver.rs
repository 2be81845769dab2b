//! A puzzle and a heuristic, ready to answer instances.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use patdb_generator::{Blueprint, Monitor, Size, Store};

use super::options::advice;
use super::respell::all_spellings;
use super::searcher::Custom;
use super::{Builtin, Engine, Heuristic, Options, Puzzle, Searcher, SimpleTree, WarmUp};
use crate::error::{Error, Result};
use crate::heuristic::Plan;
use crate::search::{Aim, Answer, Limit, Limits, Request, Status, breadth_first};

/// Checking so many bytes of a built table takes about as long as generating a node.
const BYTES_PER_NODE: u64 = 2048;

/// Finds shortest solutions, and replays each before it is returned.
///
/// Tables are opened, or built, when an instance first needs them. A solver can be shared between
/// threads, and spreads a hard instance over rayon's.
pub struct Solver<P: Puzzle> {
    puzzle: Arc<P>,
    warm_ups: Vec<(Guide<P>, AtomicU64)>,
    guide: Guide<P>,
    store: Store,
}

type Compile<P> = Box<dyn Fn() -> Result<Box<dyn Searcher<P>>> + Send + Sync>;

/// A heuristic whose tables may not be open yet.
struct Guide<P: Puzzle> {
    spec: String,
    tables: Vec<Blueprint>,
    bytes: u64,
    is_consistent: bool,
    compile: Option<Compile<P>>,
    searcher: OnceLock<Box<dyn Searcher<P>>>,
}

impl<P: Engine> Guide<P> {
    /// With `advises`, the user is told which plan it is, and how to get a stronger one.
    fn from_plan(puzzle: &Arc<P>, plan: Plan<P::Term>, store: &Store, advises: bool) -> Self {
        let tables = plan.tables(&**puzzle);
        let is_consistent = plan.terms().all(|term| puzzle.is_consistent(term));
        let (puzzle, store) = (Arc::clone(puzzle), store.clone());
        Self {
            spec: plan.spec.clone(),
            tables: tables.iter().map(|table| table.blueprint()).collect(),
            bytes: plan.bytes(&*puzzle).0,
            is_consistent,
            compile: Some(Box::new(move || {
                store.check_fit(&tables)?;
                if advises && let Some(advice) = advice(&*puzzle, &plan) {
                    store.monitor().note(&advice);
                }
                puzzle.compile(&plan, &store)
            })),
            searcher: OnceLock::new(),
        }
    }
}

impl<P: Puzzle> Guide<P> {
    fn ready(spec: String, bytes: u64, searcher: Box<dyn Searcher<P>>) -> Self {
        let searcher = searcher.into();
        Self { spec, tables: Vec::new(), bytes, is_consistent: false, compile: None, searcher }
    }

    /// Two threads may both compile, but the store builds each table once.
    #[inline]
    fn searcher(&self) -> Result<&dyn Searcher<P>> {
        if let (None, Some(compile)) = (self.searcher.get(), &self.compile) {
            let _ = self.searcher.set(compile()?);
        }
        Ok(&**self.searcher.wait())
    }

    fn is_built(&self, store: &Store) -> bool {
        self.tables.iter().all(|table| store.has(table))
    }
}

/// An answer, with what only the commands need.
pub(crate) struct Solved<'a, S> {
    pub answer: Answer,
    /// The goal that the solution reaches.
    pub end: Option<S>,
    /// The heuristic that gave the answer.
    pub spec: &'a str,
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
        let store = options.open_store()?;
        let plan = options.best_plan(&**puzzle, &store)?;
        let weaker = if options.heuristic.is_none() { puzzle.warm_ups(&plan) } else { Vec::new() };
        let guide = Guide::from_plan(puzzle, plan, &store, options.wants_advice());
        let is_built = !weaker.is_empty() && guide.is_built(&store);
        let warm_up = |WarmUp { plan, budget }| {
            let weaker = Guide::from_plan(puzzle, plan, &store, false);
            // Once the real tables are there, a warm-up saves only the time of checking them.
            let budget = if is_built { budget.min(guide.bytes / BYTES_PER_NODE) } else { budget };
            (!is_built || weaker.tables.is_empty()).then(|| (weaker, AtomicU64::new(budget)))
        };
        let warm_ups = weaker.into_iter().filter_map(warm_up).collect();
        Ok(Self { puzzle: Arc::clone(puzzle), warm_ups, guide, store })
    }
}

impl<P: Puzzle> Solver<P> {
    /// A solver for any puzzle, under a heuristic of the caller's own.
    pub fn with_heuristic(puzzle: P, heuristic: impl Heuristic<P>) -> Self {
        let puzzle = Arc::new(puzzle);
        let (name, bytes) = (heuristic.name(), heuristic.bytes());
        let searcher = Box::new(Custom { puzzle: Arc::clone(&puzzle), heuristic });
        let guide = Guide::ready(name, bytes, searcher);
        Self { puzzle, warm_ups: Vec::new(), guide, store: Store::in_memory() }
    }

    /// A solver that uses no heuristic, and keeps at most `memory` of nodes.
    pub(crate) fn breadth_first(puzzle: &Arc<P>, memory: Size, store: Store) -> Self {
        let searcher = Box::new(BreadthFirst { puzzle: Arc::clone(puzzle), memory });
        let guide = Guide::ready(String::new(), 0, searcher);
        Self { puzzle: Arc::clone(puzzle), warm_ups: Vec::new(), guide, store }
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// The heuristic's resolved spec, or its name.
    pub fn heuristic(&self) -> &str {
        &self.guide.spec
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

    /// Finds a shortest solution, unless a limit is met first.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_within(&self, state: &P::State, limits: Limits) -> Result<Answer> {
        Ok(self.run(state, &Request::new(limits, self.monitor()))?.answer)
    }

    /// Finds every shortest solution, with commuting moves in each order.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_all(&self, state: &P::State, limits: Limits) -> Result<Answer> {
        let request = Request { aim: Aim::All, ..Request::new(limits, self.monitor()) };
        Ok(self.run(state, &request)?.answer)
    }

    #[inline]
    pub(crate) fn run(
        &self,
        state: &P::State,
        request: &Request<'_>,
    ) -> Result<Solved<'_, P::State>> {
        if let Some(reason) = self.puzzle.why_unsolvable(state) {
            let answer = Answer::new(Status::Unsolvable(reason));
            return Ok(Solved { answer, end: None, spec: &self.guide.spec });
        }
        if !request.plain
            && !self.is_warm()
            && let Some(solved) = self.warm_up(state, request)?
        {
            return Ok(solved);
        }
        let answer = self.searcher()?.search(state, request)?;
        self.check(state, answer, &self.guide.spec)
    }

    /// Tries the weaker heuristics while their budgets last. The work of one that fails counts as
    /// part of getting the tables, and not against the instance.
    pub(crate) fn warm_up(
        &self,
        state: &P::State,
        request: &Request<'_>,
    ) -> Result<Option<Solved<'_, P::State>>> {
        for (guide, budget) in self.warm_ups.iter().filter(|(_, left)| left.load(Relaxed) > 0) {
            let left = budget.load(Relaxed);
            let mut request = *request;
            request.limits.max_nodes = Some(request.limits.max_nodes.unwrap_or(left).min(left));
            let answer = guide.searcher()?.search(state, &request)?;
            if !matches!(answer.status, Status::Limit(Limit::Nodes | Limit::Time)) {
                budget.store(left.saturating_sub(answer.nodes.generated), Relaxed);
                return self.check(state, answer, &guide.spec).map(Some);
            }
            budget.store(0, Relaxed);
        }
        Ok(None)
    }

    /// Replays the answer's solutions with the puzzle's simple move code.
    #[inline]
    fn check<'a>(
        &self,
        start: &P::State,
        mut answer: Answer,
        spec: &'a str,
    ) -> Result<Solved<'a, P::State>> {
        let puzzle = &*self.puzzle;
        let end_of = |moves: &[_]| {
            puzzle.apply_all(start, moves).filter(|end| puzzle.is_goal(end)).ok_or_else(|| {
                let (moves, state) = (puzzle.format_moves(moves), puzzle.format_state(start));
                Error::Fault(format!("internal fault: `{moves}` does not solve {state}"))
            })
        };
        if !answer.solutions.is_empty() {
            match all_spellings(puzzle, start, std::mem::take(&mut answer.solutions)) {
                Some(all) => answer.solutions = all,
                None => answer.status = Status::Limit(Limit::Solutions),
            }
            answer.solutions.iter().try_for_each(|moves| end_of(moves).map(drop))?;
        }
        let end = answer.solution().map(end_of).transpose()?;
        Ok(Solved { answer, end, spec })
    }

    /// Whether the real heuristic is open, so that instances no longer depend on their order.
    #[inline]
    pub(crate) fn is_warm(&self) -> bool {
        self.guide.searcher.get().is_some()
    }

    pub(crate) fn searcher(&self) -> Result<&dyn Searcher<P>> {
        self.guide.searcher()
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        self.store.monitor()
    }

    /// The size of the heuristic's tables.
    pub(crate) fn bytes(&self) -> u64 {
        let size = |tables: Vec<Blueprint>| tables.iter().map(|table| table.bytes).sum();
        self.opened_tables().map_or(self.guide.bytes, size)
    }

    fn opened_tables(&self) -> Option<Vec<Blueprint>> {
        self.guide.searcher.get()?.opened_tables()
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.guide.is_consistent
    }

    /// How long the tables took to build, if that is known for all of them.
    pub(crate) fn build_time(&self) -> Option<Duration> {
        let is_known = self.guide.bytes == 0 || !self.guide.tables.is_empty();
        let tables = self.opened_tables().unwrap_or_else(|| self.guide.tables.clone());
        let times = tables.iter().map(|table| self.store.build_time(table));
        times.sum::<Option<Duration>>().filter(|_| is_known)
    }
}

impl<P: Puzzle> fmt::Debug for Solver<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({}, {})", self.puzzle.name(), self.guide.spec)
    }
}

struct BreadthFirst<P> {
    puzzle: Arc<P>,
    memory: Size,
}

impl<P: Puzzle> Searcher<P> for BreadthFirst<P> {
    fn estimate(&self, _: &P::State) -> Result<u32> {
        Ok(0)
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        let tree = SimpleTree { puzzle: &*self.puzzle, start, estimate: |_: &P::State| 0 };
        breadth_first(&tree, self.memory, request)
    }
}
