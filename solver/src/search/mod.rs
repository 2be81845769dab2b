//! The searches: bounds, buffers, threads, limits and statistics. They know no puzzle and see no
//! table.
//!
//! `deepen` is the one deepening loop. It drives a `walk` below each prefix of an iteration, either
//! the textbook's `ida` over a [`Tree`] or `batched` over an [`Expander`]. The `graph` searches store
//! the states that they meet: A*, and breadth-first search from one end or both. `sample` predicts
//! an iteration's work. `beam` finds short solutions that need not be shortest, and improves an
//! `incumbent` with them. `nearest` deepens the searches for several goals together.

mod answer;
mod batched;
mod beam;
mod budget;
mod deepen;
mod fingerprint;
mod graph;
mod ida;
mod incumbent;
mod nearest;
mod request;
mod sample;
mod tree;
mod walk;
mod weight;

pub use answer::{Answer, Iteration, Limit, Nodes, Status};
pub(crate) use batched::{Children, Expander, Link, Step, batched};
pub(crate) use beam::{Candidate, Ranking, beam};
pub use budget::Limits;
pub(crate) use budget::{Budget, seconds};
pub(crate) use fingerprint::{Fingerprinter, fingerprint};
pub(crate) use graph::{bidirectional, breadth_first};
pub(crate) use incumbent::Incumbent;
pub(crate) use nearest::nearest;
pub(crate) use request::{Aim, Interlude, Request, Strategy};
pub(crate) use tree::{Tree, plain};
pub(crate) use weight::Weight;

/// A move, as its place in the puzzle's fixed order of moves.
pub type Move = u16;

/// No search goes deeper, which keeps the recursion within a thread's stack.
pub(crate) const MAX_DEPTH: u32 = 2_000;

/// The estimate for a state from which no goal can be reached.
pub const NO_WAY: u32 = u32::MAX;
