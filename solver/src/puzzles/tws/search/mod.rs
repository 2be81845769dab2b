//! Searches over whole positions.

mod cells;
mod effort;
mod expander;
mod levels;
mod node;
mod perimeter;
mod tree;

pub(super) use cells::Cells;
pub(super) use effort::{Effort, Search, build_cost};
pub(super) use levels::Levels;
