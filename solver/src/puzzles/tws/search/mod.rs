//! Searches over whole positions.

mod cells;
mod expander;
mod levels;
mod node;
mod perimeter;
mod searcher;
mod tree;

pub(super) use cells::Cells;
pub(super) use levels::Levels;
pub(super) use searcher::{TwsSearcher, Workspace, build_cost};
