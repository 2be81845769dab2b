//! Reading a built table.

use std::sync::{Arc, OnceLock};

use patdb_generator::internal::prefetch;
use patdb_generator::{Encoding, Table};

use super::descent::Descent;
use super::layout::{Layout, Ranks, ZONES_BYTES, Zones};
use super::space::Placement;
use super::{Database, Form, Pattern};
use crate::puzzles::tiles::CellSet;

/// A table, with all that is needed to find a placement in it.
pub(crate) struct Entries {
    database: Database,
    /// How many entries of the database each byte stands for.
    compression: usize,
    layout: Arc<Layout>,
    table: Table,
    descent: OnceLock<Box<Descent>>,
}

impl Entries {
    pub(crate) fn new(
        database: Database,
        compression: usize,
        layout: Arc<Layout>,
        table: Table,
    ) -> Self {
        Self { database, compression, layout, table, descent: OnceLock::new() }
    }

    pub(crate) fn pattern(&self) -> Pattern {
        self.database.pattern
    }

    pub(crate) fn form(&self) -> Form {
        self.database.form
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'_> {
        let form = self.database.form;
        let is_packed = form == Form::ZeroAware;
        Reader {
            payload: self.table.payload(),
            ranks: &self.layout.ranks,
            zones: if form == Form::Classic { &[] } else { self.layout.all_zones() },
            stride: form.run_bytes(self.layout.orders) * if is_packed { 8 } else { 1 },
            compression: self.compression,
            is_packed,
        }
    }

    /// The table's value for a placement, when no neighbour's value is known.
    ///
    /// One bit gives a distance only modulo 4, but that shows which neighbours are nearer, so the
    /// distance is the length of the walk downhill.
    pub(crate) fn value(&self, mut placement: Placement) -> u8 {
        let (reader, pattern) = (self.reader(), self.pattern());
        if !reader.is_packed {
            return reader.value(reader.find(&placement), 0);
        }
        let parity = pattern.parity(placement.set()) as u8;
        let start = reader.value(reader.find(&placement), parity + 1);
        for steps in 0..Encoding::Byte.max_distance() as u8 {
            let here = start.wrapping_sub(steps);
            let is_nearer =
                |next: &Placement| reader.value(reader.find(next), here) == here.wrapping_sub(1);
            match placement.neighbours(pattern.shape).find(is_nearer) {
                Some(next) => placement = next,
                None => return steps,
            }
        }
        Encoding::Byte.max_distance() as u8
    }

    /// The [`value`](Self::value) of each of many placements, with their table reads overlapped.
    pub(crate) fn values(&self, placements: impl Iterator<Item = Placement>) -> Vec<u8> {
        let reader = self.reader();
        if reader.is_packed {
            return self.descent.get_or_init(|| Descent::new(self)).distances(self, placements);
        }
        let addresses: Vec<_> = placements.map(|placement| reader.find(&placement)).collect();
        addresses.into_iter().map(|address| reader.value(address, 0)).collect()
    }
}

/// The parts of [`Entries`] that a search's inner loop needs, copied out once. A look-up is three
/// calls (`rank`, `address`, `value`), so that a batch can overlap the cache misses of each.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    payload: &'a [u8],
    ranks: &'a Ranks,
    /// Empty for a classic table.
    zones: &'a [[u8; ZONES_BYTES]],
    stride: usize,
    compression: usize,
    is_packed: bool,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(crate) fn rank(&self, set: CellSet) -> usize {
        self.ranks.of(set)
    }

    /// Ranks a set, and starts to fetch its zones.
    #[inline(always)]
    pub(crate) fn fetch_rank(&self, set: CellSet) -> usize {
        let rank = self.rank(set);
        prefetch(self.zones, rank);
        rank
    }

    /// The number of an entry's bit or byte, which it starts to fetch.
    #[inline(always)]
    pub(crate) fn address(&self, rank: usize, blank: usize, order: usize) -> usize {
        let run = self.zones.get(rank).map_or(rank, |zones| Zones(zones).with_blank(blank));
        let mut address = run * self.stride + order;
        if self.is_packed {
            prefetch(self.payload, address / 8);
            return address;
        }
        if self.compression > 1 {
            address /= self.compression;
        }
        prefetch(self.payload, address);
        address
    }

    /// The byte that holds an entry. If that is a bit, it is the order's place in the byte.
    #[inline(always)]
    pub(crate) fn byte(&self, zone: u32, order: u32) -> &'a u8 {
        let address =
            (zone as usize * self.stride + order as usize) >> (3 * u8::from(self.is_packed));
        &self.payload[if self.compression > 1 { address / self.compression } else { address }]
    }

    /// The value at an address, given that of a placement one move away.
    #[inline(always)]
    pub(crate) fn value(&self, address: usize, neighbour: u8) -> u8 {
        if !self.is_packed {
            return self.payload[address];
        }
        let second_bit = self.payload[address / 8] >> (address % 8) << 1;
        let farther = neighbour.wrapping_add(1);
        farther.wrapping_sub((farther ^ second_bit) & 2)
    }

    #[inline]
    pub(super) fn find(&self, placement: &Placement) -> usize {
        self.address(self.rank(placement.set()), placement.blank, placement.order())
    }
}
