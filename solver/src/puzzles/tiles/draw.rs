//! Pictures of a board.

use std::fmt::Write;

use super::board::{BLANK, Board, Goal};
use super::notation::RUN_TOGETHER;
use super::shape::Direction;
use crate::model::Square;

/// The board as a grid that reads back. In colour, the tiles that are home are green.
pub(super) fn text<const ROOM: usize>(
    goal: &Goal<ROOM>,
    board: &Board<ROOM>,
    colour: bool,
) -> String {
    let digits = if goal.shape.cells() > RUN_TOGETHER { 2 } else { 1 };
    let mut drawing = String::new();
    for (cell, &tile) in board.tiles().iter().enumerate() {
        let label = if tile == BLANK { "_".to_owned() } else { tile.to_string() };
        let is_green = colour && tile != BLANK && goal.home(usize::from(tile)) == cell;
        let (start, end) = if is_green { ("\x1b[32m", "\x1b[0m") } else { ("", "") };
        let gap = if goal.shape.step(cell, Direction::Right).is_some() { ' ' } else { '\n' };
        write!(drawing, "{start}{label:>digits$}{end}{gap}").expect("a string takes any text");
    }
    drawing
}

/// The tiles, without the blank. Touching one in the blank's row or column pushes it that way.
pub(super) fn diagram<const ROOM: usize>(goal: &Goal<ROOM>, board: &Board<ROOM>) -> Vec<Square> {
    let (shape, blank) = (goal.shape, board.blank());
    let square = |cell: usize| {
        let (tile, steps) = (board.tile_on(cell), shape.distance(blank, cell));
        let leads_here = |&way: &Direction| {
            (0..steps).try_fold(blank, |at, _| shape.step(at, way)) == Some(cell)
        };
        let (way, marked) = (Direction::ALL.into_iter().find(leads_here), goal.home(tile) == cell);
        Square {
            x: shape.column(cell) as f32,
            y: shape.row(cell) as f32,
            label: tile.to_string(),
            fill: Some(if marked { "#b5e0a5" } else { "#f1e4c8" }),
            marked,
            cell: Some(cell),
            piece: Some(tile.to_string()),
            moves: way.map(|way| way.letter().to_string().repeat(steps)),
        }
    };
    (0..shape.cells()).filter(|&cell| cell != blank).map(square).collect()
}
