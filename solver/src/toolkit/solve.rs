//! `solve`.

use std::iter;
use std::str::FromStr;
use std::sync::Arc;

use patdb_generator::internal::Instant;

use super::{Outcome, SolveRecord, Stream, Toolkit, with_puzzle};
use crate::error::{Error, Result};
use crate::input::{Batch, Input, counted, quote};
use crate::model::{Builtin, Expert, Teachable};
use crate::search::{Aim, Answer, Limit, Limits, Move, Request, Status};
use crate::solve::{Deferred, Options, Share, Solved, Solver, Staged};

/// By `fast`, even an easy instance takes many nodes, so each counts for less when instances are
/// shared among threads.
const FAST_NODES_PER_NODE: u64 = 16;

/// A way of solving. It parses from its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// `optimal`: IDA* with a heuristic.
    #[default]
    Optimal,
    /// `bfs`: breadth-first search with no table, the reference for short solutions.
    BreadthFirst,
    /// `corners-first`: for the cube, eight stages that a person can learn.
    CornersFirst,
    /// `fast`: a short solution at once, and shorter ones for as long as the limits allow.
    Fast,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Optimal, Self::BreadthFirst, Self::CornersFirst, Self::Fast];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::BreadthFirst => "bfs",
            Self::CornersFirst => "corners-first",
            Self::Fast => "fast",
        }
    }

    /// Whether a heuristic guides it on this puzzle. If not, it is an error to have `given` one.
    pub(super) fn takes_heuristic<P: Builtin>(
        self,
        puzzle: &Arc<P>,
        given: Option<&str>,
    ) -> Result<bool> {
        let why_not = match self {
            Self::Optimal => return Ok(true),
            Self::Fast if puzzle.finders().is_empty() => return Ok(true),
            Self::Fast => " on this puzzle, where it has tables of its own",
            Self::BreadthFirst | Self::CornersFirst => "",
        };
        let refusal = || format!("a heuristic cannot go with --method {}{why_not}", self.name());
        given.map_or(Ok(false), |_| Err(Error::Invalid(refusal())))
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|method| method.name() == name);
        found.ok_or_else(|| Error::invalid(format!("there is no method {}", quote(name))))
    }
}

/// How to solve. The default is what `patdb solve` does with no flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[allow(clippy::struct_excessive_bools, reason = "they are independent flags")]
pub struct SolveOptions {
    /// The method.
    pub method: Method,
    /// The heuristic's spec. Without one, `pdb` is used, and easy instances may be answered before
    /// its tables are built.
    pub heuristic: Option<String>,
    /// The limits for each instance.
    pub limits: Limits,
    /// Lists every shortest solution.
    pub all: bool,
    /// Makes a record's text draw the state after each move or stage.
    pub show: bool,
    /// Lets those drawings use a terminal's colours.
    pub colour: bool,
    /// Leaves out `heuristic`, `generated`, `expanded` and `seconds`, and `best` where that is the
    /// `solution`, which the easiest instances would notice.
    pub brief: bool,
}

impl Toolkit {
    /// The methods that this puzzle has.
    pub fn methods(&self) -> Vec<Method> {
        let has_expert = with_puzzle!(&self.puzzle, puzzle => puzzle.expert().is_some());
        Method::ALL.iter().copied().filter(|&it| it != Method::CornersFirst || has_expert).collect()
    }

    /// Solves each instance, building a missing table once one needs it. Every solution is replayed.
    pub fn solve(&self, input: Input, options: &SolveOptions) -> Result<Stream<SolveRecord>> {
        with_puzzle!(&self.puzzle, puzzle => {
            let solve = Solve::new(self, puzzle, options)?;
            let blank = solve.blank();
            Ok(self.stream(puzzle, input, blank, move |batch, place, share, record| {
                solve.answer(batch, place, share, record)
            }))
        })
    }
}

/// The command for one puzzle.
pub(super) struct Solve<P: Builtin> {
    solver: Solver<P>,
    /// The real solver, if `solver` only stands in for it.
    deferred: Option<Deferred<P>>,
    options: SolveOptions,
    /// Whether the exact search is all that can be needed, since its table is exact and it has no
    /// limit. Such instances come by the million.
    is_bare: bool,
}

impl<P: Builtin> Solve<P> {
    pub(super) fn new(toolkit: &Toolkit, puzzle: &Arc<P>, options: &SolveOptions) -> Result<Self> {
        let &SolveOptions { method, all, limits, .. } = options;
        let (name, is_staged) = (method.name(), method == Method::CornersFirst);
        let is_guided = method.takes_heuristic(puzzle, options.heuristic.as_deref())?;
        let conflicts = [
            ("--all", all && (is_staged || method == Method::Fast)),
            ("a limit", limits != Limits::default() && is_staged),
        ];
        if let Some((option, _)) = conflicts.into_iter().find(|&(_, conflicts)| conflicts) {
            return Err(Error::Invalid(format!("{option} cannot go with --method {name}")));
        }
        if is_staged && !toolkit.methods().contains(&method) {
            return Err(Error::invalid(format!(
                "this puzzle, with these puzzle options, has no method {name}: use optimal, fast or bfs"
            )));
        }
        let mut deferred = None;
        let solver = if is_guided {
            let mut chosen = Options {
                advises: method == Method::Optimal,
                ..toolkit.options(options.heuristic.as_deref())
            };
            if P::HAS_SET_UP && options.heuristic.is_none() && options.limits.timeout.is_some() {
                deferred = Some(Deferred::new(puzzle, chosen));
                chosen = toolkit.options(Some("zero"));
            }
            Solver::shared(puzzle, &chosen)?
        } else if method == Method::Fast {
            Solver::shared(puzzle, &toolkit.options(Some("zero")))?
        } else {
            // The method for people searches nothing, so it too gets the solver that has no tables.
            Solver::breadth_first(puzzle, toolkit.memory)
                .with_monitor(toolkit.store.monitor().clone())
        };
        let is_bare = solver.is_exact && limits == Limits::default();
        Ok(Self { solver, deferred, options: options.clone(), is_bare })
    }

    pub(super) fn blank(&self) -> SolveRecord {
        let mut record = SolveRecord::default();
        self.add_extra_fields(&mut record);
        record
    }

    #[inline]
    fn add_extra_fields(&self, record: &mut SolveRecord) {
        record.digit = P::HAS_GOAL_DIGIT.then_some(None);
        record.solutions = self.options.all.then_some(None);
        record.stages = self.expert().map(|_| None);
    }

    #[inline]
    fn answer(
        &self,
        batch: &Batch<P::State>,
        place: usize,
        share: Share,
        record: &mut SolveRecord,
    ) -> Result<Option<u64>> {
        let (instance, mut nodes) = (&batch.instances[place], 0);
        self.add_extra_fields(record);
        (record.index, record.name) = (batch.index(place), instance.name.clone());
        match &instance.state {
            Ok(start) => nodes = self.fill(start, share, record)?,
            Err(reason) => record.error = Some(reason.clone()),
        }
        if let Some(error) = &mut record.error {
            *error = batch.locate(place, error);
        }
        // Stand-ins are used up in the order of the instances.
        let solver = self.deferred.as_ref().map_or(Some(&self.solver), Deferred::solver);
        let is_settled = match self.options.method {
            Method::Optimal => solver.is_some_and(Solver::is_open),
            Method::Fast => solver.is_some_and(Solver::is_open_to_find),
            Method::BreadthFirst | Method::CornersFirst => true,
        };
        Ok(is_settled.then_some(nodes))
    }

    /// Fills in the answer, and returns the nodes that it took.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        start: &P::State,
        share: Share,
        record: &mut SolveRecord,
    ) -> Result<u64> {
        match self.expert() {
            Some(expert) => self.solve_in_stages(start, expert, record).map(|()| 0),
            None => self.search(start, share, record),
        }
    }

    #[inline]
    fn expert(&self) -> Option<&dyn Expert<P::State>> {
        (self.options.method == Method::CornersFirst).then(|| self.solver.puzzle().expert())?
    }

    #[inline]
    fn search(&self, start: &P::State, share: Share, record: &mut SolveRecord) -> Result<u64> {
        let SolveOptions { method, all, limits, brief, .. } = self.options;
        let (aim, budget) = (if all { Aim::All } else { Aim::First }, self.solver.budget(limits));
        let request = Request { aim, detailed: !brief, ..Request::new(budget) };
        let solved = if self.is_bare {
            self.solver.run(start, &share.of(request))
        } else {
            self.run(start, &request, share)
        };
        // Looking at the answer where it lies spares the easiest instances a copy.
        let Ok(solved @ Solved { answer, spec, .. }) = &solved else { return solved.map(|_| 0) };
        if let Status::Unsolvable(reason) = &answer.status {
            record.refuse_as_unsolvable(reason);
            return Ok(0);
        }
        self.report(start, solved, record);
        if !brief {
            record.heuristic = (!spec.is_empty()).then(|| (*spec).to_owned());
            record.generated = Some(answer.nodes.generated);
            record.expanded = Some(answer.nodes.expanded);
            record.seconds = Some(answer.time.as_secs_f64());
        }
        let nodes = answer.nodes.generated;
        Ok(if method == Method::Fast { nodes / FAST_NODES_PER_NODE } else { nodes })
    }

    /// The search that the method asks for. It is kept out of line for the bare search's sake.
    #[inline(never)]
    fn run(
        &self,
        start: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        let run = |solver, request: &Request<'_>| match self.options.method {
            Method::Optimal if !self.options.all => {
                Solver::find_then_prove(solver, start, request, share)
            }
            Method::Fast => Solver::find(solver, start, request, share.times(FAST_NODES_PER_NODE)),
            _ => Solver::run(solver, start, &share.of(*request)),
        };
        match &self.deferred {
            Some(deferred) => deferred.run(&self.solver, request, run),
            None => run(&self.solver, request),
        }
    }

    /// Fills in the solution or the limit, and the bounds.
    #[inline]
    fn report(&self, start: &P::State, solved: &Solved<'_, P::State>, record: &mut SolveRecord) {
        let (puzzle, Answer { status, lower_bound, .. }) = (self.solver.puzzle(), &solved.answer);
        let best = solved.answer.best();
        (record.lower_bound, record.upper_bound) = (Some(*lower_bound), best.map(<[Move]>::len));
        let text = best.map(|moves| puzzle.format_moves(moves));
        if let Status::Limit(limit) = status {
            let least = counted(*lower_bound as usize, "move");
            let cause = match limit {
                _ if solved.is_interrupted => "stopped".to_owned(),
                Limit::Nodes if self.options.limits.max_nodes.is_none() => {
                    "found no solution at once, but may with --timeout".to_owned()
                }
                _ => format!("met {limit}"),
            };
            (record.status, record.best) = (Outcome::Limit, text);
            record.error = Some(format!("{cause}; a solution needs at least {least}"));
            return;
        }
        (record.status, record.optimal) =
            (Outcome::Solved, Some(matches!(status, Status::Solved(_))));
        if !self.options.brief {
            record.best.clone_from(&text);
        }
        (record.length, record.solution) = (record.upper_bound, text);
        record.digit = record.digit.map(|_| puzzle.goal_digit(solved.end.as_ref()?));
        if self.options.all {
            self.list(start, &solved.answer.solutions, record);
        }
        if self.options.show {
            record.pictures = self.draw_moves(start, best.unwrap_or_default());
        }
    }

    fn list(&self, start: &P::State, solutions: &[Vec<Move>], record: &mut SolveRecord) {
        let puzzle = self.solver.puzzle();
        record.solutions =
            Some(Some(solutions.iter().map(|moves| puzzle.format_moves(moves)).collect()));
        let digit = |moves: &Vec<Move>| puzzle.goal_digit(&puzzle.apply_all(start, moves)?);
        record.digits = solutions.iter().map_while(digit).collect();
    }

    /// The start and the state after each move, each under its caption.
    fn draw_moves(&self, start: &P::State, moves: &[Move]) -> Vec<String> {
        let puzzle = self.solver.puzzle();
        let name = |(&next, done)| format!("{done}. {}", puzzle.format_moves(&[next]));
        let names = moves.iter().zip(1..).map(name);
        let mut rest = moves.iter();
        let states =
            iter::successors(Some(start.clone()), |state| puzzle.apply(state, *rest.next()?));
        let draw =
            |(caption, state)| format!("{caption}\n{}", puzzle.draw(&state, self.options.colour));
        iter::once("start".to_owned()).chain(names).zip(states).map(draw).collect()
    }

    fn solve_in_stages(
        &self,
        start: &P::State,
        expert: &dyn Expert<P::State>,
        record: &mut SolveRecord,
    ) -> Result<()> {
        let (puzzle, started) = (self.solver.puzzle(), Instant::now());
        if let Some(reason) = puzzle.why_unsolvable(start) {
            record.refuse_as_unsolvable(&reason);
            return Ok(());
        }
        let Staged { stages, lengths, states } = Staged::solve(puzzle, expert, start)?;
        let moves: Vec<_> =
            stages.iter().map(|it| &*it.moves).filter(|it| !it.is_empty()).collect();
        (record.status, record.optimal) = (Outcome::Solved, Some(false));
        (record.length, record.solution) = (Some(lengths.iter().sum()), Some(moves.join(" ")));
        record.upper_bound = record.length;
        if !self.options.brief {
            record.seconds = Some(started.elapsed().as_secs_f64());
            record.best.clone_from(&record.solution);
        }
        (record.stages, record.stage_lengths) = (Some(Some(stages)), lengths);
        if self.options.show {
            record.pictures =
                states.iter().map(|it| puzzle.draw(it, self.options.colour)).collect();
        }
        Ok(())
    }
}
