//! A puzzle whose states can be counted and drawn at random.

use std::sync::Arc;

use patdb_generator::Store;

use super::{Puzzle, Random};
use crate::error::{Error, Result};
use crate::search::{Budget, fingerprint};

/// The number of states at each distance from the goal. A census that is neither complete nor as
/// deep as was asked has run out of memory.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Census {
    pub counts: Vec<u64>,
    /// Whether it is known that no state lies deeper.
    pub is_complete: bool,
}

/// What counting or drawing states has to work with.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub store: &'a Store,
    /// Its `max_depth` is the last distance that a census counts.
    pub budget: Budget<'a>,
}

/// Draws one state after another.
pub(crate) type Sampler<S> = Box<dyn FnMut(&mut Random) -> Result<S> + Send>;

/// Every move must have an inverse among the puzzle's moves.
///
/// The last three methods are short cuts. Where one gives `None`, `survey` does the job in a way
/// that works for any puzzle, but reaches only the first levels of a large one.
pub(crate) trait Surveyable: Puzzle {
    /// The most moves in a scramble, if a search can be held to that.
    const LONGEST_SCRAMBLE: Option<u32> = None;

    /// The solved state, where there is one to start from.
    fn goal(&self) -> Option<Self::State>;

    /// Whether other states than the [`goal`](Self::goal) count as solved too, as under `--only`.
    fn is_goal_partial(&self) -> bool {
        false
    }

    /// The state as it would be if it were written down and read again. That differs where moves
    /// change which pieces a partial goal's names stand for.
    fn as_instance(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// A state's fingerprint, of only that which decides how it can be solved.
    fn fingerprint(&self, state: &Self::State) -> u128 {
        fingerprint(state)
    }

    /// For a search from both ends, a goal for each fingerprint that `start` may reach.
    fn goals(&self, _start: &Self::State) -> Result<impl Iterator<Item = Self::State>> {
        Ok(self.goal().into_iter())
    }

    /// A uniformly random solvable state.
    fn random_state(&self, random: &mut Random) -> Self::State;

    /// Roughly the memory that one state takes, with what it points to.
    fn state_bytes(&self) -> usize {
        size_of::<Self::State>()
    }

    /// Numbers from 0 the classes of states that have different legal moves, such as by the
    /// blank's cell. A class and a move must decide the next class, and classes must be equally
    /// large. `None` if there are no such classes, which rules out predicting node counts.
    fn class_of(&self, _state: &Self::State) -> Option<usize> {
        Some(0)
    }

    /// Counts the states up to the budget's depth, and tells `on_level` each count as it is known.
    fn census(
        &self,
        _survey: Survey<'_>,
        _on_level: &mut dyn FnMut(u64),
    ) -> Result<Option<Census>> {
        Ok(None)
    }

    /// Draws states that are exactly `depth` moves from the goal. A depth that is known not to
    /// exist, or to be out of reach, is an error.
    fn at_depth(
        self: &Arc<Self>,
        _depth: u32,
        _survey: Survey<'_>,
    ) -> Result<Option<Sampler<Self::State>>> {
        Ok(None)
    }

    /// All the states that are farthest from the goal, in a fixed order.
    fn hardest(&self, _survey: Survey<'_>) -> Result<Option<Vec<Self::State>>> {
        Ok(None)
    }
}

/// Draws uniformly from `states`.
pub(crate) fn among<S: Clone + Send + 'static>(states: Vec<S>) -> Sampler<S> {
    Box::new(move |random| Ok(states[random.below(states.len())].clone()))
}

pub(crate) fn no_such_depth(depth: u32, deepest: u32) -> Error {
    Error::invalid(format!("no state needs {depth} moves: the hardest need {deepest}"))
}

pub(crate) fn too_large_for_hardest() -> Error {
    Error::invalid(
        "finding the hardest states means visiting every state, and this puzzle has too many: \
         use --depth",
    )
}
