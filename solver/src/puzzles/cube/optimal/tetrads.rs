//! What H48 sees of the corners: each one's twist and tetrad, up to symmetry.

use std::collections::VecDeque;
use std::sync::LazyLock;

use crate::puzzles::cube::symmetry::{Reduction, inverse_symmetry};
use crate::puzzles::cube::{Cube, FACE_TURNS};

/// The 2187 × 70 ways to twist the corners and share them between the tetrads fall into this many
/// classes under the 48 symmetries.
pub(super) const CLASS_COUNT: usize = 3393;

pub(super) const TWISTS: usize = 2187;

#[derive(Debug)]
pub(super) struct CornerClasses {
    /// Indexed by [`coordinate`]. The length is a power of two, so that a mask can bound an index.
    pub(super) reductions: Box<[Reduction; (TWISTS << 7).next_power_of_two()]>,
    /// A cube for each class, in the order in which a breadth-first search from solved meets them.
    pub(super) representatives: Vec<Cube>,
}

pub(super) static CORNER_CLASSES: LazyLock<CornerClasses> = LazyLock::new(CornerClasses::new);

impl CornerClasses {
    fn new() -> Self {
        let mut reductions = vec![Reduction::NONE; (TWISTS << 7).next_power_of_two()];
        let mut representatives = Vec::with_capacity(CLASS_COUNT);
        let mut queue = VecDeque::from([Cube::SOLVED]);
        while let Some(cube) = queue.pop_front() {
            if reductions[coordinate(cube.corners) as usize] != Reduction::NONE {
                continue;
            }
            for reduction in Reduction::all(representatives.len()) {
                let image = inverse_symmetry(reduction.symmetry()).apply_to_corners(cube.corners);
                reductions[coordinate(image) as usize] = reduction;
            }
            representatives.push(cube);
            queue.extend(FACE_TURNS.iter().map(|turn| cube.then(turn)));
        }
        Self { reductions: reductions.try_into().expect("the lengths are equal"), representatives }
    }

    #[inline]
    pub(super) fn reduce(&self, corners: [u8; 8]) -> Reduction {
        self.reductions[coordinate(corners) as usize]
    }
}

/// The tetrads of the first seven corners in base 2, times [`TWISTS`], plus their twists in base 3.
#[inline]
pub(super) fn coordinate(corners: [u8; 8]) -> u32 {
    const SEVEN_ONES: u64 = 0x0001_0101_0101_0101;
    let bytes = u64::from_le_bytes(corners);
    // One tetrad is corners 0, 2, 5 and 7. The product gathers a bit of each byte in the top one.
    let tetrads = ((bytes ^ bytes >> 2) & SEVEN_ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    // Each byte of this product is four twists read as a number in base 3.
    let twists = ((bytes >> 4) & (3 * SEVEN_ONES)).wrapping_mul(0x0103_091b).to_le_bytes();
    tetrads as u32 * TWISTS as u32 + u32::from(twists[7]) * 81 + u32::from(twists[3])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::cube::symmetry::SYMMETRIES;
    use crate::puzzles::cube::testing::any_cube;

    #[test]
    fn the_classes_cover_all_twists_and_tetrads() {
        let known = CORNER_CLASSES.reductions.iter().filter(|&&found| found != Reduction::NONE);
        assert_eq!(known.count(), TWISTS * 70);
        assert_eq!(CORNER_CLASSES.representatives.len(), CLASS_COUNT);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn a_reduction_leads_to_the_representative(cube in any_cube()) {
            let reduction = CORNER_CLASSES.reduce(cube.corners);
            let image = SYMMETRIES[reduction.symmetry()].apply(&cube);
            let representative = CORNER_CLASSES.representatives[reduction.class()];
            prop_assert_eq!(coordinate(image.corners), coordinate(representative.corners));
        }
    }
}
