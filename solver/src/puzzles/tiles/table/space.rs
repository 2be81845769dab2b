//! The simple form of a pattern's space: one state and one move at a time.

use patdb_generator::{Space, rank_subset};

use super::layout::Layout;
use super::order;
use super::order::MAX_TILES;
use super::pattern::Pattern;
use crate::puzzles::tiles::{CellSet, Shape, members, set_of};

/// A state of the abstract puzzle: where the pattern's tiles are, and a cell of the blank's region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    cells: [usize; MAX_TILES],
    tiles: usize,
    pub(crate) blank: usize,
}

impl Placement {
    pub(crate) fn new(cells: impl IntoIterator<Item = usize>, blank: usize) -> Self {
        let mut placement = Self { cells: [0; MAX_TILES], tiles: 0, blank };
        for cell in cells {
            placement.cells[placement.tiles] = cell;
            placement.tiles += 1;
        }
        placement
    }

    /// The cell of each tile.
    pub(crate) fn cells(&self) -> &[usize] {
        &self.cells[..self.tiles]
    }

    pub(crate) fn set(&self) -> CellSet {
        set_of(self.cells().iter().copied())
    }

    pub(crate) fn order(&self) -> usize {
        order::rank(self.cells())
    }

    /// The placements one move away. The blank roams its region for free, so a move is any of the
    /// pattern's tiles stepping into that region.
    pub(crate) fn neighbours(self, shape: Shape) -> impl Iterator<Item = Self> {
        let region = shape.region(self.set(), self.blank);
        (0..self.tiles).flat_map(move |tile| {
            members(shape.around(1 << self.cells[tile]) & region).map(move |cell| {
                let mut next = self;
                next.blank = std::mem::replace(&mut next.cells[tile], cell);
                next
            })
        })
    }
}

/// Every zone and order of a pattern, as a graph.
pub(crate) struct Placements<'a> {
    pub(crate) pattern: Pattern,
    pub(crate) layout: &'a Layout,
}

impl Placements<'_> {
    pub(crate) fn index(&self, placement: &Placement) -> u64 {
        let zones = self.layout.zones(rank_subset(placement.set().into()) as usize);
        (zones.with_blank(placement.blank) * self.layout.orders + placement.order()) as u64
    }

    pub(crate) fn placement(&self, index: u64) -> Placement {
        let Layout { shape, tiles, orders, sets, .. } = self.layout;
        let zone = index as usize / orders;
        let rank = self.layout.rank_of_zone(zone);
        let region = shape.regions(sets[rank]).nth(zone - self.layout.zones(rank).first());
        let blank = region.expect("a zone has a region").trailing_zeros() as usize;

        let mut places = [0; MAX_TILES];
        order::unrank(index as usize % orders, &mut places[..*tiles]);
        let in_order = Placement::new(members(sets[rank]), blank);
        Placement::new(places[..*tiles].iter().map(|&place| in_order.cells[place]), blank)
    }

    /// A state's index in the classic table, which forgets the blank.
    pub(crate) fn classic_index(&self, index: u64) -> u64 {
        let (index, orders) = (index as usize, self.layout.orders);
        (self.layout.rank_of_zone(index / orders) * orders + index % orders) as u64
    }
}

impl Space for Placements<'_> {
    fn size(&self) -> u64 {
        self.layout.states() as u64
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(self.index(&self.pattern.goal()));
    }

    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        for next in self.placement(index).neighbours(self.pattern.shape) {
            visit(self.index(&next), 1);
        }
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}
