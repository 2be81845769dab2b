//! Running several heuristics on the same instances, and what can be said of the results.

mod measure;
mod prediction;
#[cfg(feature = "report")]
pub(crate) mod report;
mod statistics;
mod summary;
mod trial;

pub use measure::compare;
pub(crate) use measure::{measure, median_length};
pub(crate) use prediction::{Prediction, predict};
pub use statistics::{Bound, Ratio};
pub use summary::grouped;
pub(crate) use summary::{prediction_table, trial_table};
pub use trial::Trial;
