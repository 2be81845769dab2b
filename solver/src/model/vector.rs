//! Chooses vector instructions at run time, for plain code that the compiler can vectorise. The
//! portable twin is the same code.

#![allow(unsafe_code)]

/// Whether `PATDB_PORTABLE=1` asks for each vector routine's portable twin.
pub(crate) fn wants_portable_code() -> bool {
    std::env::var_os("PATDB_PORTABLE").is_some_and(|value| value == "1")
}

/// Runs `work`, compiled for AVX2 if the processor has it. Only what is inlined into `work` gains.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            !wants_portable_code()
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
