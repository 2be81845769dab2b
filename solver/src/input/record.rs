//! One row or object of a container, before the puzzle has read its state.

use std::sync::Arc;

use super::role::Role;
use super::{Claim, Column};

/// A goal, an event or a size, as it is written. Many records may share one.
pub(super) type Premise = (Role, Arc<str>);

pub(super) struct Record {
    pub name: Option<String>,
    /// The state's text, or why it cannot be found.
    pub state: Result<String, String>,
    pub column: Column,
    pub premises: Vec<Premise>,
    /// What the container took for granted in finding the state.
    pub assumption: Option<Assumption>,
    pub claim: Option<Box<Claim>>,
}

impl Record {
    pub(super) fn new(state: Result<String, String>) -> Self {
        let (name, premises, assumption, claim) = Default::default();
        Self { name, state, column: Column::State, premises, assumption, claim }
    }

    pub(super) fn assuming(self, assumption: Assumption) -> Self {
        Self { assumption: Some(assumption), ..self }
    }
}

/// The start of a name, short enough to be copied for any number of instances.
pub(super) fn shared_name(name: &str) -> String {
    name.chars().take(64).collect()
}

/// A reading that is likely, but that the user should hear of. Each is noted once in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Assumption {
    Algorithm,
    OddName,
    NumberedHeader,
    OtherCells,
    Several,
    Name,
    OwnGoal,
    UnknownEvent,
}

impl Assumption {
    pub(super) fn note(self) -> &'static str {
        match self {
            Self::Algorithm => {
                "the moves are an algorithm, so the state is the one that they solve"
            }
            Self::OddName => {
                "nothing is named `state`, so what looks like a state is read and the rest is \
                 skipped; to choose, pass --column NAME"
            }
            Self::NumberedHeader => "the numbers in the header are taken as the names of columns",
            Self::OtherCells => "the cells beside the state are skipped, but for a name before it",
            Self::Several => "several states stand together, and each is answered for itself",
            Self::Name => "what stands before the state is taken as its name",
            Self::OwnGoal => "this is the puzzle's own goal, and is not answered as an instance",
            Self::UnknownEvent => "the event that is given is taken to be this puzzle's",
        }
    }
}
