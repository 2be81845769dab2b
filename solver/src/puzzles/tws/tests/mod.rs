//! Tests that need several parts of the engine at once.

mod format;
mod properties;
mod tables;

use patdb_generator::{Size, Store};

use super::Tws;
use crate::puzzles::registry::Variant;
use crate::puzzles::{Census, CensusRequest, Engine};

fn census(puzzle: &Tws, max_depth: u32) -> Census {
    let (memory, store) = (Size::mib(64), &Store::in_memory());
    puzzle.census(&mut CensusRequest { max_depth, memory, store, on_level: &mut |_| {} }).unwrap()
}

fn variant(text: &str, variant: &Variant) -> Tws {
    Tws::describe("test.tws", text, variant).unwrap()
}
