//! `solve`.

use std::iter;
use std::sync::Arc;

use patdb_generator::Event;
use patdb_generator::internal::Instant;

use super::solve_record::Listed;
use super::{Outcome, SolveRecord, Stream, Toolkit, with_puzzle};
use crate::error::{Error, Result};
use crate::input::{Batch, Input, counted};
use crate::model::{Builtin, Expert, Teachable};
use crate::search::{Aim, Answer, Limit, Limits, Move, Request, Status, Weight};
use crate::solve::{Deferred, Method, Options, Share, Solved, Solver, Staged, Wanted};

const UNMARKED: &str = "these answers need not be shortest, and the judge's format does not say \
                        which are: --format json has the field optimal";

/// How to solve. The default is what `patdb solve` does with no flags.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[allow(clippy::struct_excessive_bools, reason = "they are independent flags")]
pub struct SolveOptions {
    /// The method.
    pub method: Method,
    /// The heuristic's spec. Without one, `pdb` is used, and easy instances may be answered before
    /// its tables are built.
    pub heuristic: Option<String>,
    /// A factor on the heuristic of IDA* or A*, from 1 to 100. The search is then quicker, and its
    /// solution at most so many times as long as the shortest.
    pub weight: Option<f64>,
    /// The limits for each instance.
    pub limits: Limits,
    /// Lists every shortest solution.
    pub all: bool,
    /// With `all`, also lists those that are up to so many moves longer.
    pub slack: Option<u32>,
    /// Lists so many of the shortest solutions, with commuting moves in one order.
    pub solutions: Option<usize>,
    /// Under `slack` or `solutions`, lets a long search send the lines of its record's text as
    /// [`Event::Lines`] when it finds them. The text then leaves those out.
    pub streams: bool,
    /// Makes a record's text draw the state after each move or stage.
    pub show: bool,
    /// Lets those drawings use a terminal's colours.
    pub colour: bool,
    /// Leaves out `heuristic`, `generated`, `expanded` and `seconds`, and `best` where that is the
    /// `solution`, which the easiest instances would notice.
    pub brief: bool,
}

impl SolveOptions {
    /// The list that goes beyond the shortest solutions, if one is asked for.
    fn next_best(&self) -> Result<Option<Wanted>> {
        let refusal = match (self.solutions, self.slack, self.all) {
            (None, None, _) => return Ok(None),
            (_, Some(_), false) => "--slack needs --all",
            (Some(_), _, true) => "--solutions cannot go with --all",
            (Some(0), ..) => "--solutions must be at least 1",
            _ if self.method != Method::Optimal => "--solutions and --slack need --method optimal",
            _ if self.weight.is_some() => "--solutions and --slack cannot go with --weight",
            (Some(count), ..) => return Ok(Some(Wanted::Shortest(count))),
            (_, Some(slack), _) => return Ok(Some(Wanted::Within(slack))),
        };
        Err(Error::invalid(refusal))
    }
}

impl Toolkit {
    /// The methods that this puzzle has.
    pub fn methods(&self) -> Vec<Method> {
        let has_expert = with_puzzle!(&self.puzzle, puzzle => puzzle.expert().is_some());
        Method::ALL.iter().copied().filter(|&it| it != Method::CornersFirst || has_expert).collect()
    }

    pub(super) fn require_method(&self, method: Method) -> Result<()> {
        if self.methods().contains(&method) {
            return Ok(());
        }
        let name = method.name();
        Err(Error::invalid(format!(
            "this puzzle, with these puzzle options, has no method {name}: leave out --method"
        )))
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
    solver: Arc<Solver<P>>,
    /// The real solver, if `solver` only stands in for it.
    deferred: Option<Arc<Deferred<P>>>,
    options: SolveOptions,
    next_best: Option<Wanted>,
    /// Whether the exact search is all that can be needed, since its table is exact and it has no
    /// limit. Such instances come by the million.
    is_bare: bool,
}

impl<P: Builtin> Solve<P> {
    pub(super) fn new(toolkit: &Toolkit, puzzle: &Arc<P>, options: &SolveOptions) -> Result<Self> {
        let &SolveOptions { method, all, limits, .. } = options;
        let (name, is_staged) = (method.name(), method == Method::CornersFirst);
        let weight = options.weight.map(Weight::new).transpose()?.flatten();
        let conflicts = [
            ("--all", all && (is_staged || method == Method::Fast)),
            ("a limit", limits != Limits::default() && is_staged),
            ("--weight", options.weight.is_some() && !method.takes_weight()),
        ];
        if let Some((option, _)) = conflicts.into_iter().find(|&(_, conflicts)| conflicts) {
            return Err(Error::Invalid(format!("{option} cannot go with --method {name}")));
        } else if all && weight.is_some() {
            return Err(Error::invalid("--all lists shortest solutions: leave out --weight"));
        }
        toolkit.require_method(method)?;
        let next_best = options.next_best()?;
        if next_best.is_some() {
            puzzle.require_reversible("a list of longer solutions")?;
        }
        let advises = method == Method::Optimal;
        let mut chosen = Options { advises, ..toolkit.options(options.heuristic.as_deref()) };
        let mut deferred = None;
        if P::HAS_SET_UP
            && limits.timeout.is_some()
            && next_best.is_none()
            && matches!(
                (method, weight, &chosen.heuristic),
                (Method::Optimal | Method::Fast, None, None)
            )
        {
            let defer = || Ok(Deferred::new(puzzle, method, chosen.clone()));
            deferred = Some(toolkit.solvers.get((method, None), &chosen, defer)?);
            chosen = toolkit.options(None).heuristic("zero");
        }
        let solver = toolkit.solver(puzzle, (method, weight), &chosen)?;
        if (all || next_best.is_some()) && !solver.is_admissible() {
            let name = solver.heuristic();
            return Err(Error::Invalid(format!(
                "a list starts with the shortest solutions, which {name} may miss: vouch that it is admissible"
            )));
        }
        let may_be_longer = weight.is_some() || method == Method::Fast && !solver.is_exact;
        if P::HAS_GOAL_DIGIT && options.brief && may_be_longer {
            toolkit.store.monitor().note(UNMARKED);
        }
        let is_plain = method.stores_states() || weight.is_some();
        let is_bare =
            solver.is_exact && limits == Limits::default() && !is_plain && next_best.is_none();
        Ok(Self { solver, deferred, options: options.clone(), next_best, is_bare })
    }

    pub(super) fn blank(&self) -> SolveRecord {
        let mut record = SolveRecord::default();
        self.add_extra_fields(&mut record);
        record
    }

    #[inline]
    fn add_extra_fields(&self, record: &mut SolveRecord) {
        record.digit = P::HAS_GOAL_DIGIT.then_some(None);
        record.solutions = (self.options.all || self.next_best.is_some()).then_some(None);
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
        Ok(self.is_settled().then_some(nodes))
    }

    /// See [`Solver::is_settled`].
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        let solver = self.deferred.as_deref().map_or(Some(&*self.solver), Deferred::solver);
        solver.is_some_and(Solver::is_settled)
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
        let solved = match self.next_best {
            Some(wanted) => self.list_next_best(start, wanted, share, record),
            None => self.run(start, self.options.limits, share),
        };
        // Looking at the answer where it lies spares the easiest instances a copy.
        let Ok(solved @ Solved { answer, spec, .. }) = &solved else { return solved.map(|_| 0) };
        if let Status::Unsolvable(reason) = &answer.status {
            record.refuse_as_unsolvable(reason);
            return Ok(0);
        }
        self.report(start, solved, record);
        if !self.options.brief {
            record.heuristic = (!spec.is_empty()).then(|| (*spec).to_owned());
            record.generated = Some(answer.nodes.generated);
            record.expanded = Some(answer.nodes.expanded);
            record.seconds = Some(answer.time.as_secs_f64());
        }
        Ok(self.solver.effort(answer))
    }

    /// Searches within `limits`, which differ from the options' only in depth.
    #[inline(always)]
    pub(super) fn run(
        &self,
        start: &P::State,
        limits: Limits,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        let (aim, detailed) =
            (if self.options.all { Aim::All } else { Aim::First }, !self.options.brief);
        let request = Request { aim, detailed, ..Request::new(self.solver.budget(limits)) };
        if self.is_bare {
            self.solver.run(start, &share.of(request))
        } else {
            self.run_method(start, &request, share)
        }
    }

    /// Work on one thread may be dropped and done again, so it sends no lines.
    #[inline(never)]
    fn list_next_best(
        &self,
        start: &P::State,
        wanted: Wanted,
        share: Share,
        record: &mut SolveRecord,
    ) -> Result<Solved<'_, P::State>> {
        let request = Request::new(self.solver.budget(self.options.limits));
        let streams = self.options.streams && matches!(share, Share::AllThreads);
        let on_found = |moves: &[Move]| {
            if streams {
                request.budget.monitor.send(Event::Lines(&record.line(&self.listed(start, moves))));
            }
        };
        let solved = self.solver.next_best(start, (&request, share), wanted, &on_found)?;
        record.is_sent = streams;
        Ok(solved)
    }

    /// It is kept out of line for the bare search's sake.
    #[inline(never)]
    fn run_method(
        &self,
        start: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        match &self.deferred {
            Some(deferred) => deferred.answer(&self.solver, start, request, share),
            None => self.solver.answer(start, request, share),
        }
    }

    /// Fills in the solution or the limit, and the bounds.
    #[inline]
    fn report(&self, start: &P::State, solved: &Solved<'_, P::State>, record: &mut SolveRecord) {
        let (puzzle, Answer { status, lower_bound, .. }) = (self.solver.puzzle(), &solved.answer);
        let best = solved.answer.best();
        (record.lower_bound, record.upper_bound) = (Some(*lower_bound), best.map(<[Move]>::len));
        let text = best.map(|moves| puzzle.format_solution(start, moves));
        if record.solutions.is_some() && !solved.answer.solutions.is_empty() {
            record.set_list(solved.answer.solutions.iter().map(|moves| self.listed(start, moves)));
        }
        if let Status::Limit(limit) = status {
            let least = counted(*lower_bound as usize, "move");
            let cause = match limit {
                _ if solved.is_interrupted => "stopped".to_owned(),
                Limit::Nodes if self.options.limits.max_nodes.is_none() => {
                    "found no solution at once, but may with --timeout".to_owned()
                }
                Limit::Depth if !self.solver.is_admissible() => {
                    format!(
                        "{} puts every solution beyond {limit}, and may overestimate",
                        solved.spec
                    )
                }
                _ => format!("met {limit}"),
            };
            (record.status, record.best) = (Outcome::Limit, text);
            record.error = Some(match record.solutions().len() {
                0 => format!("{cause}; a solution needs at least {least}"),
                listed => format!("{cause} after listing {}", counted(listed, "solution")),
            });
            return;
        }
        (record.status, record.optimal) =
            (Outcome::Solved, Some(matches!(status, Status::Solved(_))));
        if !self.options.brief {
            record.best.clone_from(&text);
        }
        (record.length, record.solution) = (record.upper_bound, text);
        record.digit = record.digit.map(|_| puzzle.goal_digit(solved.end.as_ref()?));
        if self.options.show {
            record.pictures =
                self.draw_moves(start, record.solution.as_deref().unwrap_or_default());
        }
    }

    fn listed(&self, start: &P::State, moves: &[Move]) -> Listed {
        let puzzle = self.solver.puzzle();
        let end = P::HAS_GOAL_DIGIT.then(|| puzzle.apply_all(start, moves)).flatten();
        (
            puzzle.format_solution(start, moves),
            moves.len(),
            end.and_then(|it| puzzle.goal_digit(&it)),
        )
    }

    /// The start and the state after each move of a solution, each under its caption.
    fn draw_moves(&self, start: &P::State, solution: &str) -> Vec<String> {
        let puzzle = self.solver.puzzle();
        let mut rest = puzzle.move_words(solution);
        let names =
            puzzle.move_words(solution).zip(1..).map(|(word, done)| format!("{done}. {word}"));
        let after = |state: &P::State| Some(puzzle.apply_text(state, rest.next()?).ok()?.0);
        let draw =
            |(caption, state)| format!("{caption}\n{}", puzzle.draw(&state, self.options.colour));
        let states = iter::successors(Some(start.clone()), after);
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
