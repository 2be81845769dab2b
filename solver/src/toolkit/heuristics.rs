//! `heuristics`.

use serde::Serialize;

use super::{Toolkit, with_puzzle};
use crate::heuristic::{DEFAULT_MEMORY, Offer, Plan};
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
        with_puzzle!(&self.puzzle, puzzle => self.offers(&**puzzle))
    }

    /// Lines for people on the puzzle, and on what `pdb` chooses for it.
    pub fn facts(&self) -> Vec<String> {
        let memory = self.memory.unwrap_or(DEFAULT_MEMORY);
        with_puzzle!(&self.puzzle, puzzle => puzzle.facts(memory, &self.store))
    }

    fn offers(&self, puzzle: &impl Searchable) -> Vec<HeuristicRecord> {
        let memory = self.memory.unwrap_or(DEFAULT_MEMORY);
        let record = |Offer { spec, about }| {
            // With little memory, an offer may have no member at all.
            let mut plan = Plan::resolve(&spec, puzzle, memory).ok()?;
            puzzle.prefer_stored(&mut plan, &self.store);
            let built = plan.tables(puzzle).iter().all(|table| self.store.has(&table.blueprint()));
            Some(HeuristicRecord { heuristic: spec, bytes: plan.bytes(puzzle).0, built, about })
        };
        puzzle.offers(memory).into_iter().filter_map(record).collect()
    }
}
