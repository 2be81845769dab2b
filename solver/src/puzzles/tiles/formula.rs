//! The heuristics that need no table.

use super::{BLANK, Board, Goal, MAX_CELLS};
use crate::heuristic::Offer;

/// A formula. Each is at least as large as those before it, on every board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Formula {
    /// The number of tiles off their goal cells.
    Misplaced,
    /// The sum of the tiles' distances from their goal cells.
    Manhattan,
    /// Manhattan distance, and two moves for each tile that must leave its goal row or column to
    /// let others pass (Hansson, Mayer and Yung, 1992).
    LinearConflict,
}

impl Formula {
    pub(super) const ALL: [Self; 3] = [Self::Misplaced, Self::Manhattan, Self::LinearConflict];

    pub(super) fn name(self) -> &'static str {
        ["misplaced", "manhattan", "linear-conflict"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|formula| formula.name() == name)
    }

    pub(super) fn offer(self) -> Offer {
        let about = match self {
            Self::Misplaced => "the tiles that are off their goal cells",
            Self::Manhattan => "the sum of the tiles' distances from their goal cells",
            Self::LinearConflict => "manhattan, and 2 for each tile that must let others pass",
        };
        Offer::new(self.name(), about)
    }
}

/// A row or a column.
struct Line<const ROOM: usize> {
    cells: Vec<usize>,
    /// For each tile that belongs in the line, a bit for its place there.
    places: [u64; ROOM],
}

impl<const ROOM: usize> Line<ROOM> {
    fn new(goal: &Goal<ROOM>, cells: Vec<usize>) -> Self {
        let mut places = [0; ROOM];
        for (place, &cell) in cells.iter().enumerate() {
            places[goal.board.tile_on(cell)] = 1 << place;
        }
        places[usize::from(BLANK)] = 0;
        Self { cells, places }
    }

    /// Two moves for each of the fewest tiles that must leave so that the rest are in order.
    /// Counting reversed pairs instead would overestimate.
    fn detours(&self, board: &Board<ROOM>) -> u16 {
        // The tiles that may stay are a longest increasing subsequence, found by patience sorting.
        // `tops` has a bit for the top of each pile. A tile that goes on an existing pile does not
        // lengthen the subsequence, so it adds one to the tiles that must leave.
        let (mut tops, mut leaving) = (0_u64, 0);
        for &cell in &self.cells {
            let place = self.places[board.tile_on(cell)];
            let higher = tops & place.wrapping_neg();
            leaving += u16::from(higher != 0);
            tops ^= place | higher & higher.wrapping_neg();
        }
        2 * leaving
    }
}

/// A formula, prepared for one goal.
pub(super) struct PreparedFormula<const ROOM: usize = MAX_CELLS> {
    /// What each tile adds from each cell.
    costs: [[u8; ROOM]; ROOM],
    /// The rows and then the columns, if conflicts count.
    lines: Vec<Line<ROOM>>,
    /// The row and the column of each cell, as indexes of `lines`.
    lines_through: [[usize; 2]; ROOM],
    goal: Goal<ROOM>,
}

impl<const ROOM: usize> PreparedFormula<ROOM> {
    pub(super) fn new(goal: &Goal<ROOM>, formula: Formula) -> Self {
        let shape = goal.shape;
        let most = if formula == Formula::Misplaced { 1 } else { usize::MAX };
        let mut costs = [[0; ROOM]; ROOM];
        for (tile, costs) in costs.iter_mut().enumerate().skip(1) {
            *costs =
                std::array::from_fn(|cell| shape.distance(cell, goal.home(tile)).min(most) as u8);
        }
        let lines_through =
            std::array::from_fn(|cell| [shape.row(cell), shape.height() + shape.column(cell)]);
        let line = |line| {
            let cells = (0..shape.cells()).filter(|&cell| lines_through[cell].contains(&line));
            Line::new(goal, cells.collect())
        };
        let count =
            if formula == Formula::LinearConflict { shape.height() + shape.width() } else { 0 };
        Self { costs, lines: (0..count).map(line).collect(), lines_through, goal: goal.clone() }
    }

    /// Whether the value is just the sum of each tile's [`cost`](Self::cost).
    pub(super) fn is_by_tile(&self) -> bool {
        self.lines.is_empty()
    }

    #[inline]
    pub(super) fn cost(&self, tile: usize, cell: usize) -> u16 {
        self.costs[tile][cell].into()
    }

    /// The sum of each tile's [`cost`](Self::cost).
    pub(super) fn by_tile(&self, board: &Board<ROOM>) -> u16 {
        let cost = |(cell, &tile): (usize, &u8)| self.cost(usize::from(tile), cell);
        board.tiles().iter().enumerate().map(cost).sum()
    }

    pub(super) fn value(&self, board: &Board<ROOM>) -> u16 {
        self.by_tile(board) + self.lines.iter().map(|line| line.detours(board)).sum::<u16>()
    }

    /// The value of `after`, given that of `before`, from which it differs by a move of `tile`.
    #[inline]
    pub(super) fn update(
        &self,
        value: u16,
        before: &Board<ROOM>,
        after: &Board<ROOM>,
        tile: usize,
    ) -> u16 {
        let (from, to) = (after.blank(), before.blank());
        let value = value + self.cost(tile, to) - self.cost(tile, from);
        if self.is_by_tile() {
            return value;
        }
        // Only a line in which the tile belongs can change, and only if the tile enters or leaves.
        let across = usize::from(from.abs_diff(to) == 1);
        let home_line = self.lines_through[self.goal.home(tile)][across];
        if [from, to].iter().all(|&cell| self.lines_through[cell][across] != home_line) {
            return value;
        }
        value + self.lines[home_line].detours(after) - self.lines[home_line].detours(before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tiles::shape::Shape;

    #[test]
    fn a_reversed_row_costs_two_detours_and_not_three() {
        let goal: Goal = Goal::blank_last(Shape::new(3, 3).unwrap());
        let board = Board::from_permutation([3, 2, 1, 4, 5, 6, 8, 7, 0]);
        let values = Formula::ALL.map(|formula| PreparedFormula::new(&goal, formula).value(&board));
        assert_eq!(values, [4, 6, 12]);
    }
}
