//! Explains why a cube made of the right pieces cannot be solved.

use super::{Cube, Piece, orientation_of, piece_of};

/// Describes each invariant (total flip, total twist, parity) that the cube breaks, or gives `None`
/// if it can be solved.
///
/// In a scrambled cube no one piece is at fault, since flipping any edge mends the total flip, and
/// likewise for the others. So a piece is named only when it alone is wrong.
pub(super) fn obstacle(cube: &Cube) -> Option<String> {
    let mut faults = Vec::new();
    if cube.flip() != 0 {
        faults.push(match lone_turned_piece(&cube.edges) {
            Some(edge) => format!("the edge {} is flipped", Piece::Edge(edge)),
            None => "one edge is flipped".to_owned(),
        });
    }
    if cube.twist() != 0 {
        let direction = if cube.twist() == 1 { "clockwise" } else { "anticlockwise" };
        faults.push(match lone_turned_piece(&cube.corners) {
            Some(corner) => format!("the corner {} is twisted {direction}", Piece::Corner(corner)),
            None => format!("one corner is twisted {direction}"),
        });
    }
    if cube.has_odd_swaps() {
        let strays: Vec<Piece> = misplaced(&cube.corners)
            .map(Piece::Corner)
            .chain(misplaced(&cube.edges).map(Piece::Edge))
            .collect();
        faults.push(match strays[..] {
            [first, second] => format!("the {}s {first} and {second} are swapped", first.kind()),
            _ => "two pieces are swapped (the corners' and the edges' parities differ)".to_owned(),
        });
    }
    (!faults.is_empty()).then(|| {
        format!(
            "{}, which no moves can mend; check the facelets, or take the cube apart and rebuild it",
            faults.join(" and ")
        )
    })
}

/// The only piece that is not oriented, if it is in its own slot.
fn lone_turned_piece(cubies: &[u8]) -> Option<usize> {
    let mut turned = (0..cubies.len()).filter(|&slot| orientation_of(cubies[slot]) != 0);
    turned.next().filter(|&slot| turned.next().is_none() && piece_of(cubies[slot]) == slot)
}

fn misplaced(cubies: &[u8]) -> impl Iterator<Item = usize> {
    (0..cubies.len()).filter(|&slot| piece_of(cubies[slot]) != slot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::state::{FACE_TURNS, cubie};

    fn fault(edit: impl FnOnce(&mut Cube)) -> (String, String) {
        let mut cube = Cube::SOLVED;
        edit(&mut cube);
        let scrambled = FACE_TURNS.iter().step_by(3).fold(cube, |cube, turn| cube.then(turn));
        (obstacle(&cube).unwrap(), obstacle(&scrambled).unwrap())
    }

    #[test]
    fn a_piece_is_named_only_where_it_stands_out() {
        let (plain, scrambled) = fault(|cube| cube.edges[1] = cubie(1, 1));
        assert!(plain.starts_with("the edge UF is flipped,"), "{plain}");
        assert!(scrambled.starts_with("one edge is flipped,"), "{scrambled}");

        let (plain, scrambled) = fault(|cube| cube.corners[7] = cubie(7, 2));
        assert!(plain.starts_with("the corner DRB is twisted anticlockwise,"), "{plain}");
        assert!(scrambled.starts_with("one corner is twisted anticlockwise,"), "{scrambled}");

        let (plain, scrambled) = fault(|cube| cube.edges.swap(0, 8));
        assert!(plain.starts_with("the edges UR and FR are swapped,"), "{plain}");
        assert!(scrambled.starts_with("two pieces are swapped"), "{scrambled}");
    }

    #[test]
    fn every_fault_is_listed_and_a_sound_cube_has_none() {
        let (both, _) = fault(|cube| (cube.edges[0], cube.corners[0]) = (cubie(0, 1), cubie(0, 1)));
        assert!(both.contains("UR is flipped and the corner URF is twisted clockwise"), "{both}");
        assert_eq!(obstacle(&FACE_TURNS[6]), None);
    }
}
