//! The traits that a puzzle implements, one for each kind of question that is asked of it.
//!
//! [`Puzzle`] is the rules, and all that a library user's own puzzle needs. A built-in puzzle adds
//! [`Notation`] for reading and drawing, [`Searchable`] for tables, [`Surveyable`] for counting and
//! drawing states, and [`Teachable`] for a method that people can learn. One that is another
//! puzzle with other goals is [`Viewed`] and [`Derived`], and is searchable by that.

mod builtin;
mod combinatorics;
mod derived;
mod diagram;
mod finder;
mod levels;
mod notation;
mod prehashed;
mod puzzle;
mod random;
mod searchable;
mod searcher;
mod settings;
mod surveyable;
mod teachable;
mod vector;
mod views;

pub use builtin::Builtin;
pub(crate) use combinatorics::{is_odd, ones, set_bits};
pub(crate) use derived::Derived;
pub use diagram::Square;
pub(crate) use finder::{Finder, FinderPlan, simple_beam};
pub(crate) use levels::{Level, Levels};
pub(crate) use notation::{Notation, PAINTS, painted};
pub(crate) use prehashed::Prehashed;
pub use puzzle::{Heuristic, Puzzle};
pub(crate) use random::Random;
pub(crate) use searchable::{Ladder, OFTEN_SHORTEST, RARELY_SHORTEST, Searchable, SetUp, StandIn};
pub(crate) use searcher::{AnySearcher, Distribution, Searcher, SimpleTree};
pub use settings::Settings;
pub(crate) use surveyable::{
    Census, Sampler, Survey, Surveyable, among, no_such_depth, too_large_for_hardest,
};
pub use teachable::Stage;
pub(crate) use teachable::{Expert, Teachable};
pub(crate) use vector::{vectorised, wants_portable_code};
pub(crate) use views::{NearestGoal, View, Viewed};
