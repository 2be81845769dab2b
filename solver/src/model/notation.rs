//! A puzzle as people write and see it.

use super::Puzzle;
use crate::input::Reader;

pub(crate) trait Notation: Puzzle {
    /// Whether an answer also names the [digit](Self::goal_digit) of the goal that it reaches.
    const HAS_GOAL_DIGIT: bool = false;

    fn reader(&self) -> Box<dyn Reader<Self::State>>;

    /// Applies moves as a person writes them. Returns the new state, and their length in the
    /// puzzle's metric.
    fn apply_text(&self, state: &Self::State, text: &str) -> Result<(Self::State, usize), String>;

    /// One line on how moves are written.
    fn move_help(&self) -> String;

    /// A picture, each line ending in `\n`. With `colour` it may hold ANSI codes.
    fn draw(&self, state: &Self::State, colour: bool) -> String;

    /// Something to tell the user before any command, such as which goal is assumed.
    fn notice(&self) -> Option<String> {
        None
    }

    /// The digit that tells a solved state from the puzzle's other goals.
    fn goal_digit(&self, _solved: &Self::State) -> Option<u8> {
        None
    }
}
