//! [`Toolkit`]: every command for any puzzle by name, with a file for each command and its records.

mod activity;
mod apply;
mod census;
mod check;
mod check_record;
mod compare;
mod comparison;
mod eval;
mod heuristics;
pub(crate) mod registry;
mod rows;
mod scramble;
mod solve;
mod solve_record;
mod solvers;
mod stream;
mod tables;
mod tune;

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use patdb_generator::{Size, Store};

pub use activity::Activity;
pub use apply::{ApplyRecord, Position};
pub use census::CensusRecord;
pub use check::CheckOptions;
pub use check_record::{CheckRecord, CheckSummary};
pub use compare::CompareOptions;
pub use comparison::{Comparison, InstanceRecord, IterationRecord, TrialRecord};
pub use eval::EvalRecord;
pub use heuristics::HeuristicRecord;
pub(crate) use registry::{AnyPuzzle, with_puzzle};
pub use rows::{csv_header, csv_row, fields};
pub use scramble::{ScrambleOptions, ScrambleRecord};
pub use solve::SolveOptions;
pub use solve_record::{Outcome, SolveRecord};
pub use stream::Stream;
pub use tables::{Integrity, TableRecord, VerifyRecord};
pub use tune::{TuneOptions, TuneRecord};

use crate::error::Result;
use crate::heuristic::Vocabulary;
use crate::model::{Notation, Puzzle, Settings, Survey};
use crate::search::{Budget, Limits};
use crate::solve::{Method, Options, OwnHeuristic, default_folder};

/// A field that only some runs have. Those runs have it in every record, if only as `null`.
type Extra<T> = Option<Option<T>>;

/// A puzzle chosen by name, with a method for each of the `patdb` commands.
///
/// States and moves are text, in the forms that the command line reads and prints. Results are
/// records, which serialise to the command line's JSON and CSV rows. Notes, progress and
/// cancellation go through the [`Monitor`](crate::Monitor) of the settings' store.
///
/// Every method returns [`Error::Invalid`](crate::Error::Invalid) for a request that is wrong, and
/// [`Error::Table`](crate::Error::Table) if a table cannot be had or the work is cancelled.
#[derive(Clone)]
pub struct Toolkit {
    puzzle: AnyPuzzle,
    /// The name and the settings that it was opened with.
    request: Arc<(String, Settings)>,
    store: Store,
    own: Vec<OwnHeuristic>,
    solvers: Arc<solvers::Recent>,
}

impl Toolkit {
    /// The names that [`open`](Self::open) takes, as a phrase for people.
    pub const PUZZLES: &str = registry::NAMES;

    /// Opens a puzzle: `rotation`, `cube`, `15-puzzle`, `tiles:4x3`, the path of a `.tws` file, ….
    pub fn open(name: &str, settings: &Settings) -> Result<Self> {
        let puzzle = registry::open(name, settings)?;
        let store = settings.store.clone().map_or_else(|| default_folder().map(Store::new), Ok)?;
        if let Some(notice) = with_puzzle!(&puzzle, puzzle => puzzle.notice()) {
            store.monitor().note(&notice);
        }
        let request = Arc::new((name.to_owned(), settings.clone()));
        Ok(Self { puzzle, request, store, own: Vec::new(), solvers: Arc::default() })
    }

    /// The puzzle's name, as the headers of its tables have it.
    pub fn name(&self) -> String {
        with_puzzle!(&self.puzzle, puzzle => puzzle.name())
    }

    /// The spec that is used where none is given: `pdb`, or `gap` for pancakes.
    pub fn default_heuristic(&self) -> &'static str {
        with_puzzle!(&self.puzzle, puzzle => puzzle.default_spec())
    }

    /// The same puzzle, on which the heuristic's name stands for it wherever a spec can.
    #[must_use]
    pub fn with_heuristic(mut self, heuristic: OwnHeuristic) -> Self {
        self.own.push(heuristic);
        self
    }

    fn own(&self, name: &str) -> Option<&OwnHeuristic> {
        self.own.iter().rfind(|own| own.name == name)
    }

    fn memory(&self) -> Option<Size> {
        self.request.1.memory
    }

    fn options(&self, heuristic: Option<&str>) -> Options {
        let own = heuristic.and_then(|name| self.own(name)).cloned();
        let (heuristic, store) = (heuristic.map(str::to_owned), Some(self.store.clone()));
        Options { heuristic, memory: self.memory(), store, advises: false, own }
    }

    fn survey(&self, max_depth: Option<u32>) -> Survey<'_> {
        let (store, limits) = (&self.store, Limits { max_depth, ..Limits::default() });
        Survey { store, budget: Budget { limits, memory: self.memory(), monitor: store.monitor() } }
    }

    /// The given seed, or a new one, which the user is told.
    fn seed(&self, given: Option<u64>) -> u64 {
        given.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(0) >> 32;
            let note = format!("the seed is {seed}; repeat this run with --seed {seed}");
            self.store.monitor().note(&note);
            seed
        })
    }
}

impl fmt::Debug for Toolkit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Toolkit({})", self.name())
    }
}
