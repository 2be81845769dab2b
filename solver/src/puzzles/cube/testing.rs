//! What the searches' unit tests share.

use std::sync::LazyLock;

use patdb_generator::Store;
use proptest::prelude::*;

use crate::puzzles::cube::state::{Cube, FACE_TURN_COUNT, FACE_TURNS};

/// Builds each table once for all tests.
pub(super) static STORE: LazyLock<Store> = LazyLock::new(Store::in_memory);

pub(super) fn any_cube() -> impl Strategy<Value = Cube> {
    let turns = prop::collection::vec(0..FACE_TURN_COUNT, 0..40);
    turns.prop_map(|turns| {
        turns.into_iter().fold(Cube::SOLVED, |cube, turn| cube.then(&FACE_TURNS[turn]))
    })
}

/// The cube after face turns that are separated by spaces.
pub(super) fn scrambled(turns: &str) -> Cube {
    turns.split(' ').fold(Cube::SOLVED, |cube, turn| {
        let (face, amount) = turn.split_at(1);
        let amount = ["", "2", "'"].iter().position(|&known| known == amount).unwrap();
        cube.then(&FACE_TURNS["URFDLB".find(face).unwrap() * 3 + amount])
    })
}
