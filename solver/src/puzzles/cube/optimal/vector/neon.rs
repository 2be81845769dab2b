//! The kernel for 64-bit ARM processors. A cube takes two of their registers.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics are their own prefix")]
use std::arch::aarch64::*;
use std::arch::is_aarch64_feature_detected;
use std::mem::transmute;

use super::{EdgeView, FIRST_FLIP, Kernel, Lanes, Portable};
use crate::puzzles::cube::optimal::slices::EdgeBits;

/// Proof that this processor has NEON, and the byte order that the kernel assumes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(crate) fn detect() -> Option<Self> {
        (is_aarch64_feature_detected!("neon") && cfg!(target_endian = "little")).then_some(Self(()))
    }

    /// Composes the corners or the edges, whose orientations add up to `full_turn`.
    #[inline(always)]
    fn compose_lane(self, first: [u8; 16], second: [u8; 16], full_turn: u8) -> [u8; 16] {
        let Self(()) = self;
        // SAFETY: `self` proves NEON. The arrays and the vectors are any 16 bytes.
        unsafe {
            let [first, second] = transmute::<[[u8; 16]; 2], [uint8x16_t; 2]>([first, second]);
            let moved = vqtbl1q_u8(first, vandq_u8(second, vdupq_n_u8(0x0f)));
            let sum = vaddq_u8(moved, vandq_u8(second, vdupq_n_u8(0x30)));
            // Where a sum is less than a full turn, subtracting one wraps round to a larger byte.
            transmute::<uint8x16_t, [u8; 16]>(vminq_u8(sum, vsubq_u8(sum, vdupq_n_u8(full_turn))))
        }
    }
}

impl Kernel for Neon {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn compose(self, first: &Lanes, second: &Lanes) -> Lanes {
        Lanes {
            corners: self.compose_lane(first.corners, second.corners, 0x30),
            edges: self.compose_lane(first.edges, second.edges, 0x20),
        }
    }

    /// Two multiplications of a word do this in as few instructions.
    #[inline(always)]
    fn corner_coordinates(self, corners: &[[u8; 8]; 8]) -> [u32; 8] {
        Portable.corner_coordinates(corners)
    }

    #[inline(always)]
    fn edge_bits(self, edges: &[u8; 16], view: &EdgeView) -> EdgeBits {
        // SAFETY: `self` proves NEON. The arrays and the vectors are any bytes of the same size.
        let bits = unsafe {
            let load = transmute::<[u8; 32], [uint8x16_t; 2]>;
            let (sources, masks, matches) =
                (load(view.sources), load(view.masks), load(view.matches));
            let seen = sources.map(|it| vqtbl1q_u8(transmute::<[u8; 16], uint8x16_t>(*edges), it));
            let in_slice = |half: usize| vceqq_u8(vandq_u8(seen[half], masks[half]), matches[half]);
            let is_flipped = |half: usize| vtstq_u8(seen[half], vdupq_n_u8(0x10));
            // Each test keeps its own bit of a byte, and three pairwise sums gather eight of them.
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let pairs = |low, high| vpaddq_u8(vandq_u8(low, weights), vandq_u8(high, weights));
            let fours =
                vpaddq_u8(pairs(in_slice(0), in_slice(1)), pairs(is_flipped(0), is_flipped(1)));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        };
        EdgeBits { slices: bits as u32, flips: (bits >> (32 + FIRST_FLIP)) as u32 & 0xfff }
    }
}
