//! Whatever can be made into a table.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use crate::{Blueprint, Encoding, Error, Space, Store, Table, fill_distances, prove};

/// A simplified puzzle that can fill its own table, and prove it right.
///
/// Making one must be cheap, even for an absurd size, and its sizes must saturate: the [`Store`]
/// looks at them to decide whether to start.
pub trait Abstraction: Send + Sync {
    /// All that decides the table's bytes.
    fn blueprint(&self) -> Blueprint;

    /// The memory that [`fill`](Self::fill) needs beside the payload.
    fn working_bytes(&self) -> u64;

    /// Writes the entries into `payload`, which starts as zeros. Returns the number of entries at
    /// each value, or `None` for a lossy encoding.
    ///
    /// # Errors
    /// Whatever stops the build. No table is stored then.
    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error>;

    /// Checks the entries of `table`, which has this abstraction's blueprint, with simple move code
    /// that [`fill`](Self::fill) does not use. [`Store::prove`] calls this, and also checks the
    /// header.
    ///
    /// # Errors
    /// [`Error::Disproved`] names an entry that is wrong.
    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error>;

    /// If its table keeps only a residue of each distance, the abstraction whose table has the same
    /// entries whole. It is no part of the API.
    #[doc(hidden)]
    fn with_whole_distances(&self) -> Option<Arc<dyn Abstraction>> {
        None
    }
}

/// How far a table's entries are known to be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assurance {
    /// Every entry is right.
    Proved,
    /// The entries described are right: all states up to a depth, and a seeded sample.
    Checked(String),
}

/// The table of a space's own distances, a byte to an entry.
#[derive(Debug)]
pub struct Exact<S> {
    puzzle: String,
    pattern: String,
    space: S,
}

impl<S: Space> Exact<S> {
    /// The names tell this table from others in a store. So do the space's size, its goals and the
    /// moves of a sample of its indexes; still, change a name when the space changes.
    pub fn new(puzzle: &str, pattern: &str, space: S) -> Self {
        Self { puzzle: puzzle.to_owned(), pattern: pattern.to_owned(), space }
    }

    fn digest(&self) -> u128 {
        let mut hash = Xxh3::new();
        self.space.goals(|goal| hash.update(&goal.to_le_bytes()));
        let size = self.space.size();
        for index in (0..size).step_by(((size >> 12) | 1) as usize) {
            self.space.successors(index, |next, cost| {
                hash.update(&next.to_le_bytes());
                hash.update(&[cost]);
            });
        }
        hash.digest128()
    }
}

impl<S: Space + Send> Abstraction for Exact<S> {
    fn blueprint(&self) -> Blueprint {
        Blueprint {
            puzzle: self.puzzle.clone(),
            pattern: self.pattern.clone(),
            scheme: "custom".to_owned(),
            encoding: Encoding::Byte.name().to_owned(),
            recipe: format!("{:032x}", self.digest()),
            entries: self.space.size(),
            bytes: self.space.size(),
        }
    }

    fn working_bytes(&self) -> u64 {
        crate::bfs::simple_search_bytes(self.space.size())
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        fill_distances(&self.space, payload, store.monitor()).map(Some)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        prove(&self.space, |index| table.distance(index), store.monitor())
    }
}
