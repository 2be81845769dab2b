//! What the group of the moves says about a puzzle: orbits, solvability and the number of states.

mod chain;
mod invariants;
mod orbit;
mod shaker;

pub(super) use chain::{Chain, Fact};
pub(super) use invariants::Invariants;
pub(super) use orbit::{Orbit, orbits};
pub(super) use shaker::Shaker;
