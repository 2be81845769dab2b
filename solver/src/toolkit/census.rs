//! `census`.

use serde::Serialize;

use super::{Toolkit, with_puzzle};
use crate::error::Result;
use crate::model::{Census, Survey};
use crate::survey;

/// The number of states at each distance from the goal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CensusRecord {
    /// The counts, from distance 0.
    pub counts: Vec<u64>,
    /// Whether it is known that no state lies deeper.
    pub complete: bool,
    /// If the counts stop short because the next level did not fit in memory, a message on that.
    #[serde(skip)]
    pub error: Option<String>,
}

impl Toolkit {
    /// Counts the states at each distance, and tells `on_level` each count as its level ends.
    pub fn census(
        &self,
        max_depth: Option<u32>,
        on_level: &mut dyn FnMut(u64),
    ) -> Result<CensusRecord> {
        let survey @ Survey { budget, .. } = self.survey(max_depth);
        let Census { counts, is_complete } =
            with_puzzle!(&self.puzzle, it => survey::census(&**it, survey, on_level))?;
        let error = (!is_complete && counts.len() <= budget.max_depth() as usize).then(|| {
            format!(
                "distance {} does not fit in {}: raise --memory, or stop short with --max-depth",
                counts.len(),
                budget.state_memory()
            )
        });
        Ok(CensusRecord { counts, complete: is_complete, error })
    }
}
