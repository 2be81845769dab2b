//! The kernel for x86 processors with AVX2.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics are their own prefix")]
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{EdgeView, FIRST_FLIP, Kernel, Lanes};
use crate::puzzles::cube::optimal::slices::EdgeBits;
use crate::puzzles::cube::optimal::tetrads::TWISTS;

/// Proof that this processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn compose(self, first: &Lanes, second: &Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2. `Lanes` and `__m256i` are both any 32 bytes.
        unsafe {
            let first = transmute::<Lanes, __m256i>(*first);
            let second = transmute::<Lanes, __m256i>(*second);
            let turned = _mm256_and_si256(second, _mm256_set1_epi8(0x30));
            let sum = _mm256_add_epi8(_mm256_shuffle_epi8(first, second), turned);
            // This reduces the orientations. Where a sum is less than a full turn, subtracting one
            // wraps round to a larger byte, so the minimum is the right value either way.
            let full_turn = _mm256_set_m128i(_mm_set1_epi8(0x20), _mm_set1_epi8(0x30));
            transmute::<__m256i, Lanes>(_mm256_min_epu8(sum, _mm256_sub_epi8(sum, full_turn)))
        }
    }

    #[inline(always)]
    fn corner_coordinates(self, corners: &[[u8; 8]; 8]) -> [u32; 8] {
        // SAFETY: `self` proves AVX2. The arrays and the vectors are any bytes of the same size.
        unsafe {
            let each_cube = |weights: [u8; 8]| transmute::<[[u8; 8]; 4], __m256i>([weights; 4]);
            let mut halves = transmute::<[[u8; 8]; 8], [__m256i; 2]>(*corners);
            for four in &mut halves {
                let twists = _mm256_and_si256(_mm256_srli_epi16::<4>(*four), _mm256_set1_epi8(3));
                let tetrads = _mm256_xor_si256(*four, _mm256_srli_epi16::<2>(*four));
                let tetrads = _mm256_and_si256(tetrads, _mm256_set1_epi8(1));
                let twists = _mm256_maddubs_epi16(twists, each_cube([1, 3, 9, 27, 1, 3, 9, 0]));
                let tetrads = _mm256_maddubs_epi16(tetrads, each_cube([1, 2, 4, 8, 16, 32, 64, 0]));
                *four = _mm256_add_epi32(
                    _mm256_madd_epi16(twists, each_cube([1, 0, 1, 0, 81, 0, 81, 0])),
                    _mm256_madd_epi16(tetrads, _mm256_set1_epi16(TWISTS as i16)),
                );
            }
            // Each cube has two partial sums left. The horizontal add works within 128-bit lanes,
            // which leaves the cubes out of order, and the permutation puts them back.
            let sums = _mm256_hadd_epi32(halves[0], halves[1]);
            transmute::<__m256i, [u32; 8]>(_mm256_permute4x64_epi64::<0b11_01_10_00>(sums))
        }
    }

    #[inline(always)]
    fn edge_bits(self, edges: &[u8; 16], view: &EdgeView) -> EdgeBits {
        // SAFETY: `self` proves AVX2. The arrays and the vectors are any bytes of the same size.
        let (slices, flips) = unsafe {
            let load = transmute::<[u8; 32], __m256i>;
            let edges = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(*edges));
            let seen = _mm256_shuffle_epi8(edges, load(view.sources));
            let masked = _mm256_and_si256(seen, load(view.masks));
            (
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, load(view.matches))),
                _mm256_movemask_epi8(_mm256_slli_epi16::<3>(seen)),
            )
        };
        EdgeBits {
            slices: slices.cast_unsigned(),
            flips: (flips.cast_unsigned() >> FIRST_FLIP) & 0xfff,
        }
    }
}
