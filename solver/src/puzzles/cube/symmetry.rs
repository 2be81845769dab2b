//! The 48 ways to turn or mirror a cube, none of which changes its distance from solved.

use std::array;
use std::sync::LazyLock;

use crate::puzzles::cube::{CORNER_FACES, Cube, EDGE_FACES, Face, cubie, orientation_of, piece_of};

pub(super) const SYMMETRY_COUNT: usize = 48;

/// All symmetries, the identity first.
pub(super) static SYMMETRIES: LazyLock<[Symmetry; SYMMETRY_COUNT]> =
    LazyLock::new(|| array::from_fn(Symmetry::new));

/// A rotation or reflection of space that maps the cube onto itself.
#[derive(Debug)]
pub(super) struct Symmetry {
    faces: [Face; 6],
    mirrors: bool,
    /// For each slot, as a cubie: the slot that it goes to, and where its first sticker lands.
    corners: [u8; 8],
    edges: [u8; 12],
}

impl Symmetry {
    /// One of the six orders of the axes, with any of the three reversed.
    fn new(index: usize) -> Self {
        let (rotation, swap, reversals) = (index / 16, index / 8 % 2, index % 8);
        let faces = array::from_fn(|face| {
            let axis = (rotation + face * (1 + swap)) % 3;
            let side = (face / 3) ^ ((reversals >> axis) & 1);
            Face::ALL[side * 3 + axis]
        });
        Self {
            faces,
            mirrors: (swap + reversals.count_ones() as usize) % 2 == 1,
            corners: slot_images(&CORNER_FACES, faces),
            edges: slot_images(&EDGE_FACES, faces),
        }
    }

    /// The conjugate of `cube`: the cube that results when each move that made it is replaced by
    /// its image under this symmetry.
    pub(super) fn apply(&self, cube: &Cube) -> Cube {
        Cube {
            corners: self.apply_to_corners(cube.corners),
            edges: self.apply_to_edges(cube.edges),
        }
    }

    pub(super) fn apply_to_corners(&self, corners: [u8; 8]) -> [u8; 8] {
        conjugate::<3, _>(corners, self.corners, self.mirrors)
    }

    pub(super) fn apply_to_edges(&self, edges: [u8; 12]) -> [u8; 12] {
        conjugate::<2, _>(edges, self.edges, self.mirrors)
    }

    /// The image of a face turn.
    pub(super) fn turn(&self, turn: usize) -> usize {
        let amount = if self.mirrors { 2 - turn % 3 } else { turn % 3 };
        self.faces[turn / 3].index() * 3 + amount
    }

    /// The edge, or edge slot, whose image is `edge`.
    pub(super) fn edge_source(&self, edge: usize) -> usize {
        self.edges.iter().position(|&image| piece_of(image) == edge).expect("a permutation")
    }

    pub(super) fn corner_image(&self, corner: usize) -> usize {
        piece_of(self.corners[corner])
    }

    pub(super) fn edge_image(&self, edge: usize) -> usize {
        piece_of(self.edges[edge])
    }
}

/// The place in [`SYMMETRIES`] of the symmetry that undoes the one at this place.
pub(super) fn inverse_index(index: usize) -> usize {
    static INVERSES: LazyLock<[usize; SYMMETRY_COUNT]> = LazyLock::new(|| {
        SYMMETRIES.each_ref().map(|symmetry| {
            let undoes = |other: &Symmetry| {
                symmetry.faces.map(|face| other.faces[face.index()]) == Face::ALL
            };
            SYMMETRIES.iter().position(undoes).expect("the symmetries are a group")
        })
    });
    INVERSES[index]
}

pub(super) fn inverse_symmetry(index: usize) -> &'static Symmetry {
    &SYMMETRIES[inverse_index(index)]
}

/// A class of patterns, above the byte of the symmetry that takes one of them to the class's
/// representative. It is one word, so that a loop over many can be vectorised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reduction(u32);

impl Reduction {
    pub(super) const NONE: Self = Self(0xffff << 8);

    /// The class paired with each symmetry. The identity comes last, so that when callers write
    /// these into a table in order, a representative is left with the identity.
    pub(super) fn all(class: usize) -> impl Iterator<Item = Self> {
        (0..SYMMETRY_COUNT).rev().map(move |symmetry| Self((class << 8 | symmetry) as u32))
    }

    #[inline]
    pub(super) fn class(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// A place in [`SYMMETRIES`].
    #[inline]
    pub(super) fn symmetry(self) -> usize {
        self.0 as usize % SYMMETRY_COUNT.next_power_of_two()
    }
}

/// The symmetries that pass a test, one bit for each place in [`SYMMETRIES`].
pub(super) fn symmetries_where(test: impl Fn(&Symmetry) -> bool) -> u64 {
    SYMMETRIES.iter().rev().fold(0, |set, symmetry| set << 1 | u64::from(test(symmetry)))
}

fn slot_images<const SIDES: usize, const SLOTS: usize>(
    slots: &[[Face; SIDES]; SLOTS],
    faces: [Face; 6],
) -> [u8; SLOTS] {
    slots.map(|slot| {
        let image = slot.map(|face| faces[face.index()]);
        let is_image = |other: &[Face; SIDES]| image.iter().all(|face| other.contains(face));
        let (target, sides) =
            (0..).zip(slots).find(|(_, other)| is_image(other)).expect("slots map to slots");
        let side = (0..).zip(sides).find(|&(_, &face)| face == image[0]).expect("just matched").0;
        cubie(target, side)
    })
}

fn conjugate<const SIDES: u8, const SLOTS: usize>(
    cubies: [u8; SLOTS],
    images: [u8; SLOTS],
    mirrors: bool,
) -> [u8; SLOTS] {
    let mut result = [0; SLOTS];
    for (here, slot) in cubies.into_iter().zip(images) {
        let piece = images[piece_of(here)];
        let own = if mirrors { SIDES - orientation_of(here) } else { orientation_of(here) };
        let orientation = (own + orientation_of(slot) + SIDES - orientation_of(piece)) % SIDES;
        result[piece_of(slot)] = cubie(piece & 0x0f, orientation);
    }
    result
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::cube::state::FACE_TURNS;
    use crate::puzzles::cube::testing::any_cube;

    #[test]
    fn the_symmetries_differ_and_send_turns_to_turns() {
        let distinct: HashSet<_> = SYMMETRIES.iter().map(|symmetry| symmetry.faces).collect();
        assert_eq!(distinct.len(), SYMMETRY_COUNT);
        assert_eq!(SYMMETRIES[0].faces, Face::ALL);
        for symmetry in &*SYMMETRIES {
            for (turn, cube) in FACE_TURNS.iter().enumerate() {
                assert_eq!(symmetry.apply(cube), FACE_TURNS[symmetry.turn(turn)]);
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn a_symmetry_keeps_products(a in any_cube(), b in any_cube(), index in 0..SYMMETRY_COUNT) {
            let symmetry = &SYMMETRIES[index];
            let product = symmetry.apply(&a).then(&symmetry.apply(&b));
            prop_assert_eq!(symmetry.apply(&a.then(&b)), product);
            prop_assert_eq!(inverse_symmetry(index).apply(&symmetry.apply(&a)), a);
        }
    }
}
