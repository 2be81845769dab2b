//! The tables of phase 1. An entry holds no distance, but which turns lead nearer to the subgroup
//! and which lead farther, as in Elias Frantar's rob-twophase. So a search makes only the children
//! that it will keep: about one, of thirteen.
//!
//! `lens` numbers the entries, `entry` packs each into three bytes, and `table` builds and proves.

mod entry;
mod lens;
mod table;

use std::iter::successors;

pub(super) use entry::Slopes;
use entry::{Decoder, ENTRY_BYTES};
use lens::Numbering;
pub(super) use lens::{Lens, Place, SYMMETRIES_OF_AXIS};
use patdb_generator::internal::prefetch;
use patdb_generator::{Error, Store, Table};
pub(super) use table::GuideTable;

use super::Metric;
use super::coordinates::{Coset, turnings};
use crate::model::ones;

/// An open table, and the lens through which it is read.
pub(super) struct Guide {
    table: Table,
    numbering: Numbering,
    decoder: Decoder,
    diameter: u32,
}

impl Guide {
    pub(super) fn open(metric: Metric, lens: Lens, store: &Store) -> Result<Self, Error> {
        Ok(Self {
            table: store.table(&GuideTable { metric, lens: lens.of_table() })?,
            numbering: Numbering::new(lens),
            decoder: Decoder::new(metric),
            diameter: metric.diameter(),
        })
    }

    #[inline]
    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { entries: self.table.payload().as_chunks().0, guide: self }
    }

    /// The fewest moves that put right what the lens sees: the length of the walk downhill.
    pub(super) fn distance(&self, coset: Coset) -> u32 {
        let (reader, turnings) = (self.reader(), turnings());
        let nearer = |coset: &Coset| {
            let turn = ones(reader.slopes(reader.locate(*coset)).nearer().into()).next()?;
            Some(coset.turned(&turnings[turn]))
        };
        successors(nearer(&coset), nearer).take(self.diameter as usize).count() as u32
    }
}

/// A guide with its entries at hand, for an inner loop.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    entries: &'a [[u8; ENTRY_BYTES]],
    guide: &'a Guide,
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn locate(self, coset: Coset) -> Place {
        self.guide.numbering.place(coset)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, place: Place) {
        prefetch(self.entries, place.index());
    }

    #[inline(always)]
    pub(super) fn slopes(self, place: Place) -> Slopes {
        self.guide.decoder.decode(self.entries[place.index()], place.symmetry())
    }
}
