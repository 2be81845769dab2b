//! The options with which a puzzle is opened by name.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use patdb_generator::{Size, Store};
use serde::de::{Deserialize, Deserializer, Error as _};

use crate::error::{Error, Result};

/// How to open a [`Toolkit`](crate::Toolkit). Each field is the command line's option of that name,
/// and a puzzle refuses those that do not apply to it.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Tiles: `blank-last`, `blank-first`, or a whole board. Cube and defined puzzles: a state.
    pub goal: Option<String>,
    /// Cube: the order of facelets, `urfdlb`, `ulfrbd` or `net`.
    pub layout: Option<String>,
    /// Cube: a knowledge base for the corners-first method.
    pub sequences: Option<PathBuf>,
    /// Cube and defined puzzles: the only moves to use, such as `R,U`.
    pub moves: Option<String>,
    /// Cube and defined puzzles: `half` or `quarter`. The cube also has `slice`.
    pub metric: Option<String>,
    /// Cube and defined puzzles: the only pieces to solve.
    pub only: Option<String>,
    /// Cube: a step to solve, such as `cross`, instead of the whole cube.
    pub step: Option<String>,
    /// Cube: take the best of all the ways to hold it.
    pub neutral: bool,
    /// Cube: a last turn of U costs nothing.
    pub auf: bool,
    /// The most for tables and stored states, and the size of `pdb`.
    #[serde(deserialize_with = "size")]
    pub memory: Option<Size>,
    /// Where tables are kept, with the monitor that gets notes and progress. The default is the
    /// [`default_folder`](crate::default_folder).
    #[serde(skip)]
    pub store: Option<Store>,
}

/// Reads a size that is written as on the command line.
fn size<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Size>, D::Error> {
    Option::<String>::deserialize(from)?
        .map(|text| text.parse())
        .transpose()
        .map_err(D::Error::custom)
}

impl Settings {
    /// The size in a name such as `hanoi:9`, unless the name is not of this family. Such a puzzle
    /// has no options.
    pub(crate) fn size_in(
        &self,
        name: &str,
        family: &str,
        sizes: RangeInclusive<usize>,
    ) -> Result<Option<usize>> {
        let (stem, size) = name.split_once(':').unwrap_or((name, ""));
        if stem != family || Path::new(name).is_file() {
            return Ok(None);
        }
        self.allow(family, &[])?;
        let (least, most) = (sizes.start(), sizes.end());
        let refusal =
            || Error::invalid(format!("expected {family}:N, with N from {least} to {most}"));
        size.parse().ok().filter(|size| sizes.contains(size)).ok_or_else(refusal).map(Some)
    }

    /// Refuses every puzzle option but those named, since none may be ignored.
    pub(crate) fn allow(&self, puzzle: &str, allowed: &[&str]) -> Result<()> {
        let given = [
            ("goal", self.goal.is_some()),
            ("layout", self.layout.is_some()),
            ("sequences", self.sequences.is_some()),
            ("moves", self.moves.is_some()),
            ("metric", self.metric.is_some()),
            ("only", self.only.is_some()),
            ("step", self.step.is_some()),
            ("neutral", self.neutral),
            ("auf", self.auf),
        ];
        match given.iter().find(|(option, is_given)| *is_given && !allowed.contains(option)) {
            Some((option, _)) => {
                Err(Error::invalid(format!("--{option} does not apply to {puzzle}: leave it out")))
            }
            None => Ok(()),
        }
    }
}
