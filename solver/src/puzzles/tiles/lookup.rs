//! Looking a board up in one table, and updating the index after a move without ranking afresh.

use super::probes::{Packed, Probe};
use super::table::{Entries, Form, Pattern, Placement, passing};
use super::totals::Weights;
use super::{
    Board, CellSet, Direction, Goal, MAX_CELLS, Shape, Symmetry, TileSet, members, set_of,
};

/// The length of arrays that are indexed by cell or by tile. It is a power of two, so that a mask
/// can replace the bounds check.
pub(super) const SLOTS: usize = MAX_CELLS.next_power_of_two();

/// The blank's cell and its direction, which together say what a move does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step(u8);

impl Step {
    pub(super) const COUNT: usize = 4 * SLOTS;

    #[inline]
    pub(super) fn new(blank: usize, direction: usize) -> Self {
        Self((blank << 2 | direction) as u8)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    #[inline]
    pub(super) fn direction(self) -> usize {
        self.index() % 4
    }

    /// The steps that the frame allows, each with the blank's cell before and after.
    pub(super) fn all(shape: Shape) -> impl Iterator<Item = (Self, usize, usize)> {
        (0..shape.cells()).flat_map(move |blank| {
            Direction::ALL.into_iter().filter_map(move |direction| {
                Some((Self::new(blank, direction as usize), blank, shape.step(blank, direction)?))
            })
        })
    }
}

/// What a node keeps of one look-up, so that its children can update it. From the lowest bit: 25
/// bits for the set of occupied cells, 31 for the rank of the tiles' order, and 8 for the table's
/// value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reading(u64);

impl Reading {
    const ORDER: usize = MAX_CELLS;
    const VALUE: usize = 56;

    #[inline]
    pub(super) fn order(self) -> usize {
        ((self.0 % (1 << Self::VALUE)) >> Self::ORDER) as usize
    }

    #[inline]
    pub(super) fn value(self) -> u8 {
        (self.0 >> Self::VALUE) as u8
    }

    #[inline]
    pub(super) fn with_value(self, value: u8) -> Self {
        Self((self.0 % (1 << Self::VALUE)) | (u64::from(value) << Self::VALUE))
    }
}

/// What a [`Step`] does to a [`Reading`], worked out in the table's own orientation.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Motion {
    /// The tile's old cell and its new one.
    cells: CellSet,
    /// The board's cells that the tile passes in the table's order, padded with the blank's.
    passed: [u8; 4],
    /// 1 if the tile moves forward in that order, else -1, scaled to a [`Reading`]'s order.
    sign: i32,
    /// Where the blank ends.
    blank: u8,
}

/// A look-up just after a move.
pub(super) struct Moved {
    /// The new set and order, still with the parent's value, which a one-bit table needs to give
    /// the new one.
    pub(super) reading: Reading,
    pub(super) set: CellSet,
    pub(super) blank: u8,
}

/// A table, which tiles of the board it is asked about, and the sums that it is a term of.
pub(super) struct Lookup {
    pub(super) entries: Entries,
    pub(super) weights: Weights,
    symmetry: Symmetry,
    /// Where that takes each cell.
    images: [u8; SLOTS],
    /// The board's tiles, in the order of the pattern's.
    tiles: Vec<usize>,
    motions: [Motion; Step::COUNT],
    /// The change in order when one tile passes another; 0 unless both are in the pattern.
    passing: [[i32; SLOTS]; SLOTS],
}

impl Lookup {
    /// `entries` must be for [`Pattern::of`] the tiles' goal cells.
    pub(super) fn new(goal: &Goal, tiles: TileSet, entries: Entries, weights: Weights) -> Self {
        let (pattern, symmetry) = Pattern::of(goal, goal.homes_of(tiles));
        debug_assert_eq!(pattern, entries.pattern());
        let mut tiles: Vec<usize> = members(tiles).collect();
        tiles.sort_by_key(|&tile| symmetry.cell(goal.home(tile)));

        let mut changes = [[0; SLOTS]; SLOTS];
        for (number, &tile) in tiles.iter().enumerate() {
            for (other_number, &other) in tiles.iter().enumerate() {
                changes[tile][other] = passing(tiles.len(), number, other_number);
            }
        }

        let mut motions = [Motion::default(); Step::COUNT];
        for (step, blank, target) in Step::all(goal.shape) {
            let (from, to) = (symmetry.cell(target), symmetry.cell(blank));
            let mut between = members(symmetry.preimage(set_of(from.min(to) + 1..from.max(to))));
            motions[step.index()] = Motion {
                cells: set_of([from, to]),
                passed: std::array::from_fn(|_| between.next().unwrap_or(blank) as u8),
                sign: if from < to { 1 << Reading::ORDER } else { -1 << Reading::ORDER },
                blank: from as u8,
            };
        }
        let images = std::array::from_fn(|cell| symmetry.cell(cell % goal.shape.cells()) as u8);
        Self { entries, weights, symmetry, images, tiles, motions, passing: changes }
    }

    fn placement(&self, board: &Board) -> Placement {
        self.placement_of(&board.cells_of_tiles())
    }

    /// `on_board` has the cell of each tile, and first the blank's.
    #[inline]
    fn placement_of(&self, on_board: &[usize; MAX_CELLS]) -> Placement {
        let cell = |tile: usize| usize::from(self.images[on_board[tile] % SLOTS]);
        Placement::new(self.tiles.iter().copied().map(cell), cell(0))
    }

    /// The table's value for each of many boards, given as the cells of their tiles.
    pub(super) fn values(&self, boards: &[[usize; MAX_CELLS]]) -> Vec<u8> {
        self.entries.values(boards.iter().map(|cells| self.placement_of(cells)))
    }

    /// What the batched search keeps for a board that has no parent.
    pub(super) fn pack(&self, board: &Board) -> Packed {
        let placement = self.placement(board);
        Packed::new(&placement, self.entries.value(placement))
    }

    /// The probe for a move of one of its tiles, if this is the plan's look-up number `slot`.
    pub(super) fn probe(&self, slot: usize, page: u32, tile: usize, direction: Direction) -> Probe {
        let later_tiles = self.tiles.iter().rev().take_while(|&&other| other != tile).count();
        let has_bits = self.entries.form() == Form::ZeroAware;
        Probe::new(slot, later_tiles, page, has_bits, self.symmetry.offset(direction.reverse()))
    }

    /// The reading for a board that has no parent to update from.
    pub(super) fn read(&self, board: &Board) -> Reading {
        let placement = self.placement(board);
        let order = (placement.order() as u64) << Reading::ORDER;
        Reading(order | u64::from(placement.set())).with_value(self.entries.value(placement))
    }

    /// Updates the set and the order for a step from `board` that moves `tile`, which must be in
    /// this table's pattern.
    #[inline(always)]
    pub(super) fn follow(&self, reading: Reading, board: &Board, step: Step, tile: usize) -> Moved {
        let motion = &self.motions[step.index()];
        let passing = &self.passing[tile % SLOTS];
        let change: i32 = motion
            .passed
            .iter()
            .map(|&cell| passing[board.tile_on(usize::from(cell)) % SLOTS])
            .sum();
        let moved = reading.0 ^ u64::from(motion.cells);
        Moved {
            reading: Reading(moved.wrapping_add_signed(i64::from(change) * i64::from(motion.sign))),
            set: (moved % (1 << Reading::ORDER)) as CellSet,
            blank: motion.blank,
        }
    }

    /// [`Self::follow`], and then the new value at once.
    #[inline(always)]
    pub(super) fn update(
        &self,
        reading: Reading,
        board: &Board,
        step: Step,
        tile: usize,
    ) -> Reading {
        let Moved { reading, set, blank } = self.follow(reading, board, step, tile);
        let reader = self.entries.reader();
        let address = reader.address(reader.rank(set), usize::from(blank), reading.order());
        reading.with_value(reader.value(address, reading.value()))
    }
}
