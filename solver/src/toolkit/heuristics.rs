//! `heuristics`.

use serde::Serialize;

use super::{Toolkit, with_puzzle};
use crate::error::Result;
use crate::heuristic::{DEFAULT_MEMORY, Offer, Plan, Vocabulary};
use crate::model::Searchable;

/// A heuristic that there is to choose from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HeuristicRecord {
    /// Its spec.
    pub heuristic: String,
    /// The size of its tables.
    pub bytes: u64,
    /// Whether all of them are in the store.
    pub built: bool,
    /// One line on what it is.
    pub about: String,
}

impl Toolkit {
    /// A ladder of heuristics to start from, weakest first.
    pub fn heuristics(&self) -> Vec<HeuristicRecord> {
        let memory = self.memory().unwrap_or(DEFAULT_MEMORY);
        let offers = with_puzzle!(&self.puzzle, puzzle => puzzle.offers(memory));
        // With little memory, an offer may have no member at all.
        let record =
            |Offer { spec, about }| Some(HeuristicRecord { about, ..self.heuristic(&spec).ok()? });
        offers.into_iter().filter_map(record).collect()
    }

    /// The same for any spec, with nothing `about` it. No table is built.
    pub fn heuristic(&self, spec: &str) -> Result<HeuristicRecord> {
        with_puzzle!(&self.puzzle, puzzle => {
            let mut plan = Plan::resolve(spec, &**puzzle, self.memory().unwrap_or(DEFAULT_MEMORY))?;
            puzzle.prefer_stored(&mut plan, &self.store);
            let (bytes, built) = (plan.bytes(&**puzzle).0, plan.is_stored(&**puzzle, &self.store));
            Ok(HeuristicRecord { heuristic: spec.to_owned(), bytes, built, about: String::new() })
        })
    }

    /// Lines for people on the puzzle, and on what `pdb` chooses for it.
    pub fn facts(&self) -> Vec<String> {
        let memory = self.memory().unwrap_or(DEFAULT_MEMORY);
        with_puzzle!(&self.puzzle, puzzle => puzzle.facts(memory, &self.store))
    }
}
