//! How the placements of some tiles are numbered.
//!
//! A placement is a set of occupied cells and an order of the tiles on them. Each set cuts the free
//! cells into regions, and a *zone* is a set together with the region that holds the blank. A
//! classic table is indexed by set and then order, a zero-aware one by zone and then order.

use std::collections::BTreeMap;
use std::sync::Mutex;

use patdb_generator::internal::{Buffer, lock};
use patdb_generator::{Error, binomial};

use super::order;
use crate::puzzles::tiles::{CellSet, MAX_CELLS, Shape, members};

/// Every set of `tiles` cells, in numeric order, which is the order of their ranks.
fn sets(shape: Shape, tiles: usize) -> impl Iterator<Item = CellSet> {
    // Gosper's step to the next number with as many ones.
    let next = |&set: &CellSet| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << tiles) - 1), next).take_while(move |&set| set <= shape.all())
}

/// The number of zones. Counting them visits every set, and each question about a table's size
/// needs the answer, so it is cached.
pub(crate) fn count_zones(shape: Shape, tiles: usize) -> u64 {
    static COUNTED: Mutex<BTreeMap<[usize; 3], u64>> = Mutex::new(BTreeMap::new());
    let count = || sets(shape, tiles).map(|set| shape.regions(set).count() as u64).sum();
    let mut counted = lock(&COUNTED);
    *counted.entry([shape.width(), shape.height(), tiles]).or_insert_with(count)
}

/// The numbering of sets and zones, which all patterns of one size on one shape share.
pub(crate) struct Layout {
    pub(crate) shape: Shape,
    pub(crate) tiles: usize,
    pub(crate) orders: usize,
    /// The sets, by rank.
    pub(crate) sets: Vec<CellSet>,
    pub(crate) ranks: Box<Ranks>,
    /// The zones of each set by its rank, and one entry more that ends the last.
    zones: Buffer,
}

impl Layout {
    pub(crate) fn new(shape: Shape, tiles: usize) -> Result<Self, Error> {
        let sets: Vec<CellSet> = sets(shape, tiles).collect();
        let mut next_zone = 0;
        let number = |set: CellSet| {
            let mut packed = next_zone << (4 * MAX_CELLS);
            for (region, number) in shape.regions(set).zip(0..) {
                packed |= members(region).map(|cell| number << (4 * cell)).sum::<u128>();
                next_zone += 1;
            }
            packed.to_le_bytes()
        };
        let mut zones = Buffer::for_random_reads((sets.len() + 1) * ZONES_BYTES)?;
        let numbered = sets.iter().copied().chain([shape.all()]).map(number);
        zones.as_chunks_mut().0.iter_mut().zip(numbered).for_each(|(place, own)| *place = own);
        let (orders, ranks) = (order::orders(tiles), Ranks::new(shape, tiles));
        Ok(Self { shape, tiles, orders, sets, ranks, zones })
    }

    /// The bytes of each set's [`Zones`].
    pub(crate) fn all_zones(&self) -> &[[u8; ZONES_BYTES]] {
        &self.zones.as_chunks().0[..=self.sets.len()]
    }

    /// The zones of the set of this rank.
    #[inline]
    pub(crate) fn zones(&self, rank: usize) -> Zones<'_> {
        Zones(&self.zones.as_chunks().0[rank])
    }

    /// The number of placements, counting each once for every region.
    pub(crate) fn states(&self) -> usize {
        self.zones(self.sets.len()).first() * self.orders
    }

    /// How many regions the set of this rank leaves.
    pub(crate) fn regions(&self, rank: usize) -> usize {
        self.zones(rank + 1).first() - self.zones(rank).first()
    }

    /// The rank of the set to which a zone belongs.
    pub(crate) fn rank_of_zone(&self, zone: usize) -> usize {
        self.all_zones().partition_point(|zones| Zones(zones).first() <= zone) - 1
    }
}

/// Ranks the sets of one size: a look-up for the low cells, and one for the others.
pub(crate) struct Ranks {
    pub(super) low: [u32; 1 << LOW_CELLS],
    pub(super) high: [u32; 1 << (MAX_CELLS - LOW_CELLS)],
}

pub(super) const LOW_CELLS: usize = MAX_CELLS / 2;

impl Ranks {
    #[expect(clippy::large_stack_arrays, reason = "fixed lengths spare the bounds checks")]
    fn new(shape: Shape, tiles: usize) -> Box<Self> {
        // In the combinatorial number system, the nth lowest cell adds `binomial(cell, n)`.
        let addend = |part: usize, lower: usize| {
            let cells = members(part as CellSet).zip(lower as u32 + 1..);
            cells.map(|(cell, nth)| binomial(cell as u32, nth) as u32).sum()
        };
        let mut ranks = Box::new(Self { low: [0; _], high: [0; _] });
        let parts =
            |cells: usize| (0..1_usize << cells).filter(|it| it.count_ones() as usize <= tiles);
        for part in parts(shape.cells().min(LOW_CELLS)) {
            ranks.low[part] = addend(part, 0);
        }
        for part in parts(shape.cells().saturating_sub(LOW_CELLS)) {
            ranks.high[part] = addend(part << LOW_CELLS, tiles - part.count_ones() as usize);
        }
        ranks
    }

    #[inline]
    pub(crate) fn of(&self, set: CellSet) -> usize {
        let (low, high) = (set as usize, set as usize >> LOW_CELLS);
        (self.low[low % self.low.len()] + self.high[high % self.high.len()]) as usize
    }
}

/// The zones of one set: four bits of region for each cell, then 28 for the first zone's number.
///
/// There are at most 13 regions, as on a 5x5 chessboard.
#[derive(Clone, Copy)]
pub(crate) struct Zones<'a>(pub(super) &'a [u8; ZONES_BYTES]);

pub(super) const ZONES_BYTES: usize = 16;

impl Zones<'_> {
    /// The bytes for a set that has only this zone.
    pub(super) fn single(zone: usize) -> [u8; ZONES_BYTES] {
        ((zone as u128) << (4 * MAX_CELLS)).to_le_bytes()
    }

    /// The number of the set's first zone.
    #[inline]
    pub(crate) fn first(self) -> usize {
        (u128::from_le_bytes(*self.0) >> (4 * MAX_CELLS)) as usize
    }

    /// Which of the set's regions holds this free cell.
    #[inline]
    pub(crate) fn region(self, cell: usize) -> usize {
        usize::from(self.0[cell / 2 % 16]) >> (cell % 2 * 4) & 0xf
    }

    /// The cells of the region that holds this free cell. Some that are not free may be among them.
    #[inline]
    pub(crate) fn cells_beside(self, cell: usize) -> CellSet {
        const NIBBLES: u64 = u64::MAX / 15;
        let region = self.region(cell) as u64;
        // Finds the nibbles that equal the region's number, and gathers a bit for each.
        let matches = |word: u64| {
            let differences = word ^ (region * NIBBLES);
            let pairs = differences | differences >> 1;
            let mut bits = !(pairs | pairs >> 2) & NIBBLES;
            bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
            bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
            (bits.wrapping_mul(0x0001_0010_0100_1000) >> 48) as CellSet
        };
        let packed = u128::from_le_bytes(*self.0);
        matches(packed as u64) | matches((packed >> 64) as u64) << 16
    }

    /// The number of the zone in which the blank is on this cell.
    #[inline]
    pub(crate) fn with_blank(self, blank: usize) -> usize {
        self.first() + self.region(blank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_ranked_in_the_order_listed() {
        for (width, height, tiles) in [(2, 2, 3), (3, 3, 1), (2, 7, 12), (4, 4, 8), (5, 5, 4)] {
            let layout = Layout::new(Shape::new(width, height).unwrap(), tiles).unwrap();
            let count = binomial((width * height) as u32, tiles as u32) as usize;
            assert!(layout.sets.iter().map(|&set| layout.ranks.of(set)).eq(0..count));
        }
    }

    #[test]
    fn zero_aware_tables_have_the_known_sizes() {
        let shape = Shape::new(4, 4).unwrap();
        let known =
            [(3, 3792), (5, 874_080), (6, 11_816_640), (7, 139_849_920), (8, 1_425_191_040)];
        for (tiles, entries) in known {
            assert_eq!(count_zones(shape, tiles) as usize * order::orders(tiles), entries);
            assert_eq!(Layout::new(shape, tiles).unwrap().states(), entries);
        }
    }
}
