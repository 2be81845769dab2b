//! Turns any abstraction of a puzzle into a table of distances. It knows no puzzle and prints
//! nothing.
//!
//! Describe the abstraction as a [`Space`], and a [`Store`] builds its [`Table`] once, by
//! retrograde breadth-first search, and maps it from disk ever after.
//!
//! ```
//! use patdb_generator::{Exact, Space, Store};
//!
//! /// A dial of ten positions that turns only one way.
//! struct Dial;
//!
//! impl Space for Dial {
//!     fn size(&self) -> u64 {
//!         10
//!     }
//!     fn goals(&self, mut visit: impl FnMut(u64)) {
//!         visit(0);
//!     }
//!     fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
//!         visit((index + 1) % 10, 1);
//!     }
//!     fn predecessors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
//!         visit((index + 9) % 10, 1);
//!     }
//! }
//!
//! let table = Store::in_memory().table(&Exact::new("dial", "whole", Dial))?;
//! assert_eq!(table.distance(3), Some(7));
//! # Ok::<(), patdb_generator::Error>(())
//! ```

mod abstraction;
mod bfs;
mod error;
mod mark;
mod memory;
mod monitor;
mod platform;
mod project;
mod rank;
mod size;
mod space;
mod store;
mod table;

pub use abstraction::{Abstraction, Assurance, Exact};
pub use bfs::{
    BlockSpace, Frontier, block_search_bytes, count_blocks, fill_blocks, fill_distances,
};
pub use error::Error;
pub use monitor::{Event, Monitor, Task};
pub use platform::available_threads;
pub use project::Compressed;
pub use rank::{
    arrangements, binomial, rank_arrangement, rank_subset, unrank_arrangement, unrank_subset,
};
pub use size::Size;
pub use space::Space;
pub use store::Store;
pub use table::{Blueprint, Encoding, Header, Table, UNREACHABLE, prove};

/// What only the `patdb` crate needs. It is no part of the API, and any release may change it.
#[doc(hidden)]
pub mod internal {
    use std::sync::{Mutex, MutexGuard, PoisonError};

    pub use crate::mark::{MarkedSpace, check_marks, fill_marks};
    pub use crate::memory::{Buffer, as_atomic, prefetch};
    pub use crate::platform::{HUGE_PAGE, Instant, usable_memory};
    pub use crate::project::{check_projection, project};
    pub use crate::table::{Cascade, CascadePlace, CascadeReads};

    /// Ignores poisoning: work that panics leaves what it has locked as it was, so the next can go on.
    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
