//! The H48 tables, the default family (Sebastiano Tronto's, from nissy-core).
//!
//! They hold the distance to the group of cubes that have every piece oriented, the corners in
//! their tetrads and the edges in their slices. All 48 symmetries keep that group, so an index
//! needs only the corners' class, the edges' slices and the 11 free flips. A table scales the
//! edges' part of that index down until it fits, and an entry is the least distance among the
//! neighbouring settings of the flips that share it.

mod check;
mod reader;
mod space;

use patdb_generator::internal::{Packed, PackedPlace, check_marks, fill_marks};
use patdb_generator::{Abstraction, Assurance, Blueprint, Error, Size, Store, Table};
pub(super) use reader::{Pipeline, Reader};
use space::Cosets;

use super::slices::{ARRANGEMENTS, EdgeBits, FREE_FLIPS, SLICE_RANKS};
use super::tetrads::CLASS_COUNT;

/// The slices and flips of the edges, for one corner class.
const EDGE_KEYS: u64 = (ARRANGEMENTS as u64) << FREE_FLIPS;

/// The part of a table's round size that is left for the table of slices.
const SPARE_BYTES: u64 = 1 << 20;

/// One table of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct H48 {
    /// How many times the smallest table was doubled, and so about how many flips this one sees.
    doublings: u8,
    /// The groups of entries for one corner class.
    groups: usize,
    /// The entries for each key, in units of 2^-32.
    scale: u64,
}

impl H48 {
    pub(super) const SMALLEST: Self = Self::new(0);

    const fn new(doublings: u8) -> Self {
        let group_entries = Packed::GROUP_ENTRIES as u64;
        let room = ((32 << 20 << doublings) - SPARE_BYTES) / CLASS_COUNT as u64;
        let groups = room / Packed::bytes_for(group_entries);
        let (groups, scale) = if groups * group_entries < EDGE_KEYS {
            (groups, ((groups * group_entries) << 32) / EDGE_KEYS)
        } else {
            (EDGE_KEYS.div_ceil(group_entries), 1 << 32)
        };
        Self { doublings, groups: groups as usize, scale }
    }

    /// Smallest first. The last has an entry for every key.
    pub(super) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..=FREE_FLIPS as u8).map(Self::new)
    }

    /// The round size that names the table, such as `256M`.
    pub(super) fn size_name(self) -> String {
        match 32 << self.doublings {
            mebibytes @ ..1024 => format!("{mebibytes}M"),
            mebibytes => format!("{}G", mebibytes >> 10),
        }
    }

    /// The codes are set around the distances that most entries have. Each step of the base makes
    /// the build 13 times longer.
    pub(super) fn encoding(self) -> Packed {
        let base = match self.doublings {
            0 => 7,
            1..=3 => 8,
            4..=7 => 9,
            _ => 10,
        };
        Packed::new(base).expect("a base is below 16")
    }

    /// The cosets within 8 moves take some 25 MB, and those within 9 some 300 MB.
    fn kept_distance(self) -> u8 {
        match self.doublings {
            0 => 7,
            1..=5 => 8,
            _ => 9,
        }
    }

    /// An entry, counted from the start of its corner class.
    #[inline]
    fn entry(self, edges: EdgeBits) -> u32 {
        let flips = u64::from(edges.flips) % (1 << FREE_FLIPS);
        let key = u64::from(SLICE_RANKS.rank(edges.slices)) << FREE_FLIPS | flips;
        ((key * self.scale) >> 32) as u32
    }

    /// Where the entry is for a cube that has its class's representative corners.
    #[inline]
    fn place(self, class: usize, edges: EdgeBits) -> PackedPlace {
        PackedPlace::new(class * self.groups, self.entry(edges))
    }
}

impl Abstraction for H48 {
    fn blueprint(&self) -> Blueprint {
        let entries = (CLASS_COUNT * Packed::GROUP_ENTRIES) as u64 * self.groups as u64;
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: format!("H48 in {}", self.size_name()),
            scheme: "corner-class/slices/flips".to_owned(),
            encoding: self.encoding().name(),
            recipe: format!("h48 {}", self.size_name()),
            entries,
            bytes: Packed::bytes_for(entries),
        }
    }

    fn working_bytes(&self) -> u64 {
        Size::mib(if self.kept_distance() > 8 { 400 } else { 40 }).0
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        fill_marks(&Cosets(*self), self.encoding(), payload, store.monitor()).map(|()| None)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        let checked = check::against_simple_moves(Reader::new(*self, table), store.monitor())?;
        check_marks(&Cosets(*self), self.encoding(), table.payload(), store.monitor())?;
        Ok(Assurance::Checked(format!("{checked}; every entry equals a fresh build's")))
    }
}
