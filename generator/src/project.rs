//! Projected tables: each entry is the minimum over many states of a larger space.

use std::sync::Arc;

use rayon::prelude::*;

use crate::internal::Buffer;
use crate::{Abstraction, Assurance, Blueprint, Encoding, Error, Store, Table, UNREACHABLE};

/// Fills `entries`, a byte each, with the least distance in `source` that `image` sends there.
pub fn project(source: &Table, image: impl Fn(u64) -> u64, entries: &mut [u8]) {
    entries.fill(UNREACHABLE);
    for index in 0..source.blueprint().entries {
        if let Some(distance) = source.distance(index) {
            let entry = &mut entries[image(index) as usize];
            *entry = (*entry).min(distance as u8);
        }
    }
}

/// Proves `source`, then checks `table` against it: no entry is above a distance that `image`
/// sends there, and each equals one of them.
///
/// # Errors
/// [`Error::Disproved`] names an entry that is wrong.
pub fn check_projection(
    table: &Table,
    source: &dyn Abstraction,
    image: impl Fn(u64) -> u64,
    store: &Store,
) -> Result<Assurance, Error> {
    let larger = store.transient_table(source)?;
    let assurance = source.prove(&larger, store)?;
    let mut least = Buffer::zeroed(table.blueprint().entries)?;
    project(&larger, image, &mut least);
    let differs =
        |&index: &usize| table.distance(index as u64) != Encoding::Byte.read(&least, index as u64);
    match (0..least.len()).into_par_iter().find_first(differs) {
        Some(index) => Err(Error::Disproved(format!("entry {index} is not its states' minimum"))),
        None => Ok(assurance),
    }
}

/// Another table, keeping the minimum of every `factor` neighbouring entries. Look index `i` up at
/// `i / factor`.
pub struct Compressed {
    source: Arc<dyn Abstraction>,
    encoding: Encoding,
    factor: u64,
}

/// Joins the source's scheme and the factor in a compressed table's scheme.
const SCHEME_MARK: &str = "/min-of-";

impl Compressed {
    /// Compresses `source` by `factor`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a factor of 0, or a source that is not in bytes or nibbles.
    pub fn new(source: Arc<dyn Abstraction>, factor: u64) -> Result<Self, Error> {
        match Encoding::from_name(&source.blueprint().encoding) {
            Some(encoding) if factor > 0 => Ok(Self { source, encoding, factor }),
            _ => Err(Error::Unsupported(
                "only a table of whole distances can be compressed, by 1 or more".to_owned(),
            )),
        }
    }

    /// Splits a compressed table's scheme into its source's scheme and the factor.
    pub fn split_scheme(scheme: &str) -> Option<(&str, u64)> {
        let (source, factor) = scheme.rsplit_once(SCHEME_MARK)?;
        Some((source, factor.parse().ok()?))
    }
}

impl Abstraction for Compressed {
    fn blueprint(&self) -> Blueprint {
        let source = self.source.blueprint();
        let entries = source.entries.div_ceil(self.factor);
        Blueprint {
            pattern: format!("{}, compressed by {}", source.pattern, self.factor),
            scheme: format!("{}{SCHEME_MARK}{}", source.scheme, self.factor),
            entries,
            bytes: self.encoding.bytes(entries),
            ..source
        }
    }

    fn working_bytes(&self) -> u64 {
        let source = self.source.blueprint().bytes;
        source.saturating_add(self.source.working_bytes().max(self.blueprint().entries))
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        let source = store.transient_table(&*self.source)?;
        let size = source.blueprint().entries;
        let mut entries = Buffer::zeroed(size.div_ceil(self.factor))?;
        entries.par_iter_mut().enumerate().for_each(|(index, entry)| {
            let first = index as u64 * self.factor;
            let group = first..size.min(first.saturating_add(self.factor));
            let least = group.filter_map(|index| source.distance(index)).min();
            *entry = least.map_or(UNREACHABLE, |distance| distance as u8);
        });
        self.encoding.pack(&entries, payload)?;
        Ok(Some(self.encoding.count(payload, entries.len() as u64)))
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        check_projection(table, &*self.source, |index| index / self.factor, store)
    }
}
