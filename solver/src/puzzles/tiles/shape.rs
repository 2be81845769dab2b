//! The geometry of the frame: cells, directions, regions and symmetries.
//!
//! Cells are numbered row by row from the top left, and a set of cells is a bit mask.

use std::fmt;

use crate::input::format_number_list;
use crate::model::ones;
use crate::search::Move;

/// The most cells that a board with tables may have. Only its cells fit in a [`CellSet`].
pub(crate) const MAX_CELLS: usize = 25;

/// The most cells that any board may have.
pub(crate) const MAX_LARGE_CELLS: usize = 100;

/// A set of cells, one bit each.
pub(crate) type CellSet = u32;

/// The members of a set, lowest first.
pub(crate) fn members(set: CellSet) -> impl Iterator<Item = usize> + Clone {
    ones(set.into())
}

/// The set that holds these cells.
pub(crate) fn set_of(cells: impl IntoIterator<Item = usize>) -> CellSet {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// A set as a spec writes it: `1-7,12`.
pub(crate) fn list(set: CellSet) -> String {
    format_number_list(&members(set).collect::<Vec<_>>())
}

/// How many members of `set` come before `cell`.
pub(crate) fn members_before(set: CellSet, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}

/// Where the blank goes. The order is Korf's, on which his 1985 node counts depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Left,
    Right,
    Down,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    pub(crate) fn of(next: Move) -> Self {
        Self::ALL[usize::from(next) % 4]
    }

    pub(crate) fn reverse(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub(crate) fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }
}

/// The size of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    width: usize,
    height: usize,
    first_column: CellSet,
}

impl Shape {
    /// A shape of at least two cells each way and at most [`MAX_CELLS`] in all.
    pub(crate) fn new(width: usize, height: usize) -> Option<Self> {
        Self::within(width, height, MAX_CELLS)
    }

    /// A shape of at least two cells each way and at most so many in all.
    pub(crate) fn within(width: usize, height: usize, most_cells: usize) -> Option<Self> {
        let fits = width >= 2 && height >= 2 && width.checked_mul(height)? <= most_cells;
        fits.then(|| Self::sized(width, height))
    }

    fn sized(width: usize, height: usize) -> Self {
        let first_column = set_of((0..MAX_CELLS.min(width * height)).step_by(width));
        Self { width, height, first_column }
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    pub(crate) fn height(self) -> usize {
        self.height
    }

    pub(crate) fn cells(self) -> usize {
        self.width * self.height
    }

    pub(crate) fn all(self) -> CellSet {
        (1 << self.cells()) - 1
    }

    pub(crate) fn row(self, cell: usize) -> usize {
        cell / self.width
    }

    pub(crate) fn column(self, cell: usize) -> usize {
        cell % self.width
    }

    /// The number of single steps between two cells.
    pub(crate) fn distance(self, from: usize, to: usize) -> usize {
        self.row(from).abs_diff(self.row(to)) + self.column(from).abs_diff(self.column(to))
    }

    /// The cell next to `cell`, unless the frame is in the way.
    pub(crate) fn step(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Left => (self.column(cell) > 0).then(|| cell - 1),
            Direction::Right => (self.column(cell) + 1 < self.width).then_some(cell + 1),
            Direction::Down => Some(cell + self.width).filter(|&below| below < self.cells()),
        }
    }

    /// The cells that touch a member of `set`.
    pub(crate) fn around(self, set: CellSet) -> CellSet {
        let sideways = (set & !self.first_column) >> 1 | (set << 1) & !self.first_column;
        (sideways | set >> self.width | set << self.width) & self.all()
    }

    /// For each of [`Direction::ALL`], the cells from which a step that way leads into `set`.
    #[inline]
    pub(crate) fn leading_into(self, set: CellSet) -> [CellSet; 4] {
        let (left, right) = (set << 1 & !self.first_column, (set & !self.first_column) >> 1);
        [set << self.width, left, right, set >> self.width].map(|cells| cells & self.all())
    }

    /// The cells that a blank at `cell` reaches without moving a tile in `occupied`.
    pub(crate) fn region(self, occupied: CellSet, cell: usize) -> CellSet {
        let mut region = 1 << cell;
        loop {
            let grown = region | self.around(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// The regions into which `occupied` cuts the board, in the order of their lowest cells.
    pub(crate) fn regions(self, occupied: CellSet) -> impl Iterator<Item = CellSet> {
        let mut free = self.all() & !occupied;
        std::iter::from_fn(move || {
            let region = self.region(occupied, members(free).next()?);
            free &= !region;
            Some(region)
        })
    }

    /// This shape, turned if need be so that its rows are the short side.
    pub(crate) fn upright(self) -> Self {
        Self::sized(self.width.min(self.height), self.width.max(self.height))
    }

    /// The rotations and reflections that map this shape onto its upright form. The identity comes
    /// first if the shape is upright already.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        let flips = [(false, false), (true, true), (false, true), (true, false)];
        let straight = (self.width <= self.height).then_some(false);
        let transposed = (self.width >= self.height).then_some(true);
        straight.into_iter().chain(transposed).flat_map(move |transpose| {
            flips.map(|(flip_rows, flip_columns)| Symmetry {
                shape: self,
                flip_rows,
                flip_columns,
                transpose,
            })
        })
    }

    /// The reflection in a diagonal through `cell`, if the board is square and there is one.
    pub(crate) fn diagonal_through(self, cell: usize) -> Option<Symmetry> {
        self.symmetries().find(|symmetry| {
            self.width == self.height
                && symmetry.transpose
                && symmetry.flip_rows == symmetry.flip_columns
                && symmetry.cell(cell) == cell
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// A rigid motion that takes the cells of a shape to those of its upright form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    shape: Shape,
    flip_rows: bool,
    flip_columns: bool,
    transpose: bool,
}

impl Symmetry {
    /// What a step in this direction adds to a cell's image.
    pub(crate) fn offset(self, direction: Direction) -> i8 {
        let step = |cell| Some((cell, self.shape.step(cell, direction)?));
        let (from, to) = (0..).find_map(step).expect("a board is at least two cells each way");
        self.cell(to) as i8 - self.cell(from) as i8
    }

    pub(crate) fn cell(self, cell: usize) -> usize {
        let Shape { width, height, .. } = self.shape;
        let (row, column) = (self.shape.row(cell), self.shape.column(cell));
        let row = if self.flip_rows { height - 1 - row } else { row };
        let column = if self.flip_columns { width - 1 - column } else { column };
        if self.transpose { column * height + row } else { row * width + column }
    }

    pub(crate) fn image(self, set: CellSet) -> CellSet {
        set_of(members(set).map(|cell| self.cell(cell)))
    }

    pub(crate) fn preimage(self, set: CellSet) -> CellSet {
        set_of((0..self.shape.cells()).filter(|&cell| set >> self.cell(cell) & 1 == 1))
    }
}

/// Every shape that a board may have.
#[cfg(test)]
pub(crate) fn all_shapes() -> impl Iterator<Item = Shape> {
    (2..=12).flat_map(|width| (2..=12).filter_map(move |height| Shape::new(width, height)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_agree_with_single_steps() {
        for shape in all_shapes() {
            for cell in 0..shape.cells() {
                let steps = Direction::ALL.into_iter().filter_map(|way| shape.step(cell, way));
                assert_eq!(shape.around(1 << cell), set_of(steps), "{shape}, cell {cell}");
            }
        }
    }

    #[test]
    fn symmetries_keep_distances() {
        for shape in all_shapes() {
            let expected = if shape.width() == shape.height() { 8 } else { 4 };
            assert_eq!(shape.symmetries().count(), expected);
            for symmetry in shape.symmetries() {
                assert_eq!(symmetry.image(shape.all()), shape.all());
                for cell in 0..shape.cells() {
                    let turned = shape.upright().distance(symmetry.cell(1), symmetry.cell(cell));
                    assert_eq!(turned, shape.distance(1, cell));
                }
            }
        }
    }

    #[test]
    fn only_cells_on_a_diagonal_of_a_square_have_a_mirror() {
        let mirrored = |shape: Shape| {
            set_of((0..shape.cells()).filter(|&cell| shape.diagonal_through(cell).is_some()))
        };
        assert_eq!(mirrored(Shape::sized(3, 3)), set_of([0, 2, 4, 6, 8]));
        assert_eq!(mirrored(Shape::sized(4, 3)), 0);
    }
}
