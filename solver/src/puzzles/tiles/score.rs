//! How promising a board looks to a beam: the lower its score, the more. It is no bound.
//!
//! A lower bound alone is a poor guide. It rewards putting near tiles home, and those must then
//! leave again to let the far ones through. So the score is mostly the *squares* of the tiles'
//! distances, which sends the far ones first.
//!
//! The weights were fitted by logistic regression, to tell which state of a layer a beam's solution
//! went through on random boards. Solutions are hardly longer if any one of them is half as large
//! again.

use std::array;

use super::formula::{Formula, PreparedFormula};
use super::{BLANK, Board, Direction, Goal, MAX_CELLS};
use crate::model::Random;

/// For the square of a tile's straight distance from home, and less for each step on the way there.
const SQUARE: u32 = 6;
const STEP: u32 = 2;
/// For each step by which two neighbours must move apart, or together, along the line between them.
const STRETCH: u32 = 3;
/// If every next move takes a tile farther from home.
const SETBACK: u32 = 12;
/// For each move that linear conflicts add to the Manhattan distance, if there are no tables.
pub(super) const CONFLICT: u32 = 14;
/// With tables: for each move that the conflicts add, and that either of two sums does.
pub(super) const EXCESS: u32 = 5;

/// The score's tables, for one goal.
pub(super) struct Scoring<const ROOM: usize = MAX_CELLS> {
    pub(super) goal: Goal<ROOM>,
    pub(super) conflicts: PreparedFormula<ROOM>,
    /// What a tile adds from a cell.
    places: Vec<[u16; ROOM]>,
    /// What a tile adds for a neighbour in each direction. The blank and the tile itself add 0.
    pairs: Vec<[[u8; 4]; ROOM]>,
    /// The cell in each direction, or the cell itself where the frame is in the way.
    pub(super) neighbours: [[u8; 4]; ROOM],
    /// A random number for each tile and cell, which together make a hash (Zobrist, 1970).
    pub(super) keys: Vec<[u64; ROOM]>,
}

impl<const ROOM: usize> Scoring<ROOM> {
    pub(super) fn new(goal: &Goal<ROOM>) -> Self {
        let (shape, mut random) = (goal.shape, Random::new(0));
        let is_tile = |tile: usize| tile != usize::from(BLANK) && tile < shape.cells();
        let offset = |from: usize, to: usize| {
            let place = |cell: usize| [shape.row(cell) as i32, shape.column(cell) as i32];
            [0, 1].map(|axis| place(to)[axis] - place(from)[axis])
        };
        let place = |tile: usize, cell: usize| {
            let steps = offset(cell, goal.home(tile)).map(i32::unsigned_abs);
            steps.map(|steps| steps * (SQUARE * steps).saturating_sub(STEP)).iter().sum::<u32>()
                as u16
        };
        let pair = |tile: usize, other: usize| {
            let [down, across] = offset(goal.home(tile), goal.home(other));
            let stretches = [down + 1, across + 1, across - 1, down - 1];
            stretches.map(|stretch| (STRETCH * stretch.unsigned_abs()) as u8)
        };
        let are_tiles = |tile, other| is_tile(tile) && is_tile(other) && tile != other;
        Self {
            goal: goal.clone(),
            conflicts: PreparedFormula::new(goal, Formula::LinearConflict),
            places: square(|tile, cell| if is_tile(tile) { place(tile, cell) } else { 0 }),
            pairs: square(
                |tile, other| if are_tiles(tile, other) { pair(tile, other) } else { [0; 4] },
            ),
            neighbours: array::from_fn(|cell| {
                Direction::ALL.map(|direction| shape.step(cell, direction).unwrap_or(cell) as u8)
            }),
            keys: square(|_, _| random.word()),
        }
    }

    /// What the tiles add, alone and in pairs.
    pub(super) fn sum(&self, board: &Board<ROOM>) -> u32 {
        // Each pair is seen from both of its tiles.
        let twice = |(cell, &tile): (usize, &u8)| {
            u32::from(self.places[usize::from(tile)][cell]) + self.share(board, tile.into(), cell)
        };
        board.tiles().iter().enumerate().map(twice).sum::<u32>() / 2
    }

    /// What `tile` would add on `cell`, alone and with its neighbours there.
    #[inline(always)]
    fn share(&self, board: &Board<ROOM>, tile: usize, cell: usize) -> u32 {
        let (pairs, neighbours) = (&self.pairs[tile], self.neighbours[cell]);
        let pair = |way: usize| u32::from(pairs[board.tile_on(neighbours[way].into())][way]);
        u32::from(self.places[tile][cell]) + (0..4).map(pair).sum::<u32>()
    }

    /// The [`sum`](Self::sum) after the tile on `cell` slides into the blank.
    #[inline(always)]
    pub(super) fn sum_after(&self, sum: u32, board: &Board<ROOM>, cell: usize) -> u32 {
        let tile = board.tile_on(cell);
        sum + self.share(board, tile, board.blank()) - self.share(board, tile, cell)
    }

    /// What the moves after that one add.
    #[inline(always)]
    pub(super) fn outlook(&self, board: &Board<ROOM>, cell: usize) -> u32 {
        let goes_nearer = |next: u8| {
            let tile = board.tile_on(next.into());
            self.conflicts.cost(tile, cell) < self.conflicts.cost(tile, next.into())
        };
        let can_gain =
            self.neighbours[cell].into_iter().fold(false, |any, it| any | goes_nearer(it));
        SETBACK * u32::from(!can_gain)
    }
}

fn square<T, const ROOM: usize>(mut entry: impl FnMut(usize, usize) -> T) -> Vec<[T; ROOM]> {
    (0..ROOM).map(|row| array::from_fn(|column| entry(row, column))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tiles::Tiles;

    #[test]
    fn an_updated_sum_is_the_fresh_one_and_the_goal_has_none() {
        let mut random = Random::new(1);
        for (width, height) in [(2, 2), (5, 3), (2, 50), (10, 10)] {
            let puzzle = Tiles::large(width, height).unwrap();
            let (scoring, mut board) = (Scoring::new(&puzzle.goal), puzzle.shuffled(&mut random));
            assert_eq!(scoring.sum(&puzzle.goal.board), 0);
            for _ in 0..200 {
                let cell = scoring.neighbours[board.blank()][random.below(4)].into();
                let updated = scoring.sum_after(scoring.sum(&board), &board, cell);
                board.slide_from(cell);
                assert_eq!(updated, scoring.sum(&board), "{board}");
            }
        }
    }
}
