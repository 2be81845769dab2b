//! All that the commands need from a built-in puzzle.

use std::sync::Arc;

use patdb_generator::{Size, Store};

use super::puzzle::write_moves;
use super::{Census, CensusRequest, Puzzle, Random, Sampler, Searcher, census, scramble};
use crate::error::{Error, Result};
use crate::heuristic::{Plan, Vocabulary};
use crate::input::{Column, Reader, counted};
use crate::search::Move;

/// A puzzle that comes with patdb, and so has tables and a spec language. It cannot be implemented
/// elsewhere: implement [`Puzzle`] and [`Heuristic`](super::Heuristic) instead.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Builtin: Puzzle + Engine {
    /// Reads one state, in any form that `patdb solve --state` takes.
    ///
    /// # Errors
    /// [`Error::Invalid`] says what is wrong with the text.
    fn parse_state(&self, text: &str) -> Result<Self::State> {
        self.reader().whole(text, Column::State).map_err(Error::Invalid)
    }
}

impl<P: Engine> Builtin for P {}

/// A weaker plan that is worth trying before the real one's tables are built.
pub(crate) struct WarmUp<T> {
    pub plan: Plan<T>,
    /// The nodes that it may generate, over all instances, before the next plan takes over: about
    /// as much work as building that one.
    pub budget: u64,
}

/// What `compare` runs when it is not told.
pub(crate) struct Ladder {
    /// Weakest first.
    pub specs: Vec<String>,
    /// So many instances, at this depth or else uniformly random, let it finish within a minute.
    pub count: usize,
    pub depth: Option<u32>,
}

/// One named part of an [`Expert`]'s solution.
pub(crate) struct Stage {
    pub name: String,
    /// What holds after it.
    pub goal: String,
    /// The names of the sequences that it used.
    pub sequences: Vec<String>,
    /// A line for each thing that is done: what was recognised, the set-up and the sequence.
    pub steps: Vec<String>,
    /// In the notation that [`Engine::apply_text`] reads, by which they are replayed and counted.
    pub moves: String,
}

/// A method that people can learn: quick, in stages, and not optimal.
pub(crate) trait Expert<S>: Send + Sync {
    /// Solves a state that is solvable.
    fn solve(&self, state: &S) -> Result<Vec<Stage>>;
}

/// Every move of a built-in puzzle has an inverse among its moves.
pub(crate) trait Engine: Puzzle + Vocabulary + Sized {
    /// What `--method` calls the puzzle's [`expert`](Self::expert), if it has one.
    const EXPERT_METHOD: Option<&'static str> = None;
    /// A field that `solve` adds to its JSON and CSV, filled by [`goal_value`](Self::goal_value).
    const GOAL_FIELD: Option<&'static str> = None;

    fn reader(&self) -> Box<dyn Reader<Self::State>>;

    /// The solved state, where there is only one.
    fn goal(&self) -> Option<Self::State>;

    /// Applies moves as a person writes them. Returns the new state, and their length in the
    /// puzzle's metric.
    fn apply_text(&self, state: &Self::State, text: &str) -> Result<(Self::State, usize), String>;

    /// One line on how moves are written.
    fn notation(&self) -> String;

    /// A picture, each line ending in `\n`. With `colour` it may hold ANSI codes.
    fn draw(&self, state: &Self::State, colour: bool) -> String;

    /// A uniformly random solvable state.
    fn random_state(&self, random: &mut Random) -> Result<Self::State>;

    /// Opens the plan's tables, building those that are missing.
    fn compile(
        self: &Arc<Self>,
        plan: &Plan<Self::Term>,
        store: &Store,
    ) -> Result<Box<dyn Searcher<Self>>>;

    fn ladder(&self) -> Ladder;

    /// Weaker plans, weakest first, for answering easy instances without waiting for `plan`.
    fn warm_ups(&self, _plan: &Plan<Self::Term>) -> Vec<WarmUp<Self::Term>> {
        Vec::new()
    }

    /// Something to say on standard error before any command, such as which goal is assumed.
    fn notice(&self) -> Option<String> {
        None
    }

    /// Lines of fact for `patdb heuristics`, such as the number of states.
    fn facts(&self, _memory: Size) -> Vec<String> {
        Vec::new()
    }

    /// Called only if there is an [`EXPERT_METHOD`](Self::EXPERT_METHOD).
    fn expert(&self, _store: &Store) -> Result<Option<Box<dyn Expert<Self::State>>>> {
        Ok(None)
    }

    /// The value of [`GOAL_FIELD`](Self::GOAL_FIELD) for a solved state.
    fn goal_value(&self, _end: &Self::State) -> Option<u32> {
        None
    }

    /// Appends the text answer for a solved instance, ending in `\n`.
    fn write_answer(
        &self,
        name: Option<&str>,
        moves: &[Move],
        _end: &Self::State,
        text: &mut String,
    ) {
        text.extend(name.into_iter().flat_map(|name| [name, ": "]));
        write_moves(self, moves, text);
        let lead = if moves.is_empty() { "Already solved" } else { "" };
        text.extend([lead, " (", &counted(moves.len(), "move"), ")\n"]);
    }

    /// Counts the states at each distance. The default hashes whole states, which suits only the
    /// first levels of a large puzzle.
    fn census(&self, request: &mut CensusRequest<'_>) -> Result<Census> {
        census::by_hashing(self, request)
    }

    /// Roughly the memory that one state takes, with what it points to.
    fn state_bytes(&self) -> usize {
        size_of::<Self::State>()
    }

    /// Draws states that are exactly `depth` moves from the goal. An override that knows such a
    /// depth not to exist, or to be out of reach, says so and otherwise calls the default's function.
    fn at_depth(self: &Arc<Self>, depth: u32, store: &Store) -> Result<Sampler<Self::State>> {
        scramble::at_depth(self, depth, store)
    }

    /// All the states that are farthest from the goal, in a fixed order.
    fn hardest(&self, store: &Store) -> Result<Vec<Self::State>> {
        scramble::hardest(self, store)
    }

    /// Numbers from 0 the classes of states that have different legal moves, such as by the
    /// blank's cell. A class and a move must decide the next class, and classes must be equally
    /// large. `None` if there are no such classes, which rules out predicting node counts.
    fn class_of(&self, _state: &Self::State) -> Option<usize> {
        Some(0)
    }
}
