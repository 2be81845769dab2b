//! Exit statuses.

use std::io::ErrorKind;

use patdb::{Error, TableError};

use crate::console::Console;

/// How a run ended. Of several, the greatest applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    #[default]
    Done,
    Unsolvable,
    Limit,
    /// A claim that was checked is false, which counts for more than one that is left open.
    False,
    Invalid,
    Fault,
    Interrupted,
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Unsolvable | Self::False => 1,
            Self::Invalid => 2,
            Self::Fault => 3,
            Self::Limit => 4,
            Self::Interrupted => 130,
        }
    }

    /// Tells the user of an error, and returns the status that it calls for.
    pub(crate) fn report(error: &Error, console: &Console) -> Self {
        let exit = match error {
            // The reader has all that it wanted, as `head` does.
            Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => {
                return Self::Done;
            }
            Error::Table(TableError::Cancelled) => Self::Interrupted,
            Error::Invalid(_) | Error::Table(TableError::Unsupported(_)) => Self::Invalid,
            Error::Limit(_) => Self::Limit,
            _ => Self::Fault,
        };
        console.error(&error.to_string());
        exit
    }
}
