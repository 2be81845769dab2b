//! Hundreds of look-ups at once, in any of a plan's tables.
//!
//! The work is cut into passes over flat lists. Those that only compute are branch-free, and the
//! compiler makes vector code of them. Those that read memory are short, so the processor overlaps
//! their cache misses.

use std::{array, slice};

use patdb_generator::internal::prefetch;

use super::table::{Atlas, Placement, Reader};

/// The most tiles that a [`Packed`] has room for.
pub(super) const MOST_TILES: usize = 10;

/// A pattern's tiles in its table's orientation, and the table's value for them.
///
/// Each tile has five bits, for its cell plus 1, and the last tile has the lowest. Six fit in the
/// first word, and the others begin the second. The value is the second's top byte.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packed([u32; 2]);

/// The lowest bit, of both words' 64, of a tile that has so many after it in its pattern.
const fn field(later_tiles: usize) -> u32 {
    (later_tiles / 6 * 32 + later_tiles % 6 * 5) as u32
}

impl Packed {
    const VALUE: u32 = 24;

    pub(super) fn new(placement: &Placement, value: u8) -> Self {
        let cells = placement.cells().iter().rev().enumerate();
        let cells: u64 = cells.map(|(later, &cell)| (cell as u64 + 1) << field(later)).sum();
        Self([cells as u32, (cells >> 32) as u32 | u32::from(value) << Self::VALUE])
    }

    #[inline(always)]
    pub(super) fn value(self) -> u8 {
        (self.0[1] >> Self::VALUE) as u8
    }

    /// Makes a probe's move, and returns the cell that the tile leaves to the blank.
    #[inline(always)]
    fn slide<const TILES: usize>(&mut self, probe: Probe) -> u32 {
        let (is_second, shift) = (TILES > 6 && probe.field() >= 32, probe.field() % 32);
        let ([first, second], change) = (self.0, (probe.offset() << shift) as u32);
        self.0 = [
            first.wrapping_add(if is_second { 0 } else { change }),
            second.wrapping_add(if is_second { change } else { 0 }),
        ];
        ((if is_second { second } else { first }) >> shift & 31).wrapping_sub(1)
    }

    /// The set of cells and the rank of the order, for a pattern of at most `TILES` tiles. A tile
    /// that is absent counts as lower than all, and so adds nothing to either.
    #[inline(always)]
    fn set_and_order<const TILES: usize>(self) -> (u32, u32) {
        let cells: [i32; TILES] = array::from_fn(|at| (self.0[at / 6] >> (at % 6 * 5) & 31) as i32);
        let (mut set, mut order) = (0_u32, 0);
        for (later, &cell) in cells.iter().enumerate().rev() {
            set |= 1 << cell;
            let digit: u32 = cells[..later].iter().map(|&other| u32::from(other < cell)).sum();
            order = order * (later as u32 + 1) + digit;
        }
        (set >> 1, order)
    }
}

/// A look-up to make: what a move does to one [`Packed`] of one node.
///
/// From the lowest, it has 8 bits for the node's place in its batch, 8 for the look-up's place in
/// the plan, 6 for the tile's [`field`], 5 for the table's page of the [`Atlas`], 1 that is set if
/// its entries are bits, and 4 for what is added to the tile's cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Probe(u32);

impl Probe {
    /// Moves nothing in the plan's first look-up, and leaves its value as it is.
    pub(super) const IDLE: Self = Self(0);

    /// For the first node. The tile has `later_tiles` after it in its pattern.
    pub(super) fn new(
        lookup: usize,
        later_tiles: usize,
        page: u32,
        has_bits: bool,
        offset: i8,
    ) -> Self {
        let table = page << 22 | u32::from(has_bits) << 27;
        Self((lookup as u32) << 8 | field(later_tiles) << 16 | table | (offset as u32) << 28)
    }

    /// The same for a later node.
    #[inline(always)]
    pub(super) fn of_node(self, node: u8) -> Self {
        Self(self.0 | u32::from(node))
    }

    #[inline(always)]
    pub(super) fn node(self) -> usize {
        usize::from(self.0 as u8)
    }

    #[inline(always)]
    pub(super) fn lookup(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    #[inline(always)]
    fn field(self) -> u32 {
        self.0 >> 16 & 63
    }

    #[inline(always)]
    fn page(self) -> u32 {
        self.0 >> 22 & 31
    }

    #[inline(always)]
    fn offset(self) -> i32 {
        self.0 as i32 >> 28
    }

    /// How much the value changes, given the entry's byte and order.
    #[inline(always)]
    fn change(self, value: i32, byte: u32, order: u32) -> i32 {
        // A bit is bit 1 of the new value, which is 1 more than the old or 1 less.
        let by_bit = 1 - (((value + 1) ^ (byte >> (order % 8) << 1) as i32) & 2);
        let change = if self.0 >> 27 & 1 == 1 { by_bit } else { byte as i32 - value };
        if self.offset() == 0 { 0 } else { change }
    }
}

/// The most probes that are made together.
pub(super) const MOST_PROBES: usize = 256;

/// What the passes hand to each other, with an item for each probe. The compiler vectorises a loop
/// only if it can see that the lists are apart, so they are arrays.
#[repr(align(32))]
pub(super) struct Passes<'a> {
    probes: [Probe; MOST_PROBES],
    /// The two words of each [`Packed`].
    words: [[u32; MOST_PROBES]; 2],
    /// The [halves](Atlas::halves) of each set, and later its zone and its entry's byte.
    sets: [[u32; MOST_PROBES]; 2],
    orders: [u32; MOST_PROBES],
    blanks: [u32; MOST_PROBES],
    changes: [i32; MOST_PROBES],
    entries: [&'a u8; MOST_PROBES],
}

impl Default for Passes<'_> {
    fn default() -> Self {
        Self {
            probes: [Probe::IDLE; _],
            words: [[0; _]; _],
            sets: [[0; _]; _],
            orders: [0; _],
            blanks: [0; _],
            changes: [0; _],
            entries: [&0; _],
        }
    }
}

impl<'a> Passes<'a> {
    /// Makes up to [`MOST_PROBES`] probes, in tables of at most `TILES` tiles. `before` gives what
    /// each starts from.
    #[inline(always)]
    pub(super) fn run<const LOOKUPS: usize, const TILES: usize>(
        &mut self,
        (atlas, readers): (&Atlas, &[Reader<'a>; LOOKUPS]),
        probes: &[Probe],
        before: impl Fn(Probe) -> Packed,
    ) {
        let count = probes.len().min(MOST_PROBES);
        // The vector passes run on to the end of a vector, over what earlier probes have left.
        let padded = count.next_multiple_of(8).min(MOST_PROBES);
        self.probes[..count].copy_from_slice(probes);
        for at in 0..count {
            [self.words[0][at], self.words[1][at]] = before(self.probes[at]).0;
        }
        for at in 0..padded {
            let (probe, mut packed) = (self.probes[at], self.packed(at));
            self.blanks[at] = packed.slide::<TILES>(probe);
            let (set, order) = packed.set_and_order::<TILES>();
            [self.words[0][at], self.words[1][at]] = packed.0;
            [self.sets[0][at], self.sets[1][at]] = Atlas::halves(probe.page(), set);
            self.orders[at] = order;
        }
        atlas.find_zones(&mut self.sets, &self.blanks, padded);
        for at in 0..count {
            let reader = &readers[self.probes[at].lookup() % LOOKUPS];
            self.entries[at] = reader.byte(self.sets[0][at], self.orders[at]);
        }
        for &entry in &self.entries[..count] {
            prefetch(slice::from_ref(entry), 0);
        }
        for at in 0..padded {
            self.sets[1][at] = (*self.entries[at]).into();
        }
        for at in 0..padded {
            let value = (self.words[1][at] >> Packed::VALUE) as i32;
            let change = self.probes[at].change(value, self.sets[1][at], self.orders[at]);
            self.words[1][at] = self.words[1][at].wrapping_add_signed(change << Packed::VALUE);
            self.changes[at] = change;
        }
    }

    /// What the probe at this place ended with.
    #[inline(always)]
    pub(super) fn packed(&self, at: usize) -> Packed {
        Packed([self.words[0][at], self.words[1][at]])
    }

    /// How much the probe at this place changed its value.
    #[inline(always)]
    pub(super) fn change(&self, at: usize) -> i16 {
        self.changes[at] as i16
    }
}
