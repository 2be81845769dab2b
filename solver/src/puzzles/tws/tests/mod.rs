//! Tests that need several parts of the engine at once.

mod format;
mod pieces;
mod properties;
mod set_up;
mod tables;

use patdb_generator::{Size, Store};

use super::Tws;
use crate::model::Settings;
use crate::model::{Census, Survey, Surveyable};
use crate::search::{Budget, Limits};

fn census(puzzle: &Tws, max_depth: u32) -> Census {
    let (store, limits) =
        (Store::in_memory(), Limits { max_depth: Some(max_depth), ..Limits::default() });
    let budget = Budget { limits, memory: Some(Size::mib(64)), monitor: store.monitor() };
    puzzle.census(Survey { store: &store, budget }, &mut |_| {}).unwrap().unwrap()
}

fn variant(text: &str, variant: &Settings) -> Tws {
    Tws::describe("test.tws", text, variant).unwrap()
}
