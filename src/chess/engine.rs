//! Picks, at run time, the machine code that suits this processor and these rules.
//!
//! Hot code is written once, generic over [`Engine`] and marked `#[inline(always)]`, and entered
//! through [`with_engine!`]. A helper that is not inlined still works, but with baseline instructions.

use super::tables::{SLIDER_SLOTS, Slider, Tables};
use super::{Bitboard, Rules, Square};

/// Rules together with a way to look up sliders.
pub trait Engine: Copy {
    /// False promises that no piece has [`Trait::Exotic`](super::layout::Trait::Exotic).
    const EXOTIC: bool;

    fn rules(&self) -> &Rules;
    fn tables(self) -> &'static Tables;
    fn orthogonal(self, from: Square, occupied: Bitboard) -> Bitboard;
    fn diagonal(self, from: Square, occupied: Bitboard) -> Bitboard;
}

pub trait Cpu: Copy {
    fn index(self, slider: &Slider, occupied: Bitboard) -> usize;

    /// Runs `work`, compiled for this processor if it is inlined.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn index(self, slider: &Slider, occupied: Bitboard) -> usize {
        slider.magic_index(occupied)
    }

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, _pext_u64};

    use super::*;

    /// Proof that the processor has the features of `with_features`.
    #[derive(Clone, Copy)]
    pub struct Fast(());

    impl Fast {
        /// Only [`has_fast_pext`] sets the flag, and it has checked the features.
        #[inline(always)]
        pub fn of(tables: &Tables) -> Option<Self> {
            tables.pext.then_some(Self(()))
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_features<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    // Both blocks together are what makes perft about twice as fast as on the portable path.
    impl Cpu for Fast {
        #[inline(always)]
        fn index(self, slider: &Slider, occupied: Bitboard) -> usize {
            // SAFETY: a `Fast` exists only where BMI2 was detected.
            unsafe { _pext_u64(occupied.0, slider.mask) as usize }
        }

        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            // SAFETY: a `Fast` exists only where all of the function's features were detected.
            unsafe { with_features(work) }
        }
    }

    /// Setting `PIECEWORKS_PORTABLE=1` says no, so that the portable path can be tested anywhere.
    pub fn has_fast_pext() -> bool {
        let detected = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        // Before Zen 3, family 0x19, AMD and Hygon run PEXT in microcode.
        let intel = __cpuid(0).ebx == u32::from_le_bytes(*b"Genu");
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
        let refused = std::env::var_os("PIECEWORKS_PORTABLE").is_some_and(|value| value == "1");
        detected && (intel || family >= 0x19) && !refused
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Fast, has_fast_pext};

#[cfg(not(target_arch = "x86_64"))]
pub use {Portable as Fast, other::has_fast_pext};

#[cfg(not(target_arch = "x86_64"))]
mod other {
    impl super::Portable {
        pub fn of(_: &super::Tables) -> Option<Self> {
            None
        }
    }

    pub fn has_fast_pext() -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct Specialised<'a, C, const EXOTIC: bool> {
    rules: &'a Rules,
    tables: &'static Tables,
    targets: &'static [Bitboard; SLIDER_SLOTS],
    cpu: C,
}

impl<'a, C: Cpu, const EXOTIC: bool> Specialised<'a, C, EXOTIC> {
    #[inline(always)]
    pub fn new(rules: &'a Rules, cpu: C) -> Self {
        Self { rules, tables: rules.tables, targets: &rules.tables.targets, cpu }
    }

    #[inline(always)]
    fn slide(self, slider: &Slider, occupied: Bitboard) -> Bitboard {
        self.targets[(slider.offset as usize + self.cpu.index(slider, occupied)) % SLIDER_SLOTS]
    }
}

impl<C: Cpu, const EXOTIC: bool> Engine for Specialised<'_, C, EXOTIC> {
    const EXOTIC: bool = EXOTIC;

    #[inline(always)]
    fn rules(&self) -> &Rules {
        self.rules
    }

    #[inline(always)]
    fn tables(self) -> &'static Tables {
        self.tables
    }

    #[inline(always)]
    fn orthogonal(self, from: Square, occupied: Bitboard) -> Bitboard {
        self.slide(&self.tables.orthogonal[from.index()], occupied)
    }

    #[inline(always)]
    fn diagonal(self, from: Square, occupied: Bitboard) -> Bitboard {
        self.slide(&self.tables.diagonal[from.index()], occupied)
    }
}

/// Evaluates `$body` with `$engine` bound to the [`Engine`] for `$rules`.
macro_rules! with_engine {
    ($rules:expr, |$engine:ident| $body:expr) => {{
        use $crate::chess::engine::{Fast, Portable};
        let rules: &$crate::chess::Rules = $rules;
        match (Fast::of(rules.tables), rules.is_exotic()) {
            (Some(cpu), false) => with_engine!(@enter rules, cpu, false, $engine, $body),
            (Some(cpu), true) => with_engine!(@enter rules, cpu, true, $engine, $body),
            (None, false) => with_engine!(@enter rules, Portable, false, $engine, $body),
            (None, true) => with_engine!(@enter rules, Portable, true, $engine, $body),
        }
    }};
    (@enter $rules:ident, $cpu:expr, $exotic:literal, $engine:ident, $body:expr) => {
        $crate::chess::engine::Cpu::enter(
            $cpu,
            #[inline(always)]
            || {
                let $engine = $crate::chess::engine::Specialised::<_, $exotic>::new($rules, $cpu);
                $body
            },
        )
    };
}

/// Evaluates `$body` with `$name` bound to `$color` as a constant, which shifts and ranks fold into.
macro_rules! with_color {
    ($color:expr, |$name:ident| $body:expr) => {
        match $color {
            $crate::chess::Color::White => {
                let $name = $crate::chess::Color::White;
                $body
            }
            $crate::chess::Color::Black => {
                let $name = $crate::chess::Color::Black;
                $body
            }
        }
    };
}

pub(super) use {with_color, with_engine};
