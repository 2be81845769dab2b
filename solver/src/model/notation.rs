//! A puzzle as people write and see it.

use super::{Puzzle, Square};
use crate::input::{Reader, is_separator, is_space};
use crate::search::Move;

/// White, red, green, yellow, orange and blue among a terminal's 256 colours.
pub(crate) const PAINTS: [u8; 6] = [231, 196, 40, 226, 208, 33];

/// A sticker in colour, three columns wide. The symbol stays, for those who cannot tell the colours
/// apart.
pub(crate) fn painted(symbol: char, paint: u8) -> String {
    format!("\x1b[38;5;16;48;5;{paint}m {symbol} \x1b[0m")
}

pub(crate) trait Notation: Puzzle {
    /// Whether an answer also names the [digit](Self::goal_digit) of the goal that it reaches.
    const HAS_GOAL_DIGIT: bool = false;

    fn reader(&self) -> Box<dyn Reader<Self::State>>;

    /// Applies moves as a person writes them. Returns the new state, and their length in the
    /// puzzle's metric.
    fn apply_text(&self, state: &Self::State, text: &str) -> Result<(Self::State, usize), String>;

    /// A solution as a person plays it, with any moves that cost nothing.
    #[inline]
    fn format_solution(&self, _start: &Self::State, moves: &[Move]) -> String {
        self.format_moves(moves)
    }

    /// A solution's moves, if it is written plainly.
    fn move_words<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let is_run_together = self.move_separator().is_empty();
        let words = text.split(move |c| is_space(c) || is_run_together && is_separator(c));
        words.flat_map(move |word| word.split_inclusive(move |_| is_run_together))
    }

    /// The rotations that make this solved state of the goal, where that may be held in any way.
    fn rotations_to(&self, _solved: &Self::State) -> String {
        String::new()
    }

    /// One line on how moves are written.
    fn move_help(&self) -> String;

    /// A picture, each line ending in `\n`. With `colour` it may hold ANSI codes.
    fn draw(&self, state: &Self::State, colour: bool) -> String;

    /// The state as numbers, which the [reader](Reader::numbers) takes back.
    fn cells(&self, state: &Self::State) -> Vec<i32>;

    /// The picture as squares, or none if it is not made of those.
    fn diagram(&self, _state: &Self::State) -> Vec<Square> {
        Vec::new()
    }

    /// Something to tell the user before any command, such as which goal is assumed.
    fn notice(&self) -> Option<String> {
        None
    }

    /// The digit that tells a solved state from the puzzle's other goals.
    fn goal_digit(&self, _solved: &Self::State) -> Option<u8> {
        None
    }
}
