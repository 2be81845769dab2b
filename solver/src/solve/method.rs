//! The ways of solving, and the solver that each needs.

use std::str::FromStr;
use std::sync::Arc;

use patdb_generator::Size;

use super::{Options, Share, Solved, Solver};
use crate::error::{Error, Result};
use crate::input::quote;
use crate::model::{Builtin, Puzzle};
use crate::search::{Aim, Answer, Limit, Request, Status, Strategy, Weight};

/// By `fast`, even an easy instance takes many nodes, so each counts for less when instances are
/// shared among threads.
const FAST_NODES_PER_NODE: u64 = 16;

/// A way of solving. It parses from its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "&str", try_from = "String")]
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
    /// `astar`: A* with a heuristic. It meets each state about once, but must store them all.
    AStar,
    /// `bidirectional`: breadth-first search from the start and from the goal, with no table.
    Bidirectional,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[
        Self::Optimal,
        Self::BreadthFirst,
        Self::CornersFirst,
        Self::Fast,
        Self::AStar,
        Self::Bidirectional,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::BreadthFirst => "bfs",
            Self::CornersFirst => "corners-first",
            Self::Fast => "fast",
            Self::AStar => "astar",
            Self::Bidirectional => "bidirectional",
        }
    }

    /// Whether a heuristic guides it on this puzzle. If not, it is an error to have `given` one.
    pub(crate) fn takes_heuristic<P: Builtin>(
        self,
        puzzle: &Arc<P>,
        given: Option<&str>,
    ) -> Result<bool> {
        let why_not = match self {
            Self::Optimal | Self::AStar => return Ok(true),
            Self::Fast if puzzle.finders().is_empty() => return Ok(true),
            Self::Fast => " on this puzzle, where it has tables of its own",
            Self::BreadthFirst | Self::Bidirectional | Self::CornersFirst => "",
        };
        let refusal = || format!("a heuristic cannot go with --method {}{why_not}", self.name());
        given.map_or(Ok(false), |_| Err(Error::Invalid(refusal())))
    }

    pub(crate) fn takes_weight(self) -> bool {
        matches!(self, Self::Optimal | Self::AStar)
    }

    /// Whether it keeps every state that it meets.
    pub(crate) fn stores_states(self) -> bool {
        matches!(self, Self::AStar | Self::BreadthFirst | Self::Bidirectional)
    }
}

impl From<Method> for &str {
    fn from(method: Method) -> Self {
        method.name()
    }
}

impl TryFrom<String> for Method {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|method| method.name() == name);
        found.ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|method| method.name()).collect();
            Error::invalid(format!(
                "there is no method {}: expected {}",
                quote(name),
                names.join(", ")
            ))
        })
    }
}

impl<P: Builtin> Solver<P> {
    /// A solver that [answers](Self::answer) by `method`. The method for people searches nothing,
    /// so it gets one that has no tables.
    pub(crate) fn by_method(
        puzzle: &Arc<P>,
        (method, weight): (Method, Option<Weight>),
        options: &Options,
    ) -> Result<Self> {
        // A beam on the caller's heuristic takes the place of a puzzle's own finders.
        let is_guided = method == Method::Fast && options.own.is_some()
            || method.takes_heuristic(puzzle, options.heuristic.as_deref())?;
        if method.stores_states() {
            puzzle.require_reversible(&format!("--method {}", method.name()))?;
        }
        let mut solver = match method {
            Method::AStar => Self::with_room_for_states(puzzle, options)?,
            _ if is_guided => Self::shared(puzzle, options)?,
            Method::Fast => Self::shared(puzzle, &options.clone().heuristic("zero"))?,
            _ => Self::blind(puzzle, method == Method::Bidirectional, options)?,
        };
        (solver.method, solver.weight) = (method, weight.filter(|_| method.takes_weight()));
        Ok(solver)
    }

    /// The states get what the tables leave of the memory. `pdb` takes only half of it, if it can.
    fn with_room_for_states(puzzle: &Arc<P>, options: &Options) -> Result<Self> {
        let Some(memory) = options.memory else { return Self::shared(puzzle, options) };
        let half = options.clone().memory(Size(memory.0 / 2));
        let mut solver = Self::shared(puzzle, &half).or_else(|_| Self::shared(puzzle, options))?;
        solver.memory = Some(Size(memory.0 - solver.bytes));
        Ok(solver)
    }
}

impl<P: Puzzle> Solver<P> {
    /// Runs the search that the solver's method asks for.
    pub(crate) fn answer(
        &self,
        state: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        let Self { method, weight, has_tie_rule, .. } = *self;
        let plain =
            request.plain || weight.is_some() || method.stores_states() || self.own.is_some();
        if method == Method::Fast {
            return self.find(
                state,
                &Request { plain: false, ..*request },
                share.times(FAST_NODES_PER_NODE),
            );
        } else if !plain && request.aim == Aim::First {
            return self.find_then_prove(state, request, share);
        }
        let strategy =
            if method == Method::AStar { Strategy::BestFirst } else { Strategy::Deepening };
        let mut request = Request { plain, strategy, weight, has_tie_rule, ..share.of(*request) };
        if method.stores_states() && !request.parallel {
            let threads = rayon::current_num_threads() as u64;
            request.budget.memory = request.budget.memory.map(|memory| Size(memory.0 / threads));
        }
        let mut solved = self.run(state, &request)?;
        if let Status::Solved(moves) = &solved.answer.status
            && weight.is_some()
            && !moves.is_empty()
        {
            solved.answer.status = Status::Unproved(moves.clone());
        }
        Ok(solved)
    }

    /// What a [`Scheduler`](super::Scheduler) should count an answer as, in nodes. A search that ran
    /// out of one thread's share of the memory must be tried again with all of it.
    #[inline]
    pub(crate) fn effort(&self, answer: &Answer) -> u64 {
        match answer.status {
            _ if self.method == Method::Fast => answer.nodes.generated / FAST_NODES_PER_NODE,
            Status::Limit(Limit::Memory) => u64::MAX,
            _ => answer.nodes.generated,
        }
    }

    /// Whether answers no longer depend on the instances' order, in which stand-ins are used up.
    /// Under the caller's own heuristic they always take turns: it may serve one thread at a time, and
    /// an instance's clock would then run while it waits for the others.
    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        match self.method {
            _ if self.own.is_some() => false,
            Method::Optimal | Method::AStar => self.is_open(),
            Method::Fast => self.is_open_to_find(),
            Method::BreadthFirst | Method::Bidirectional | Method::CornersFirst => true,
        }
    }
}
