//! A pattern as its table knows it: goal cells, with no tile numbers.

use super::space::Placement;
use crate::puzzles::tiles::{CellSet, Goal, Shape, Symmetry, members};

/// The goal of an abstract puzzle, turned to a standard orientation.
///
/// Patterns that a rotation or reflection of the board takes to one another have the same
/// distances, so they share a table. That is all there is to the reflected look-up, and it serves
/// three of the 24-puzzle's four patterns, and both standard goals, from one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    /// The board, turned so that its rows are the short side. A tile that moves up or down then
    /// passes at most four others in reading order.
    pub(crate) shape: Shape,
    /// Where the tiles belong. They are numbered from 0 in the order of these cells.
    pub(crate) cells: CellSet,
    /// The lowest cell of the region in which the blank belongs.
    pub(crate) blank: usize,
}

impl Pattern {
    /// The pattern of these goal cells, and the symmetry that takes a board to the pattern's
    /// orientation.
    pub(crate) fn of(goal: &Goal, cells: CellSet) -> (Self, Symmetry) {
        let region = goal.shape.region(cells, goal.board.blank());
        let turned = goal.shape.symmetries().map(|symmetry| {
            let blank = symmetry.image(region).trailing_zeros() as usize;
            (Self { shape: goal.shape.upright(), cells: symmetry.image(cells), blank }, symmetry)
        });
        // Any total order would do; this one leaves the papers' patterns as they are printed.
        let key = |Self { cells, blank, .. }: Self| {
            (blank, cells.ilog2() - cells.trailing_zeros(), cells)
        };
        turned.min_by_key(|&(pattern, _)| key(pattern)).expect("a shape has symmetries")
    }

    pub(crate) fn tiles(self) -> usize {
        self.cells.count_ones() as usize
    }

    pub(crate) fn goal(self) -> Placement {
        Placement::new(members(self.cells), self.blank)
    }

    /// The parity of every path to the goal from a placement on `set`.
    pub(crate) fn parity(self, set: CellSet) -> usize {
        members(set ^ self.cells).map(|cell| self.shape.distance(0, cell)).sum::<usize>() % 2
    }
}
