//! The kernel for any processor, and the reference for the others.

use super::{EdgeView, FIRST_FLIP, Kernel, Lanes};
use crate::puzzles::cube::optimal::slices::EdgeBits;
use crate::puzzles::cube::optimal::tetrads::coordinate;
use crate::puzzles::cube::{cubie, orientation_of, piece_of};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn compose(self, first: &Lanes, second: &Lanes) -> Lanes {
        Lanes {
            corners: compose_lane::<8, 3>(&first.corners, &second.corners),
            edges: compose_lane::<12, 2>(&first.edges, &second.edges),
        }
    }

    #[inline]
    fn corner_coordinates(self, corners: &[[u8; 8]; 8]) -> [u32; 8] {
        corners.map(coordinate)
    }

    #[inline]
    fn edge_bits(self, edges: &[u8; 16], view: &EdgeView) -> EdgeBits {
        let edge = |bit: usize| edges[piece_of(view.sources[bit])];
        let in_slice = |bit: usize| edge(bit) & view.masks[bit] == view.matches[bit];
        let flip = |slot: usize| orientation_of(edge(FIRST_FLIP + slot));
        EdgeBits {
            slices: (0..24).map(|bit| u32::from(in_slice(bit)) << bit).sum(),
            flips: (0..12).map(|slot| u32::from(flip(slot)) << slot).sum(),
        }
    }
}

#[inline]
fn compose_lane<const SLOTS: usize, const SIDES: u8>(
    first: &[u8; 16],
    second: &[u8; 16],
) -> [u8; 16] {
    let mut lane = *second;
    for slot in &mut lane[..SLOTS] {
        let sum = first[piece_of(*slot)] + (*slot & 0xf0);
        *slot = sum.min(sum.wrapping_sub(cubie(0, SIDES)));
    }
    lane
}
