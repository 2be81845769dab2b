//! Which face turns may follow one another in a shortest solution.
//!
//! No face is turned twice in a row, and of two opposite faces, which commute, U, R or F comes
//! first. A set of faces is a byte with one bit for each.

use crate::puzzles::cube::{Cube, FACE_TURNS};

pub(super) const ALL_FACES: u8 = 0b11_1111;

/// The faces that may be turned right after `face`.
pub(super) const fn faces_after(face: usize) -> u8 {
    ALL_FACES & !(1 << face | 1 << (face % 3))
}

/// The faces that may be turned right before `face`.
pub(super) const fn faces_before(face: usize) -> u8 {
    ALL_FACES & !(1 << face | 8 << (face % 3))
}

/// The turn that undoes `turn`.
pub(super) const fn inverse_turn(turn: usize) -> usize {
    turn / 3 * 3 + 2 - turn % 3
}

/// The turns of a set of faces.
pub(super) fn turns_of(faces: u8) -> impl Iterator<Item = usize> {
    (0..6).filter(move |face| faces >> face & 1 == 1).flat_map(|face| face * 3..face * 3 + 3)
}

/// Visits `start` after each sequence of `moves` turns whose first is on one of `faces`.
pub(super) fn after_sequences(start: &Cube, faces: u8, moves: u8, visit: &mut impl FnMut(&Cube)) {
    if moves == 0 {
        return visit(start);
    }
    for turn in turns_of(faces) {
        after_sequences(&start.then(&FACE_TURNS[turn]), faces_after(turn / 3), moves - 1, visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_directions_allow_the_same_pairs() {
        for (first, second) in (0..36).map(|pair| (pair / 6, pair % 6)) {
            assert_eq!(faces_after(first) >> second & 1, faces_before(second) >> first & 1);
        }
    }

    #[test]
    fn three_turns_reach_each_cube_at_that_distance_once() {
        let mut cubes = Vec::new();
        after_sequences(&Cube::SOLVED, ALL_FACES, 3, &mut |cube| cubes.push(*cube));
        assert_eq!(cubes.len(), 3240);
        cubes.sort_unstable();
        cubes.dedup();
        assert_eq!(cubes.len(), 3240);
    }
}
