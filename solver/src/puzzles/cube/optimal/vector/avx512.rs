//! The kernel for x86 processors with AVX-512. It has a register for the corners of eight cubes,
//! and compares straight into masks. The passes of a table's reader are compiled for it too.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics are their own prefix")]
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Avx2, EdgeView, FIRST_FLIP, Kernel, Lanes};
use crate::puzzles::cube::optimal::slices::EdgeBits;
use crate::puzzles::cube::optimal::tetrads::TWISTS;

/// Proof that this processor has AVX2, and AVX-512 as it is from Ice Lake and Zen 4 on. Earlier
/// ones, which lack VBMI, slow down when they use it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Kernel for Avx512 {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn compose(self, first: &Lanes, second: &Lanes) -> Lanes {
        self.0.compose(first, second)
    }

    #[inline(always)]
    fn corner_coordinates(self, corners: &[[u8; 8]; 8]) -> [u32; 8] {
        // SAFETY: `self` proves AVX-512. The arrays and the vectors are any bytes of the same size.
        unsafe {
            let load = transmute::<[[u8; 8]; 8], __m512i>;
            let corners = load(*corners);
            let twists = _mm512_and_si512(_mm512_srli_epi16::<4>(corners), _mm512_set1_epi8(3));
            let tetrads = _mm512_xor_si512(corners, _mm512_srli_epi16::<2>(corners));
            let tetrads = _mm512_and_si512(tetrads, _mm512_set1_epi8(1));
            let twists = _mm512_maddubs_epi16(twists, load([[1, 3, 9, 27, 1, 3, 9, 0]; 8]));
            let tetrads = _mm512_maddubs_epi16(tetrads, load([[1, 2, 4, 8, 16, 32, 64, 0]; 8]));
            let halves = _mm512_add_epi32(
                _mm512_madd_epi16(twists, load([[1, 0, 1, 0, 81, 0, 81, 0]; 8])),
                _mm512_madd_epi16(tetrads, _mm512_set1_epi16(TWISTS as i16)),
            );
            let sums = _mm512_add_epi32(halves, _mm512_srli_epi64::<32>(halves));
            transmute::<__m256i, [u32; 8]>(_mm512_cvtepi64_epi32(sums))
        }
    }

    #[inline(always)]
    fn edge_bits(self, edges: &[u8; 16], view: &EdgeView) -> EdgeBits {
        // SAFETY: `self` proves AVX-512. The arrays and the vectors are any bytes of the same size.
        unsafe {
            let load = transmute::<[u8; 32], __m256i>;
            let edges = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(*edges));
            let seen = _mm256_shuffle_epi8(edges, load(view.sources));
            let masked = _mm256_and_si256(seen, load(view.masks));
            EdgeBits {
                slices: _mm256_cmpeq_epi8_mask(masked, load(view.matches)),
                flips: _mm256_test_epi8_mask(seen, _mm256_set1_epi8(0x10)) >> FIRST_FLIP & 0xfff,
            }
        }
    }
}
