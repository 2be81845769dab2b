//! Patterns: abstractions of the cube that track some of its pieces and ignore the rest.

use crate::puzzles::cube::{
    CORNER_FACELETS, Cube, EDGE_FACELETS, FACELETS, cubie, facelets, orientation_of, piece_of,
};

/// What a pattern tracks of one piece. The value is a mask of the bits that count in the piece's
/// byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Tracking {
    Ignored = 0x00,
    /// Which piece it is, however it is turned.
    Place = 0x0f,
    /// Where a corner's top or bottom sticker points, and which of the two colours it has.
    LayerAndTwist = 0xf4,
    Full = 0xff,
}

/// What is tracked of each piece. The arrays are indexed by piece, and not by slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    corners: [Tracking; 8],
    edges: [Tracking; 12],
}

/// A cube with everything that a [`Pattern`] ignores blanked out.
pub(super) type View = [u8; 20];

impl Pattern {
    pub(super) const NOTHING: Self =
        Self { corners: [Tracking::Ignored; 8], edges: [Tracking::Ignored; 12] };
    pub(super) const CORNERS: Self = Self { corners: [Tracking::Full; 8], ..Self::NOTHING };

    pub(super) fn with_corners(
        mut self,
        corners: impl IntoIterator<Item = usize>,
        tracking: Tracking,
    ) -> Self {
        corners.into_iter().for_each(|corner| self.corners[corner] = tracking);
        self
    }

    pub(super) fn with_edges(
        mut self,
        edges: impl IntoIterator<Item = usize>,
        tracking: Tracking,
    ) -> Self {
        edges.into_iter().for_each(|edge| self.edges[edge] = tracking);
        self
    }

    /// The abstract state of a cube. Cubes with the same view still have the same view after the
    /// same moves, so one route serves them all.
    #[inline]
    pub(super) fn view(&self, cube: &Cube) -> View {
        let mut view = [0; 20];
        let (corners, edges) = view.split_at_mut(8);
        blank(corners, &cube.corners, &self.corners);
        blank(edges, &cube.edges, &self.edges);
        view
    }

    /// Small solvable rearrangements whose products are all the cubes that look solved through this
    /// pattern. The cases are listed from these, and not from the knowledge base, so a case that no
    /// sequence reaches is still listed and shows as a gap.
    pub(super) fn stabiliser_generators(&self) -> Vec<Cube> {
        let mut changes = Vec::new();
        for corner in 1..8 {
            let (mut swap, mut twist) = (Cube::SOLVED, Cube::SOLVED);
            swap.corners.swap(corner - 1, corner);
            swap.edges.swap(10, 11);
            twist.corners[corner - 1] |= cubie(0, 1);
            twist.corners[corner] |= cubie(0, 2);
            changes.extend([swap, twist]);
        }
        let loose: Vec<usize> =
            (0..12).filter(|&edge| self.edges[edge] != Tracking::Full).collect();
        for pair in loose.windows(2) {
            let mut flip = Cube::SOLVED;
            flip.edges[pair[0]] |= cubie(0, 1);
            flip.edges[pair[1]] |= cubie(0, 1);
            changes.push(flip);
        }
        for triple in loose.windows(3) {
            let mut cycle = Cube::SOLVED;
            cycle.edges.swap(triple[0], triple[1]);
            cycle.edges.swap(triple[1], triple[2]);
            changes.push(cycle);
        }
        changes.retain(|change| self.view(change) == self.view(&Cube::SOLVED));
        changes
    }

    /// The cube's face letters, with a dot for each sticker that is ignored.
    pub(super) fn stickers(&self, cube: &Cube) -> [char; FACELETS] {
        let mut stickers = facelets::stickers(&(*cube).into());
        hide(&mut stickers, &cube.corners, &self.corners, &CORNER_FACELETS);
        hide(&mut stickers, &cube.edges, &self.edges, &EDGE_FACELETS);
        stickers
    }
}

#[inline]
fn blank(view: &mut [u8], cubies: &[u8], tracking: &[Tracking]) {
    for (seen, &cubie) in view.iter_mut().zip(cubies) {
        *seen = cubie | !(tracking[piece_of(cubie)] as u8);
    }
}

fn hide<const SIDES: usize>(
    stickers: &mut [char; FACELETS],
    cubies: &[u8],
    tracking: &[Tracking],
    slots: &[[usize; SIDES]],
) {
    for (&cubie, slot) in cubies.iter().zip(slots) {
        for (side, &facelet) in (0..).zip(slot) {
            match tracking[piece_of(cubie)] {
                Tracking::Full | Tracking::Place => {}
                Tracking::LayerAndTwist if side == orientation_of(cubie) => {}
                Tracking::LayerAndTwist | Tracking::Ignored => stickers[facelet] = '.',
            }
        }
    }
}
