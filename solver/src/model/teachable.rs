//! A puzzle that may have a method for people.

use super::Puzzle;
use crate::error::Result;

pub(crate) trait Teachable: Puzzle {
    fn expert(&self) -> Option<&dyn Expert<Self::State>> {
        None
    }
}

/// A method that people can learn: quick, in stages, and not optimal.
pub(crate) trait Expert<S> {
    /// Solves a state that is solvable.
    fn solve(&self, state: &S) -> Result<Vec<Stage>>;

    /// The stage that a learner who has reached a solvable state should do next, unless it is
    /// solved. Unlike [`solve`](Self::solve), it looks for the work that is done already, however
    /// the puzzle is held.
    fn next_stage(&self, state: &S) -> Result<Option<Stage>>;
}

/// One named part of a solution by a method that people can learn.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// What the stage is called.
    pub name: String,
    /// Its moves, in the notation that `apply` reads.
    pub moves: String,
    /// The names of the sequences that it used.
    pub sequences: Vec<String>,
    /// What holds after it.
    #[serde(skip)]
    pub goal: String,
    /// A line for each thing that is done: what was recognised, the set-up and the sequence.
    #[serde(skip)]
    pub steps: Vec<String>,
}
