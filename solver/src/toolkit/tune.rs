//! `tune`.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use patdb_generator::Size;
use serde::Serialize;

use super::{ScrambleOptions, Toolkit, with_puzzle};
use crate::compare::{Tuned, rounded, tune};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::model::{Builtin, Random};
use crate::search::seconds;

const DEFAULT_TIME: Duration = Duration::from_mins(1);
/// So many instances guide the search, and as many check its result.
const INSTANCES: usize = 256;
/// Of the user's instances, no more than these are drawn from.
const MOST_READ: usize = 100_000;

/// How to tune. The memory is that of the [`Settings`](crate::Settings).
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TuneOptions {
    /// About how long to take, unless the tables of `pdb` alone take longer. The default is a minute.
    #[serde(deserialize_with = "seconds")]
    pub timeout: Option<Duration>,
    /// The seed of the instances and of the search. Without one, one is drawn and noted.
    pub seed: Option<u64>,
}

/// The best heuristic that was found. It displays as the lines that `patdb tune` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TuneRecord {
    /// Its spec.
    pub heuristic: String,
    /// The size of its tables.
    pub bytes: u64,
    /// The mean of the nodes that plain IDA* takes for an instance, counted where they are few and
    /// otherwise sampled. An instance that is too hard to solve in a moment counts only in part.
    pub predicted: f64,
    #[serde(skip)]
    is_partial: bool,
    /// The same for `pdb`, unless no size of it fits.
    #[serde(skip)]
    pdb: Option<Box<Self>>,
}

impl From<Tuned> for TuneRecord {
    fn from(Tuned { spec, bytes, predicted, is_partial }: Tuned) -> Self {
        Self { heuristic: spec, bytes, predicted, is_partial, pdb: None }
    }
}

impl fmt::Display for TuneRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = |it: &Self| {
            format!("{} nodes with {} of tables", rounded(it.predicted), Size(it.bytes))
        };
        let scope = if self.is_partial {
            ", up to a depth that may fall short of its solution"
        } else {
            ""
        };
        writeln!(f, "{}\nPredicted for an instance{scope}: {}.", self.heuristic, figures(self))?;
        match self.pdb.as_deref() {
            None => writeln!(f, "No size of pdb fits in this memory."),
            Some(pdb) if pdb.heuristic == self.heuristic => {
                writeln!(f, "This is pdb: nothing clearly better was found.")
            }
            Some(pdb) => {
                let ratio = rounded(pdb.predicted / self.predicted);
                writeln!(f, "pdb generates {ratio} times as many: {}.", figures(pdb))
            }
        }
    }
}

impl Toolkit {
    /// Searches for the heuristic that makes the fewest nodes within the memory, on the input's
    /// instances or on random ones. Only the tables of `pdb` are stored. An invalid or unsolvable
    /// instance is an error.
    pub fn tune(&self, input: Option<Input>, options: &TuneOptions) -> Result<TuneRecord> {
        with_puzzle!(&self.puzzle, puzzle => self.tune_on(puzzle, input, options))
    }

    fn tune_on<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        input: Option<Input>,
        options: &TuneOptions,
    ) -> Result<TuneRecord> {
        let seed = self.seed(options.seed);
        let states = if let Some(input) = input {
            let mut states = self.solvable_states(puzzle, input)?;
            Random::new(seed).shuffle(&mut states);
            states
        } else {
            let draw = ScrambleOptions {
                count: Some(2 * INSTANCES as u64),
                seed: Some(seed),
                ..Default::default()
            };
            self.draw_states(puzzle, &draw)?.collect::<Result<_>>()?
        };
        // A few instances are all needed to guide the search, and so check it too.
        let count = states.len().min(INSTANCES);
        let instances = [&states[..count], &states[states.len() - count..]];
        let time = options.timeout.unwrap_or(DEFAULT_TIME);
        let (best, pdb) = tune(puzzle, &self.options(None), instances, (time, seed))?;
        Ok(TuneRecord { pdb: pdb.map(|pdb| Box::new(pdb.into())), ..best.into() })
    }

    fn solvable_states<P: Builtin>(&self, puzzle: &Arc<P>, input: Input) -> Result<Vec<P::State>> {
        let mut states = Vec::new();
        for batch in self.read(puzzle, input) {
            let batch = batch?;
            for (place, instance) in batch.instances.iter().enumerate() {
                let refusal = |why: &str| Error::Invalid(batch.locate(place, why));
                let state = instance.state.as_ref().map_err(|why| refusal(why))?;
                if let Some(why) = puzzle.why_unsolvable(state) {
                    return Err(refusal(&format!("unsolvable: {why}")));
                }
                states.push(state.clone());
            }
            if states.len() >= MOST_READ {
                self.store
                    .monitor()
                    .note(&format!("tuning on some of the first {} instances", states.len()));
                break;
            }
        }
        if states.is_empty() {
            Err(Error::invalid("the input holds no instance"))
        } else {
            Ok(states)
        }
    }
}
