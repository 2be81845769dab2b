//! A state as squares, for front ends that have more than a terminal to draw on.

use serde::Serialize;

/// One square of a [diagram](crate::Position::diagram): a token, a tile, a sticker, or the handle
/// of a move.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Square {
    /// Its distance from the left, in squares.
    pub x: f32,
    /// Its distance from the top.
    pub y: f32,
    /// What it shows. This tells squares apart without their colours.
    pub label: String,
    /// A CSS colour on which dark text can be read. A handle has none.
    pub fill: Option<&'static str>,
    /// Whether it stands out: a tile that is home, or a cell of the Rotation Game's centre.
    pub marked: bool,
    /// Its place among the state's [cells](crate::Toolkit::cells), unless it is a handle.
    pub cell: Option<usize>,
    /// Its name in `pdb(…)`, if a pattern can have it.
    pub piece: Option<String>,
    /// The moves that a person means by touching it, if any.
    pub moves: Option<String>,
}
