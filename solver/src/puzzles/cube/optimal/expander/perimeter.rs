//! The cubes near solved among those that the tables take for nearly solved.
//!
//! H48 and `slices` do not see how pieces are permuted within their tetrads and slices. So from a
//! cube in or near the H48 group they rule out almost no sequence of half turns. This is a Bloom
//! filter of the cubes that really are within a few moves (a perimeter; Dillenburg and Nelson,
//! 1994). It is small because it leaves out the cubes for which `slices` has a fair bound, and
//! because it has one entry for a cube, its inverse and all their symmetric images.

use std::array;

use xxhash_rust::xxh3::xxh3_64;

use super::node::TURNS;
use crate::puzzles::cube::optimal::estimator::Estimator;
use crate::puzzles::cube::optimal::vector::{Kernel, Lanes};
use crate::puzzles::cube::state::{Cube, cubie, orientation_of, piece_of};
use crate::puzzles::cube::symmetry::{SYMMETRIES, SYMMETRY_COUNT, symmetries_where};
use crate::puzzles::cube::turns::{ALL_FACES, faces_after, turns_of};

/// The filter knows the cubes within so many moves.
const RADIUS: u8 = 7;
/// It leaves out those for which `slices` reads more than this on either side.
const NEAR: u8 = 4;

const WORDS: usize = 24 << 10;
/// The bits that an entry sets, all in one word.
const PROBES: usize = 4;

/// For each slot and each of the 24 things that it can hold, a number for each symmetry.
type Keys = [[[u16; SYMMETRY_COUNT]; 24]; 20];

pub(in crate::puzzles::cube::optimal) struct Perimeter {
    keys: Box<Keys>,
    words: Vec<u64>,
}

impl Perimeter {
    /// It fits in the room that the tables leave of their round size.
    #[cfg(test)]
    pub const BYTES: u64 = (size_of::<Keys>() + WORDS * size_of::<u64>()) as u64;

    /// The estimator must have the table of slices.
    pub fn new<K: Kernel>(estimator: &Estimator<K>) -> Self {
        let mut perimeter = Self { keys: keys(), words: vec![0; WORDS] };
        let symmetries = symmetries_where(|_| true);
        perimeter.gather(estimator, &[Lanes::SOLVED; 2], 0, ALL_FACES, symmetries);
        perimeter
    }

    /// Adds a cube that is within `distance` moves, and those that follow it. Of the sequences that
    /// the symmetries map to each other, only the first is needed.
    fn gather<K: Kernel>(
        &mut self,
        estimator: &Estimator<K>,
        sides: &[Lanes; 2],
        distance: u8,
        faces: u8,
        symmetries: u64,
    ) {
        let kernel = estimator.kernel();
        kernel.run(
            #[inline(always)]
            || {
                if sides.iter().all(|side| estimator.slices(side) <= NEAR) {
                    let hash = self.hash(sides);
                    for moves in distance..=RADIUS {
                        let (word, bits) = place(hash, moves);
                        self.words[word] |= bits;
                    }
                }
                let Some(left) = RADIUS.checked_sub(distance + 1) else { return };
                for index in turns_of(faces) {
                    let turn = &TURNS.each[index];
                    let turned = kernel.compose(&sides[0], &turn.cube);
                    // A turn changes this side's bound by at most 1.
                    if symmetries & turn.lowered_by == 0 && estimator.slices(&turned) <= NEAR + left
                    {
                        let sides = [turned, kernel.compose(&turn.inverse, &sides[1])];
                        let (faces, kept) = (faces_after(index / 3), symmetries & turn.kept_by);
                        self.gather(estimator, &sides, distance + 1, faces, kept);
                    }
                }
            },
        );
    }

    /// Whether a cube is sure to need more than so many moves. `slices` is the higher of that
    /// table's bounds for its two sides.
    #[inline(always)]
    pub fn rules_out(&self, sides: &[Lanes; 2], slices: u8, moves: u8) -> bool {
        slices <= NEAR && moves <= RADIUS && {
            let (word, bits) = place(self.hash(sides), moves);
            self.words[word] & bits != bits
        }
    }

    /// Tabulation hashes of the 96 images of a cube and its inverse, combined so that their order
    /// does not matter.
    #[inline(always)]
    fn hash(&self, sides: &[Lanes; 2]) -> u64 {
        let mut hash = 0_u64;
        for side in sides {
            let mut images = [0_u16; SYMMETRY_COUNT];
            for (keys, content) in self.keys.iter().zip(contents(&side.cube())) {
                for (image, key) in images.iter_mut().zip(&keys[content]) {
                    *image ^= key;
                }
            }
            hash += images.iter().map(|&image| u64::from(image).pow(2)).sum::<u64>();
        }
        hash
    }
}

/// What each corner slot and then each edge slot holds, as a number below 24.
#[inline(always)]
fn contents(cube: &Cube) -> [usize; 20] {
    let number =
        |cubie, pieces: usize| piece_of(cubie) + pieces * usize::from(orientation_of(cubie));
    array::from_fn(|slot| match slot.checked_sub(8) {
        None => number(cube.corners[slot], 8),
        Some(edge) => number(cube.edges[edge], 12),
    })
}

/// A symmetry maps each slot by itself. So the hash of a cube's image is, but for a constant, the
/// XOR of the hashes of the images of twenty cubes that each differ from solved in one slot.
fn keys() -> Box<Keys> {
    let hash = |cube: &Cube| {
        let key = |(slot, content): (u8, usize)| xxh3_64(&[slot, content as u8]) as u16;
        (0..).zip(contents(cube)).map(key).fold(0, |hash, key| hash ^ key)
    };
    let keys = |slot: usize, content: u8| {
        let mut cube = Cube::SOLVED;
        match slot.checked_sub(8) {
            None => cube.corners[slot] = cubie(content % 8, content / 8),
            Some(edge) => cube.edges[edge] = cubie(content % 12, content / 12),
        }
        SYMMETRIES.each_ref().map(|symmetry| hash(&symmetry.apply(&cube)))
    };
    let slots = (0..20).map(|slot| array::from_fn(|content| keys(slot, content as u8)));
    slots.collect::<Vec<_>>().try_into().expect("there are twenty slots")
}

/// The word and the bits that say that a cube with this hash is within so many moves.
#[inline(always)]
fn place(hash: u64, moves: u8) -> (usize, u64) {
    let mixed = xxh3_64(&(hash << 8 | u64::from(moves)).to_le_bytes());
    let bits = (0..PROBES).fold(0, |bits, probe| bits | 1 << (mixed >> (6 * probe) & 63));
    ((mixed >> 32) as usize % WORDS, bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Random;
    use crate::puzzles::cube::optimal::spec::slices_plan;
    use crate::puzzles::cube::optimal::vector::Portable;
    use crate::puzzles::cube::state::FACE_TURNS;
    use crate::puzzles::cube::testing::STORE;

    /// Half turns are drawn often, since they make the cubes that the filter is asked about.
    #[test]
    fn no_cube_is_ruled_out_within_the_moves_that_made_it() {
        let estimator = Estimator::open(Portable, &slices_plan(), &STORE).unwrap();
        let (perimeter, mut random) = (Perimeter::new(&estimator), Random::new(1));
        let mut ruled_out_sooner = 0;
        for _ in 0..20_000 {
            let mut cube = Cube::SOLVED;
            for moves in 1..=RADIUS {
                let amount = if random.below(2) == 0 { 1 } else { random.below(3) };
                cube = cube.then(&FACE_TURNS[random.below(6) * 3 + amount]);
                let sides = [Lanes::new(&cube), Lanes::new(&cube.inverse())];
                let slices = estimator.estimate(&cube);
                assert!(!perimeter.rules_out(&sides, slices, moves), "{cube:?}");
                ruled_out_sooner += usize::from(perimeter.rules_out(&sides, slices, moves - 1));
            }
        }
        assert!(ruled_out_sooner > 20_000);
    }
}
