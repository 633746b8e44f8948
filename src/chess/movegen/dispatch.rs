//! Picks, at run time, the machine code that suits this processor and these rules.
//!
//! Hot code is written once, generic over [`Kernel`] and marked `#[inline(always)]`, and entered
//! through [`with_kernel!`]. A helper that is not inlined still works, but with baseline
//! instructions. Cold code takes the [`baseline`] kernel, and so is compiled once.

use super::cpu::{Cpu, Portable};
use crate::position::Kernel;
use crate::rules::{Rules, Sliders, Tables};
use crate::types::{Bitboard, Square};

#[derive(Clone, Copy)]
pub struct Specialised<'a, C, const GENERAL: bool> {
    rules: &'a Rules,
    tables: &'static Tables,
    cpu: C,
}

/// The kernel that serves any rules on any processor.
pub type Baseline<'a> = Specialised<'a, Portable, true>;

#[inline]
pub fn baseline(rules: &Rules) -> Baseline<'_> {
    Specialised::new(rules, Portable)
}

impl<'a, C: Cpu, const GENERAL: bool> Specialised<'a, C, GENERAL> {
    #[inline]
    pub fn new(rules: &'a Rules, cpu: C) -> Self {
        Self { rules, tables: rules.tables, cpu }
    }
}

impl<C: Cpu, const GENERAL: bool> Sliders for Specialised<'_, C, GENERAL> {
    #[inline]
    fn tables(self) -> &'static Tables {
        self.tables
    }

    #[inline(always)]
    fn orthogonal(self, from: Square, occupied: Bitboard) -> Bitboard {
        self.cpu.orthogonal(self.tables, from, occupied)
    }

    #[inline(always)]
    fn diagonal(self, from: Square, occupied: Bitboard) -> Bitboard {
        self.cpu.diagonal(self.tables, from, occupied)
    }
}

impl<C: Cpu, const GENERAL: bool> Kernel for Specialised<'_, C, GENERAL> {
    const GENERAL: bool = GENERAL;

    #[inline]
    fn rules(&self) -> &Rules {
        self.rules
    }
}

/// Evaluates `$body` with `$kernel` bound to the [`Kernel`] for `$rules`.
///
/// The first form is for single moves, where the general kernel is left on baseline instructions.
/// The second, `generating`, compiles that for each processor too. The third is `on` a given one.
macro_rules! with_kernel {
    ($rules:ident, |$kernel:ident| $body:expr) => {{
        use $crate::movegen::{Fast, Portable};
        match Fast::detect() {
            _ if $rules.general => with_kernel!(@enter $rules, Portable, true, $kernel, $body),
            Some(cpu) => with_kernel!(@enter $rules, cpu, false, $kernel, $body),
            None => with_kernel!(@enter $rules, Portable, false, $kernel, $body),
        }
    }};
    ($rules:ident, generating |$kernel:ident| $body:expr) => {
        match $crate::movegen::Fast::detect() {
            Some(cpu) => with_kernel!($rules, on cpu, |$kernel| $body),
            None => with_kernel!($rules, on $crate::movegen::Portable, |$kernel| $body),
        }
    };
    ($rules:ident, on $cpu:expr, |$kernel:ident| $body:expr) => {
        if $rules.general {
            with_kernel!(@enter $rules, $cpu, true, $kernel, $body)
        } else {
            with_kernel!(@enter $rules, $cpu, false, $kernel, $body)
        }
    };
    (@enter $rules:ident, $cpu:expr, $general:literal, $kernel:ident, $body:expr) => {
        $crate::movegen::Cpu::enter(
            $cpu,
            #[inline(always)]
            || {
                let $kernel = $crate::movegen::Specialised::<_, $general>::new($rules, $cpu);
                $body
            },
        )
    };
}

/// Evaluates `$body` with the best instructions that this processor has.
macro_rules! with_best_cpu {
    ($body:expr) => {
        match $crate::movegen::Fast::detect() {
            Some(cpu) => $crate::movegen::Cpu::enter(
                cpu,
                #[inline(always)]
                || $body,
            ),
            None => $body,
        }
    };
}

/// Evaluates `$body` with `$name` bound to `$color`: if `$constant`, as a constant, which shifts
/// and ranks fold into.
macro_rules! with_color {
    ($color:expr, if $constant:expr, |$name:ident| $body:expr) => {
        if !$constant {
            let $name = $color;
            $body
        } else if $color.is_white() {
            let $name = $crate::types::Color::White;
            $body
        } else {
            let $name = $crate::types::Color::Black;
            $body
        }
    };
}

pub(crate) use {with_best_cpu, with_color, with_kernel};
