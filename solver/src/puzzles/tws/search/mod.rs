//! Searches over whole positions.

mod cells;
mod classes;
mod descent;
mod expander;
mod filter;
mod levels;
mod node;
mod perimeter;
mod searcher;
pub(super) mod stored;
mod tree;

pub(super) use cells::Cells;
pub(super) use classes::Classes;
pub(super) use levels::Levels;
pub(super) use searcher::{TwsSearcher, Workspace, build_cost};
