//! Uniformly random cubes.

use super::{Cube, cubie};
use crate::model::Random;

/// Each solvable cube is equally likely. The order of the draws fixes what a seed gives.
pub(super) fn cube(random: &mut Random) -> Cube {
    let mut cube = Cube::SOLVED;
    random.shuffle(&mut cube.corners);
    random.shuffle(&mut cube.edges);
    if cube.has_odd_swaps() {
        cube.edges.swap(0, 1);
    }
    orient(&mut cube.corners, 3, random);
    orient(&mut cube.edges, 2, random);
    cube
}

/// Turns every piece at random but the first, which makes up the total to whole turns.
fn orient(cubies: &mut [u8], sides: u8, random: &mut Random) {
    let mut total = 0;
    for piece in &mut cubies[1..] {
        let orientation = random.below(sides.into()) as u8;
        *piece = cubie(*piece, orientation);
        total += orientation;
    }
    cubies[0] = cubie(cubies[0], (sides - total % sides) % sides);
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn cubes_are_solvable_and_each_slot_sees_each_piece_equally_often() {
        let mut random = Random::new(1);
        let mut counts = HashMap::<_, u32>::new();
        for _ in 0..24_000 {
            let cube = cube(&mut random);
            assert!(cube.is_solvable());
            for slot_and_piece in cube.corners.into_iter().chain(cube.edges).enumerate() {
                *counts.entry(slot_and_piece).or_default() += 1;
            }
        }
        assert_eq!(counts.len(), 20 * 24);
        // The mean is 1,000 and the standard deviation 31.
        assert!(counts.values().all(|count| (850..1150).contains(count)));
    }
}
