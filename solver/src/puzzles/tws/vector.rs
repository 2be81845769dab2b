//! Chooses vector instructions at run time. The portable twin is the same code, and
//! `PATDB_PORTABLE=1` selects it.

#![allow(unsafe_code)]

/// Runs `work`, compiled for AVX2 if the processor has it. Only what is inlined into `work` gains.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            !crate::model::wants_portable_code()
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
        });

        if *HAS_AVX2 {
            // SAFETY: the processor has every feature that the function enables.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
