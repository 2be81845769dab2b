//! Running several searches on the same instances, and what can be said of the results; judging
//! claims that were made elsewhere; and tuning a heuristic.

mod check;
mod measure;
mod prediction;
#[cfg(feature = "report")]
pub(crate) mod report;
mod statistics;
mod summary;
mod trial;
mod tune;

pub use check::Verdict;
pub(crate) use check::{Judge, Judgement};
pub use measure::compare;
pub(crate) use measure::{measure, median_length};
pub(crate) use prediction::{Prediction, predict};
pub use statistics::{Bound, Ratio};
pub use summary::grouped;
pub(crate) use summary::{prediction_table, rounded, trial_table};
pub use trial::Trial;
pub(crate) use tune::{Tuned, tune};
