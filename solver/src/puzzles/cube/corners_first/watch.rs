//! Looking at some of a cube's pieces and ignoring the rest.

use super::super::facelets;
use super::super::geometry::{CORNER_FACELETS, EDGE_FACELETS, FACELETS};
use super::super::state::{Cube, cubie, orientation_of, piece_of};

/// How much is noticed of a piece, as the bits of its byte that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Attention {
    Ignored = 0x00,
    /// Which piece it is, however it is turned.
    Place = 0x0f,
    /// Where a corner's top or bottom sticker points, and which of the two colours it has.
    LayerAndTwist = 0xf4,
    Full = 0xff,
}

/// The attention paid to each piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    corners: [Attention; 8],
    edges: [Attention; 12],
}

/// A cube with everything that a [`Watch`] ignores blanked out.
pub(super) type View = [u8; 20];

impl Watch {
    pub(super) const NOTHING: Self =
        Self { corners: [Attention::Ignored; 8], edges: [Attention::Ignored; 12] };
    pub(super) const CORNERS: Self = Self { corners: [Attention::Full; 8], ..Self::NOTHING };

    pub(super) fn with_corners(
        mut self,
        corners: impl IntoIterator<Item = usize>,
        attention: Attention,
    ) -> Self {
        corners.into_iter().for_each(|corner| self.corners[corner] = attention);
        self
    }

    pub(super) fn with_edges(
        mut self,
        edges: impl IntoIterator<Item = usize>,
        attention: Attention,
    ) -> Self {
        edges.into_iter().for_each(|edge| self.edges[edge] = attention);
        self
    }

    /// Cubes with the same view have the same view after the same moves.
    #[inline]
    pub(super) fn view(&self, cube: &Cube) -> View {
        let mut view = [0; 20];
        let (corners, edges) = view.split_at_mut(8);
        blank(corners, &cube.corners, &self.corners);
        blank(edges, &cube.edges, &self.edges);
        view
    }

    /// Small solvable rearrangements that, repeated and combined, make every cube that looks
    /// solved to this watch. They owe nothing to any sequence, so they expose a missing one.
    pub(super) fn unnoticed_changes(&self) -> Vec<Cube> {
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
            (0..12).filter(|&edge| self.edges[edge] != Attention::Full).collect();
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
fn blank(view: &mut [u8], cubies: &[u8], attention: &[Attention]) {
    for (seen, &cubie) in view.iter_mut().zip(cubies) {
        *seen = cubie | !(attention[piece_of(cubie)] as u8);
    }
}

fn hide<const SIDES: usize>(
    stickers: &mut [char; FACELETS],
    cubies: &[u8],
    attention: &[Attention],
    slots: &[[usize; SIDES]],
) {
    for (&cubie, slot) in cubies.iter().zip(slots) {
        for (side, &facelet) in (0..).zip(slot) {
            match attention[piece_of(cubie)] {
                Attention::Full | Attention::Place => {}
                Attention::LayerAndTwist if side == orientation_of(cubie) => {}
                Attention::LayerAndTwist | Attention::Ignored => stickers[facelet] = '.',
            }
        }
    }
}
