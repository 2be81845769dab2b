//! The searches: bounds, buffers, threads, limits and statistics. They know no puzzle and see no
//! table.
//!
//! `deepen` is the one deepening loop. It drives a `walk` below each prefix of an iteration, either
//! `plain` over a [`Tree`] or `batched` over an [`Expander`]. `breadth_first` is the reference that
//! uses no heuristic. `beam` finds short solutions that need not be shortest, and improves an
//! `incumbent` with them.

mod answer;
mod batched;
mod beam;
mod breadth_first;
mod budget;
mod deepen;
mod incumbent;
mod plain;
mod request;
mod walk;

pub use answer::{Answer, Iteration, Limit, Nodes, Status};
pub(crate) use batched::{Children, Expander, Link, Step, batched};
pub(crate) use beam::{Candidate, Ranking, beam};
pub(crate) use breadth_first::breadth_first;
pub(crate) use budget::Budget;
pub use budget::Limits;
pub(crate) use incumbent::Incumbent;
pub(crate) use plain::{Tree, plain};
pub(crate) use request::{Aim, Interlude, Request};

/// A move, as its place in the puzzle's fixed order of moves.
pub type Move = u16;

/// No search goes deeper, which keeps the recursion within a thread's stack.
pub(crate) const MAX_DEPTH: u32 = 2_000;

/// The estimate for a state from which no goal can be reached.
pub const NO_WAY: u32 = u32::MAX;
