//! Optimal puzzle solving with pattern databases.
//!
//! A [`Solver`] builds a table of distances for a simplified puzzle once, and uses it as the
//! heuristic of IDA*.
//!
//! ```
//! use patdb::{Options, Puzzle, Rotation, Solver, Store};
//!
//! let solver = Solver::new(Rotation, &Options::default().store(Store::in_memory()))?;
//! let board = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3".parse()?;
//! let answer = solver.solve(&board)?;
//! assert_eq!(Rotation.format_moves(answer.solution().unwrap()), "AC");
//! # Ok::<(), patdb::Error>(())
//! ```
//!
//! To bring your own, implement [`Heuristic`], and for a new puzzle [`Puzzle`]. An [`Exact`] table
//! of any [`Space`] makes a good heuristic. The crate's examples show each of these.

// Without the command line, nothing calls the reading, drawing and counting that serve it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod compare;
mod error;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod heuristic;
mod input;
mod puzzles;
mod search;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use compare::{Bound, Ratio, Trial, compare};
pub use error::Error;
pub use patdb_generator::{Error as TableError, Event, Exact, Monitor, Size, Space, Store, Table};
pub use puzzles::{
    Builtin, HeldCube, Heuristic, Options, Puzzle, Rotation, RotationBoard, RubiksCube, Solver,
    TileBoard, Tiles, Tws, TwsPosition,
};
pub use search::{Answer, Iteration, Limit, Limits, Move, NO_WAY, Nodes, Status};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
