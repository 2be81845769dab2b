//! Questions about all of a puzzle's states: how many lie at each distance, and random ones.
//!
//! Each takes the puzzle's own short cut if it has one, and otherwise lists the levels around the
//! goal.

mod census;
mod scramble;

pub(crate) use census::census;
pub(crate) use scramble::{Distance, hardest, sampler};
