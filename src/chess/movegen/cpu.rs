//! What this processor can do, found out at run time so that one wheel serves them all.

use crate::rules::Tables;
use crate::types::{Bitboard, Square, Word};

pub trait Cpu: Copy {
    /// Runs `work`, compiled for this processor if it is inlined.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The bits of `word` that are in `mask`, packed together, if one quick instruction does that.
    #[inline(always)]
    fn extract_bits(self, _word: u64, _mask: u64) -> Option<u64> {
        None
    }

    #[inline(always)]
    fn orthogonal<W: Word>(
        self,
        tables: &Tables<W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> Bitboard<W> {
        tables.orthogonal[from].targets(occupied)
    }

    #[inline(always)]
    fn diagonal<W: Word>(
        self,
        tables: &Tables<W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> Bitboard<W> {
        tables.diagonal[from].targets(occupied)
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Fast, Pext};
#[cfg(not(target_arch = "x86_64"))]
pub use {Portable as Fast, Portable as Pext};

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub fn detect() -> Option<Self> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, _pext_u64};
    use std::sync::LazyLock;

    use super::Cpu;

    /// Whether a variable of the environment asks for an older processor's path, which can so be tested
    /// anywhere.
    fn is_set(name: &str) -> bool {
        std::env::var_os(name).is_some_and(|value| value == "1")
    }

    fn is_fast() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
            && !is_set("PIECEWORKS_PORTABLE")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_features<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Proof that the processor has the features of `with_features`.
    #[derive(Clone, Copy)]
    pub struct Fast(());

    impl Fast {
        #[inline]
        pub fn detect() -> Option<Self> {
            static FOUND: LazyLock<bool> = LazyLock::new(is_fast);
            FOUND.then_some(Self(()))
        }
    }

    impl Cpu for Fast {
        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            // SAFETY: a `Fast` exists only where all of the function's features were detected.
            // The gain over the portable path is in docs/performance.md.
            unsafe { with_features(work) }
        }
    }

    /// [`Fast`], where PEXT is quick.
    #[derive(Clone, Copy)]
    pub struct Pext(Fast);

    impl Pext {
        pub fn detect() -> Option<Self> {
            static FOUND: LazyLock<bool> = LazyLock::new(has_quick_pext);
            Fast::detect().filter(|_| *FOUND).map(Self)
        }
    }

    impl Cpu for Pext {
        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            self.0.enter(work)
        }

        #[inline(always)]
        fn extract_bits(self, word: u64, mask: u64) -> Option<u64> {
            // SAFETY: a `Pext` holds a `Fast`, so BMI2 was detected.
            // The gain over multiplying is in docs/performance.md.
            Some(unsafe { _pext_u64(word, mask) })
        }
    }

    /// Before Zen 3, family 0x19, AMD and Hygon run PEXT in microcode.
    fn has_quick_pext() -> bool {
        let intel = __cpuid(0).ebx == u32::from_le_bytes(*b"Genu");
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
        (intel || family >= 0x19) && !is_set("PIECEWORKS_NO_PEXT")
    }
}
