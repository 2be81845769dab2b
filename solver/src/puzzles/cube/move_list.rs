//! The moves that `--moves` lists. They and their multiples are all that may be played.

use std::fmt;
use std::str::FromStr;

use super::geometry::Face;
use super::moves::{Layers, Turn};
use super::notation;

#[derive(Clone, Debug)]
pub(super) struct MoveList {
    pub(super) generators: Vec<Turn>,
}

impl MoveList {
    pub(super) fn faces() -> Self {
        Self { generators: Face::ALL.map(|face| Turn::new(Layers::Outer, face, 1)).into() }
    }

    pub(super) fn faces_and_slices() -> Self {
        let is_layer = |turn: &Turn| matches!(turn.layers(), Layers::Outer | Layers::Slice);
        Self { generators: Turn::all().filter(|it| is_layer(it) && it.quarters() == 1).collect() }
    }

    pub(super) fn carries_centres(&self) -> bool {
        self.generators.iter().any(|turn| turn.layers() != Layers::Outer)
    }

    /// Whether a turn is a multiple of a listed move.
    pub(super) fn allows(&self, turn: Turn) -> bool {
        self.generators.iter().any(|listed| {
            (1..4).any(|times| listed.with_quarters(listed.quarters() * times) == Some(turn))
        })
    }
}

/// Reads `R,U`, `R U` or `<R,U>`.
impl FromStr for MoveList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let generators = notation::parse(&list.replace(['<', '>', '[', ']'], " "))
            .map_err(|error| error.to_string())?;
        match generators.iter().find(|turn| turn.is_rotation()) {
            Some(rotation) => {
                Err(format!("{rotation} only changes how the cube is held: leave it out"))
            }
            None if generators.is_empty() => Err("expected some moves, as in R,U".to_owned()),
            None => Ok(Self { generators }),
        }
    }
}

impl fmt::Display for MoveList {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&notation::format(&self.generators).replace(' ', ","))
    }
}
