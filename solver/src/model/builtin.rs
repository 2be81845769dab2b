//! The name for a puzzle that implements all the traits.

use super::{Notation, Puzzle, Searchable, Surveyable, Teachable};
use crate::error::{Error, Result};
use crate::input::Column;

/// A puzzle that comes with patdb, and so has tables and a spec language. It cannot be implemented
/// elsewhere: implement [`Puzzle`] and [`Heuristic`](super::Heuristic) instead.
#[allow(private_bounds, reason = "the private supertraits seal it")]
pub trait Builtin: Puzzle + Notation + Searchable + Surveyable + Teachable {
    /// Reads one state, in any form that `patdb solve --state` takes.
    ///
    /// # Errors
    /// [`Error::Invalid`] says what is wrong with the text.
    fn parse_state(&self, text: &str) -> Result<Self::State> {
        self.reader().whole(text, Column::State).map_err(Error::Invalid)
    }
}

impl<P: Notation + Searchable + Surveyable + Teachable> Builtin for P {}
