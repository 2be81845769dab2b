//! The puzzles, the traits that they fill, and the work that is written once against those traits.

mod census;
mod cube;
mod engine;
mod options;
mod puzzle;
mod random;
pub(crate) mod registry;
mod respell;
mod rotation;
mod scramble;
mod searcher;
mod solver;
mod tiles;
mod tws;

pub(crate) use census::{Census, CensusRequest};
pub use cube::{HeldCube, RubiksCube};
pub use engine::Builtin;
pub(crate) use engine::{Engine, Expert, Ladder, Stage, WarmUp};
pub use options::Options;
pub(crate) use options::default_folder;
pub(crate) use puzzle::write_moves;
pub use puzzle::{Heuristic, Puzzle};
pub(crate) use random::Random;
pub use rotation::{Rotation, RotationBoard};
pub(crate) use scramble::Sampler;
pub(crate) use searcher::{Distribution, Searcher, SimpleTree};
pub(crate) use solver::Solved;
pub use solver::Solver;
pub use tiles::{TileBoard, Tiles};
pub use tws::{Position as TwsPosition, Tws};

/// Whether `PATDB_PORTABLE=1` asks for each vector routine's portable twin.
fn wants_portable_code() -> bool {
    std::env::var_os("PATDB_PORTABLE").is_some_and(|value| value == "1")
}
