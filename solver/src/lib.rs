//! Optimal puzzle solving with pattern databases.
//!
//! patdb builds a table of distances for a simplified puzzle once, and uses it as the heuristic of
//! IDA*. A [`Toolkit`] does all that the `patdb` command does, for a puzzle chosen by name:
//!
//! ```
//! use patdb::{Input, Settings, SolveOptions, Store, Toolkit};
//!
//! let mut settings = Settings::default();
//! settings.store = Some(Store::in_memory());
//! let puzzle = Toolkit::open("8-puzzle", &settings)?;
//! for answer in puzzle.solve(Input::state("4 1 3/7 2 6/_ 5 8"), &SolveOptions::default())? {
//!     assert_eq!(answer?.solution.unwrap(), "UURDDR");
//! }
//! # Ok::<(), patdb::Error>(())
//! ```
//!
//! A [`Solver`] works on a puzzle's own types instead of text. To bring your own, implement
//! [`Heuristic`], and for a new puzzle [`Puzzle`]. An [`Exact`] table of any [`Space`] makes a good
//! heuristic. The crate's examples show each of these.

mod compare;
mod error;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod heuristic;
mod input;
mod model;
mod puzzles;
mod search;
mod solve;
mod survey;
#[allow(clippy::missing_errors_doc, reason = "`Toolkit` states them once for all its methods")]
mod toolkit;

pub use compare::{Bound, Ratio, Trial, Verdict, compare};
pub use error::Error;
pub use input::{Input, Item};
pub use model::{Builtin, Heuristic, Puzzle, Settings, Square, Stage};
pub use patdb_generator::{
    Error as TableError, Event, Exact, Monitor, Size, Space, Store, Table, available_threads,
};
pub use puzzles::cube::{HeldCube, RubiksCube};
pub use puzzles::rotation::{Rotation, RotationBoard};
pub use puzzles::tiles::{TileBoard, Tiles};
pub use puzzles::tws::{Position as TwsPosition, Tws};
pub use search::{Answer, Iteration, Limit, Limits, Move, NO_WAY, Nodes, Status};
pub use solve::{Method, Options, OwnHeuristic, Solver, default_folder};
pub use toolkit::{
    Activity, ApplyRecord, CensusRecord, CheckOptions, CheckRecord, CheckSummary, CompareOptions,
    Comparison, EvalRecord, HeuristicRecord, InstanceRecord, Integrity, IterationRecord, Outcome,
    Position, ScrambleOptions, ScrambleRecord, SolveOptions, SolveRecord, Stream, TableRecord,
    Toolkit, TrialRecord, TuneOptions, TuneRecord, VerifyRecord,
};

/// What a front end needs in order to read and write text as the library does.
pub mod text {
    pub use crate::compare::grouped;
    pub use crate::input::{counted, is_space, lines, printable, quote};
    pub use crate::toolkit::{csv_header, csv_row, fields};
}

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
