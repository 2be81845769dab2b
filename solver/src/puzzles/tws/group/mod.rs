//! What the group of the moves says about a puzzle: orbits, solvability and the number of states.

mod chain;
mod invariants;
mod orbit;
mod product_replacement;

pub(super) use chain::{BasePoint, Chain};
pub(super) use invariants::Invariants;
pub(super) use orbit::{Orbit, orbits};
pub(super) use product_replacement::ProductReplacement;
