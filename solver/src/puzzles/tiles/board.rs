//! Boards, goals, and which boards can reach a goal.

use std::fmt;

use xxhash_rust::xxh3::xxh3_128;

use super::{CellSet, Direction, MAX_CELLS, Shape, members, set_of};

/// The number that stands for the blank.
pub(crate) const BLANK: u8 = 0;

/// Fills the places beyond a board's last cell.
const NO_CELL: u8 = u8::MAX;

/// A set of tiles, one bit each.
pub(crate) type TileSet = u32;

/// An arrangement of the tiles and the blank, on a [`Tiles`](super::Tiles) board.
///
/// It prints as its tiles, row by row, with 0 for the blank. `ROOM` is the puzzle's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board<const ROOM: usize = 25> {
    tiles: [u8; ROOM],
    blank: u8,
}

impl<const ROOM: usize> Board<ROOM> {
    /// The board with these tiles, row by row. They must be `0..cells` in some order.
    pub(crate) fn from_permutation(permutation: impl IntoIterator<Item = usize>) -> Self {
        let mut board = Self { tiles: [NO_CELL; ROOM], blank: 0 };
        for (cell, tile) in permutation.into_iter().enumerate() {
            board.tiles[cell] = tile as u8;
            if board.tiles[cell] == BLANK {
                board.blank = cell as u8;
            }
        }
        board
    }

    /// The tile on each cell, row by row, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.tiles.partition_point(|&tile| tile != NO_CELL)]
    }

    #[inline]
    pub(crate) fn has_cells(&self, cells: usize) -> bool {
        self.tiles[cells - 1] != NO_CELL && self.tiles.get(cells).is_none_or(|&it| it == NO_CELL)
    }

    /// The cell of the blank.
    #[inline]
    pub fn blank(&self) -> usize {
        usize::from(self.blank)
    }

    #[inline]
    pub(crate) fn tile_on(&self, cell: usize) -> usize {
        usize::from(self.tiles[cell])
    }

    /// See [`Tree::fingerprint`](crate::search::Tree::fingerprint).
    #[inline]
    pub(crate) fn fingerprint(&self) -> u128 {
        xxh3_128(&self.tiles)
    }

    /// The cell of each tile.
    pub(crate) fn cells_of_tiles(&self) -> [usize; ROOM] {
        let mut cells = [0; ROOM];
        for (cell, &tile) in self.tiles().iter().enumerate() {
            cells[usize::from(tile)] = cell;
        }
        cells
    }

    /// Slides the tile on `cell` into the blank.
    #[inline]
    pub(crate) fn slide_from(&mut self, cell: usize) {
        self.tiles[self.blank()] = std::mem::replace(&mut self.tiles[cell], BLANK);
        self.blank = cell as u8;
    }

    /// The board after the blank moves, unless the frame is in the way.
    pub(crate) fn moved(mut self, shape: Shape, direction: Direction) -> Option<Self> {
        self.slide_from(shape.step(self.blank(), direction)?);
        Some(self)
    }

    /// The board with its two lowest tiles swapped, which flips its solvability.
    pub(crate) fn with_a_swap(mut self) -> Self {
        let cells = self.cells_of_tiles();
        self.tiles.swap(cells[1], cells[2]);
        self
    }

    /// Whether an odd number of pairs are out of order. A bit for each larger tile that came before
    /// marks such a pair, and only the parity of their sum is kept.
    fn is_odd(&self) -> bool {
        let (mut seen, mut pairs) = (0_u128, 0);
        for &tile in self.tiles.iter().take_while(|&&tile| tile != NO_CELL) {
            pairs ^= seen >> tile;
            seen |= 1 << tile;
        }
        pairs.count_ones() % 2 == 1
    }
}

impl<const ROOM: usize> fmt::Display for Board<ROOM> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<String> = self.tiles().iter().map(u8::to_string).collect();
        formatter.write_str(&numbers.join(" "))
    }
}

/// A shape and the board to be reached on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Goal<const ROOM: usize = MAX_CELLS> {
    pub(crate) shape: Shape,
    pub(crate) board: Board<ROOM>,
    homes: [usize; ROOM],
    is_odd: bool,
}

impl<const ROOM: usize> Goal<ROOM> {
    pub(crate) fn new(shape: Shape, board: Board<ROOM>) -> Self {
        Self { shape, board, homes: board.cells_of_tiles(), is_odd: board.is_odd() }
    }

    /// `0 1 2 …`, the goal of the papers.
    pub(crate) fn blank_first(shape: Shape) -> Self {
        Self::new(shape, Board::from_permutation(0..shape.cells()))
    }

    /// `1 2 … 0`, the goal of the physical puzzle.
    pub(crate) fn blank_last(shape: Shape) -> Self {
        Self::new(shape, Board::from_permutation((1..shape.cells()).chain([0])))
    }

    /// The cell on which a tile belongs.
    pub(crate) fn home(&self, tile: usize) -> usize {
        self.homes[tile]
    }

    /// Whether some moves lead from a board to this goal.
    ///
    /// A move swaps two cells' contents and takes the blank one step. So the parity of the
    /// permutation from the board to the goal must equal that of the blank's distance from its goal
    /// cell. Johnson and Story (1879) showed that this is also enough.
    pub(crate) fn is_reachable_from(&self, board: &Board<ROOM>) -> bool {
        usize::from(board.is_odd() != self.is_odd) == self.parity(board)
    }

    /// The parity of every solution's length, which is that of the blank's distance from its goal
    /// cell.
    fn parity(&self, board: &Board<ROOM>) -> usize {
        self.shape.distance(board.blank(), self.board.blank()) % 2
    }

    /// The least length from `bound` on that a solution of this board can have.
    pub(crate) fn round_up(&self, board: &Board<ROOM>, bound: u32) -> u32 {
        bound + (bound + self.parity(board) as u32) % 2
    }
}

impl Goal {
    pub(crate) fn homes_of(&self, tiles: TileSet) -> CellSet {
        set_of(members(tiles).map(|tile| self.home(tile)))
    }

    /// The tiles that belong on these cells.
    pub(crate) fn tiles_of(&self, cells: CellSet) -> TileSet {
        set_of(members(cells).map(|cell| self.board.tile_on(cell)))
    }

    /// Every tile.
    pub(crate) fn tiles(&self) -> TileSet {
        self.shape.all() & !(1 << BLANK)
    }
}
