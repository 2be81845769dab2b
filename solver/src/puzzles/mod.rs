//! A folder for each puzzle. Each implements the traits of `model`, and has an `open` for its names
//! and a `rebuild` for its tables, which `toolkit`'s registry calls.

pub(crate) mod cube;
pub(crate) mod hanoi;
pub(crate) mod reversals;
pub(crate) mod rotation;
pub(crate) mod tiles;
pub(crate) mod twisty;
pub(crate) mod tws;
