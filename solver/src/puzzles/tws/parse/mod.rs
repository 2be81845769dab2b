//! Readers for definition files in both formats, scramble files and one-line positions.

mod block;
pub(super) mod compact;
pub(super) mod definition;
pub(super) mod kpuzzle;
pub(super) mod moves;
pub(super) mod scramble;

pub(crate) use block::write_block;

use crate::input::{is_space, quote};

/// What is wrong in a file, and on which line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) message: String,
}

impl Fault {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

/// The words of a line, up to a comment.
pub(super) fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| is_space(c) || c.is_control() || c == ',')
        .filter(|word| !word.is_empty())
        .take_while(|word| !word.starts_with('#'))
        .collect()
}

/// A decimal number from `least` to `most`.
pub(super) fn number(word: &str, what: &str, least: usize, most: usize) -> Result<usize, String> {
    word.parse()
        .ok()
        .filter(|value| (least..=most).contains(value) && !word.starts_with('+'))
        .ok_or_else(|| format!("found {}, expected {what} from {least} to {most}", quote(word)))
}
