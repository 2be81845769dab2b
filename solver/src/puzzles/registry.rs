//! The one place that maps names to puzzles, and tables back to their abstractions.

use std::path::PathBuf;
use std::sync::Arc;

use patdb_generator::{Abstraction, Blueprint, Compressed};

use super::{Engine, cube, rotation, tiles, tws};
use crate::error::{Error, Result};
use crate::input::quote;

/// How the puzzles are named, for help and for errors.
pub(crate) const NAMES: &str =
    "rotation, cube, tiles:WxH (or 8-puzzle, 15-puzzle, 24-puzzle), or the path of a .tws file";

/// Work that is written once for all puzzles.
pub(crate) trait Job {
    type Output;

    fn run<P: Engine>(&mut self, puzzle: P) -> Result<Self::Output>;
}

/// The options that choose a variant of a puzzle, as they were typed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    pub goal: Option<String>,
    pub layout: Option<String>,
    pub sequences: Option<PathBuf>,
    pub moves: Option<String>,
    /// `half` or `quarter`.
    pub metric: Option<String>,
    pub only: Option<String>,
}

impl Variant {
    /// Refuses every option but those named, since none may be ignored.
    pub(crate) fn allow(&self, puzzle: &str, allowed: &[&str]) -> Result<()> {
        let given = [
            ("goal", self.goal.is_some()),
            ("layout", self.layout.is_some()),
            ("sequences", self.sequences.is_some()),
            ("moves", self.moves.is_some()),
            ("metric", self.metric.is_some()),
            ("only", self.only.is_some()),
        ];
        match given.iter().find(|(option, is_given)| *is_given && !allowed.contains(option)) {
            Some((option, _)) => {
                Err(Error::invalid(format!("--{option} does not apply to {puzzle}: leave it out")))
            }
            None => Ok(()),
        }
    }
}

/// Runs a job on the puzzle with this name.
pub(crate) fn open<J: Job>(name: &str, variant: &Variant, job: &mut J) -> Result<J::Output> {
    (rotation::open(name, variant, job))
        .or_else(|| cube::open(name, variant, job))
        .or_else(|| tiles::open(name, variant, job))
        .or_else(|| tws::open(name, variant, job))
        .unwrap_or_else(|| {
            Err(Error::invalid(format!("there is no puzzle {}: expected {NAMES}", quote(name))))
        })
}

/// The abstraction of which a file claims to be the table. The claim is untrusted: it is accepted
/// only if that abstraction has the very same blueprint.
pub(crate) fn rebuild(claim: &Blueprint) -> Option<Arc<dyn Abstraction>> {
    let (scheme, factor) = Compressed::split_scheme(&claim.scheme).unwrap_or((&claim.scheme, 1));
    let puzzles = [rotation::rebuild, cube::rebuild, tiles::rebuild, tws::rebuild];
    let mut abstraction = puzzles.iter().find_map(|rebuild| rebuild(scheme, &claim.recipe))?;
    if factor > 1 {
        abstraction = Arc::new(Compressed::new(abstraction, factor).ok()?);
    }
    (abstraction.blueprint() == *claim).then_some(abstraction)
}
