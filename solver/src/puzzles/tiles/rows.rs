//! Solving as people do: a row or a column at a time, until a 2x2 board is left.
//!
//! The solution is long, but there always is one. Each step is a breadth-first search over where
//! the blank and one to three tiles are.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::{Board, Direction, Goal, Shape};
use crate::search::Move;

/// The cell of the blank, and then those of the tiles that are being placed.
type Cells = [u8; 4];

/// Moves that take a solvable board to the goal, by way of the board that `opening` leads to.
pub(super) fn finish<const ROOM: usize>(
    goal: &Goal<ROOM>,
    board: &Board<ROOM>,
    opening: &[Move],
) -> Vec<Move> {
    let (shape, blank) = (goal.shape, goal.board.blank());
    let mut work = Work { goal, board: *board, is_fixed: [false; ROOM], moves: Vec::new() };
    for &next in opening {
        work.play(Direction::of(next));
    }
    let (mut rows, mut columns) = (0..shape.height(), 0..shape.width());
    let cell = |row: usize, column: usize| row * shape.width() + column;
    while rows.len() > 2 || columns.len() > 2 {
        if rows.len() >= columns.len() {
            let lines = peel(&mut rows, shape.row(blank));
            work.line(&lines.map(|row| columns.clone().map(|it| cell(row, it)).collect()));
        } else {
            let lines = peel(&mut columns, shape.column(blank));
            work.line(&lines.map(|column| rows.clone().map(|it| cell(it, column)).collect()));
        }
    }
    let last: Vec<_> = (0..shape.cells()).filter(|&it| !work.is_fixed[it] && it != blank).collect();
    work.bring_home(&last, |_| true);
    work.moves
}

/// Takes the line at an end of `lines` that is not the blank's. Returns it and the next two.
fn peel(lines: &mut Range<usize>, blank: usize) -> [usize; 3] {
    if lines.start == blank {
        lines.end -= 1;
        [lines.end, lines.end - 1, lines.end - 2]
    } else {
        lines.start += 1;
        [lines.start - 1, lines.start, lines.start + 1]
    }
}

struct Work<'a, const ROOM: usize> {
    goal: &'a Goal<ROOM>,
    board: Board<ROOM>,
    /// The cells whose tiles must stay where they are.
    is_fixed: [bool; ROOM],
    moves: Vec<Move>,
}

impl<const ROOM: usize> Work<'_, ROOM> {
    /// Solves the first of three neighbouring lines.
    fn line(&mut self, lines: &[Vec<usize>; 3]) {
        let (singles, &pair) = lines[0].split_last_chunk().expect("a line has two cells");
        for &cell in singles {
            self.bring_home(&[cell], |_| true);
        }
        // The last two must go in together, from among the six cells at that end of the lines.
        let is_near = |cell: usize| lines.iter().any(|line| line[singles.len()..].contains(&cell));
        let [first, second] = pair.map(|cell| self.goal.board.tile_on(cell));
        if pair.iter().any(|&cell| self.board.tile_on(cell) != self.goal.board.tile_on(cell)) {
            self.bring(&[first], |_| true, |cells| usize::from(cells[0]) == pair[1]);
            self.is_fixed[pair[1]] = true;
            self.bring(&[second], |_| true, |cells| is_near(cells[0].into()));
            self.is_fixed[pair[1]] = false;
        }
        self.bring_home(&pair, is_near);
    }

    /// Brings the tiles that belong on these cells there, for good.
    fn bring_home(&mut self, homes: &[usize], may_enter: impl Fn(usize) -> bool) {
        let tiles: Vec<_> = homes.iter().map(|&cell| self.goal.board.tile_on(cell)).collect();
        let are_home = |cells: &[u8]| homes.iter().zip(cells).all(|(&a, &b)| a == usize::from(b));
        self.bring(&tiles, may_enter, are_home);
        for &cell in homes {
            self.is_fixed[cell] = true;
        }
    }

    /// Plays the fewest moves after which the tiles' cells pass `is_done`, keeping those tiles to
    /// the cells that they `may_enter`.
    fn bring(
        &mut self,
        tiles: &[usize],
        may_enter: impl Fn(usize) -> bool,
        is_done: impl Fn(&[u8]) -> bool,
    ) {
        let (shape, cell_of) = (self.goal.shape, self.board.cells_of_tiles());
        let mut start: Cells = [u8::MAX; 4];
        for (cell, &tile) in start.iter_mut().zip([0].iter().chain(tiles)) {
            *cell = cell_of[tile] as u8;
        }
        let (mut last_moves, mut queue) = (HashMap::from([(start, None)]), VecDeque::new());
        let mut here = start;
        while !is_done(&here[1..]) {
            for direction in Direction::ALL {
                let Some(next) = moved(shape, here, direction) else { continue };
                let is_allowed = !self.is_fixed[usize::from(next[0])]
                    && (next[1..] == here[1..] || may_enter(here[0].into()));
                if is_allowed && let Entry::Vacant(entry) = last_moves.entry(next) {
                    entry.insert(Some(direction));
                    queue.push_back(next);
                }
            }
            here = queue.pop_front().expect("a solvable board leaves room for every step");
        }
        let mut path = Vec::new();
        while let Some(direction) = last_moves[&here] {
            path.push(direction);
            here = moved(shape, here, direction.reverse()).expect("a move can be undone");
        }
        path.into_iter().rev().for_each(|direction| self.play(direction));
    }

    fn play(&mut self, direction: Direction) {
        self.board = self.board.moved(self.goal.shape, direction).expect("the search made it");
        if self.moves.pop_if(|last| Direction::of(*last) == direction.reverse()).is_none() {
            self.moves.push(direction as Move);
        }
    }
}

fn moved(shape: Shape, mut cells: Cells, direction: Direction) -> Option<Cells> {
    let target = shape.step(cells[0].into(), direction)? as u8;
    match cells.iter().position(|&cell| cell == target) {
        Some(tile) => cells.swap(0, tile),
        None => cells[0] = target,
    }
    Some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Puzzle, Random};
    use crate::puzzles::tiles::Tiles;

    #[test]
    fn every_shape_is_solved_for_any_goal() {
        let mut random = Random::new(1);
        let narrow = (2..=5).flat_map(|width| (2..=5).map(move |height| (width, height, 40)));
        for (width, height, boards) in narrow.chain([(10, 10, 2), (2, 50, 2), (33, 3, 2)]) {
            let mut puzzle = Tiles::large(width, height).unwrap();
            for _ in 0..boards {
                puzzle.goal = Goal::new(puzzle.goal.shape, puzzle.shuffled(&mut random));
                let board = puzzle.shuffled(&mut random);
                let end = puzzle.apply_all(&board, &finish(&puzzle.goal, &board, &[]));
                assert_eq!(end, Some(puzzle.goal.board), "{board}");
            }
            assert_eq!(finish(&puzzle.goal, &puzzle.goal.board, &[]).len(), 0);
        }
    }
}
