//! The H48 tables, the default family (Sebastiano Tronto's, from nissy-core).
//!
//! They hold the distance to the group of cubes that have every piece oriented, the corners in
//! their tetrads and the edges in their slices. All 48 symmetries keep that group, so an index
//! needs only the corners' class, the edges' slices and the 11 free flips. A table scales the
//! edges' part of that index down until it fits, so neighbouring settings of the flips share the
//! bits of its [`Cascade`].

mod check;
mod reader;
mod space;

use patdb_generator::internal::{Cascade, CascadePlace, check_marks, fill_marks};
use patdb_generator::{Abstraction, Assurance, Blueprint, Error, Size, Store, Table};
pub(super) use reader::{Pipeline, Reader};
use space::Cosets;

use super::slices::{ARRANGEMENTS, EdgeBits, FREE_FLIPS, SLICE_RANKS};
use super::tetrads::CLASS_COUNT;

/// The number of *keys* in one corner class. A key is an arrangement of the edges' slices together
/// with their flips.
const EDGE_KEYS: u64 = (ARRANGEMENTS as u64) << FREE_FLIPS;

/// The part of a table's round size that is left for the table of slices.
const SPARE_BYTES: u64 = 1 << 20;

/// One table of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct H48 {
    /// How many times the smallest table was doubled, and so about how many flips this one sees.
    doublings: u8,
    /// The number of cache lines that each corner class has.
    lines: u32,
    /// The share of a line that each key has, in units of 2^-32. A key times this is its place
    /// within its class.
    scale: u32,
}

impl H48 {
    pub(super) const SMALLEST: Self = Self::new(0);

    const fn new(doublings: u8) -> Self {
        let room = ((32 << 20 << doublings) - SPARE_BYTES) / CLASS_COUNT as u64;
        let (room, most) = (room / Cascade::LINE_BYTES, EDGE_KEYS.div_ceil(Cascade::LINE_ENTRIES));
        let lines = if room < most { room } else { most };
        Self { doublings, lines: lines as u32, scale: ((lines << 32) / EDGE_KEYS) as u32 }
    }

    /// Smallest first. The last has a bit for every key.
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

    /// The encoding marks the cosets within `base + 2` moves, and a clear bit is what prunes. So
    /// the base is the highest that leaves a good part of the first layer's bits clear at this
    /// size. Each step up makes the build 13 times longer.
    pub(super) fn encoding(self) -> Cascade {
        let base = match self.doublings {
            0..=1 => 7,
            2..=5 => 8,
            6..=9 => 9,
            _ => 10,
        };
        Cascade::new(base).expect("a base is below 16")
    }

    /// The distance up to which a build keeps lists of the cosets. It stops at 9 for memory's sake:
    /// those within 8 moves take some 25 MB, and those within 9 some 300 MB.
    fn kept_distance(self) -> u8 {
        self.encoding().base().min(9)
    }

    /// Where a cube's bits are in the table. Its edges must have given `key` as seen through the
    /// symmetry that takes its corners to the representative of `class`.
    #[inline(always)]
    fn place(self, class: usize, key: u32) -> CascadePlace {
        let first_line = (class as u32).wrapping_mul(self.lines);
        CascadePlace(
            (u64::from(first_line) << 32).wrapping_add(u64::from(key) * u64::from(self.scale)),
        )
    }
}

/// A number below [`EDGE_KEYS`].
#[inline(always)]
fn key_of(edges: EdgeBits) -> u32 {
    u32::from(SLICE_RANKS.rank(edges.slices)) << FREE_FLIPS | (edges.flips % (1 << FREE_FLIPS))
}

impl Abstraction for H48 {
    fn blueprint(&self) -> Blueprint {
        let lines = CLASS_COUNT as u64 * u64::from(self.lines);
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: format!("H48 in {}", self.size_name()),
            scheme: "corner-class/slices/flips".to_owned(),
            encoding: self.encoding().name(),
            recipe: format!("h48 {}", self.size_name()),
            entries: lines * Cascade::LINE_ENTRIES,
            bytes: lines * Cascade::LINE_BYTES,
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
        Ok(Assurance::Checked(format!("{checked}; every byte equals a fresh build's")))
    }
}
