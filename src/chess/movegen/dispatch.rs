//! Picks, at run time, the machine code that suits this processor and these rules.
//!
//! Hot code is written once, generic over [`Kernel`] and marked `#[inline(always)]`, and entered
//! through [`with_kernel!`]. A helper that is not inlined still works, but with baseline
//! instructions. Cold code takes the [`baseline`] kernel, and so is compiled once for each width.

use super::cpu::{Cpu, Portable};
use crate::position::Kernel;
use crate::rules::{Movements, Rules, Sliders, Tables, Width};
use crate::types::{Bitboard, Square};

#[derive(Clone, Copy)]
pub struct Specialised<'a, C, W: Width, const GENERAL: bool, const EXOTIC: bool = GENERAL> {
    rules: &'a Rules,
    movements: &'a Movements<W>,
    tables: &'static Tables<W>,
    cpu: C,
}

/// The kernel that serves any rules of its width, on any processor.
pub type Baseline<'a, W> = Specialised<'a, Portable, W, true>;

#[inline(always)]
pub fn baseline<W: Width>(rules: &Rules) -> Baseline<'_, W> {
    Specialised::new(rules, Portable)
}

impl<'a, C: Cpu, W: Width, const GENERAL: bool, const EXOTIC: bool>
    Specialised<'a, C, W, GENERAL, EXOTIC>
{
    #[inline(always)]
    pub fn new(rules: &'a Rules, cpu: C) -> Self {
        let movements = W::movements(rules);
        Self { rules, movements, tables: movements.tables, cpu }
    }
}

impl<C: Cpu, W: Width, const GENERAL: bool, const EXOTIC: bool> Sliders
    for Specialised<'_, C, W, GENERAL, EXOTIC>
{
    type Word = W;

    #[inline(always)]
    fn tables(self) -> &'static Tables<W> {
        self.tables
    }

    #[inline(always)]
    fn orthogonal(self, from: Square, occupied: Bitboard<W>) -> Bitboard<W> {
        self.cpu.orthogonal(self.tables, from, occupied)
    }

    #[inline(always)]
    fn diagonal(self, from: Square, occupied: Bitboard<W>) -> Bitboard<W> {
        self.cpu.diagonal(self.tables, from, occupied)
    }
}

impl<C: Cpu, W: Width, const GENERAL: bool, const EXOTIC: bool> Kernel
    for Specialised<'_, C, W, GENERAL, EXOTIC>
{
    const GENERAL: bool = GENERAL;
    const EXOTIC: bool = EXOTIC;
    const WIDE: bool = W::IS_WIDE;

    #[inline(always)]
    fn rules(&self) -> &Rules {
        self.rules
    }

    #[inline(always)]
    fn movements(&self) -> &Movements<W> {
        self.movements
    }
}

/// Evaluates `$body` with `$kernel` bound to the [`Kernel`] for `$rules`.
///
/// The first form is for single moves, where only the standard kernel has the processor's best
/// instructions. The others have the `best` for any rules that are not wide, and for `wide` ones.
macro_rules! with_kernel {
    ($rules:ident, |$kernel:ident| $body:expr) => {{
        use $crate::movegen::{Fast, Portable};
        match Fast::detect() {
            _ if $rules.general && $rules.is_wide() => {
                with_kernel!(@enter $rules, Portable, u128, true, $kernel, $body)
            }
            _ if $rules.general => with_kernel!(@enter $rules, Portable, u64, true, $kernel, $body),
            Some(cpu) => with_kernel!(@enter $rules, cpu, u64, false, $kernel, $body),
            None => with_kernel!(@enter $rules, Portable, u64, false, $kernel, $body),
        }
    }};
    ($rules:ident, best |$kernel:ident| $body:expr) => {
        match ($crate::movegen::Fast::detect(), $rules.general) {
            (Some(cpu), true) => with_kernel!(@enter $rules, cpu, u64, true, $kernel, $body),
            (Some(cpu), false) => with_kernel!(@enter $rules, cpu, u64, false, $kernel, $body),
            (None, true) => with_kernel!(@enter $rules, Portable, u64, true, $kernel, $body),
            (None, false) => with_kernel!(@enter $rules, Portable, u64, false, $kernel, $body),
        }
    };
    ($rules:ident, wide |$kernel:ident| $body:expr) => {
        match $crate::movegen::Fast::detect() {
            Some(cpu) => with_kernel!(@enter $rules, cpu, u128, true, $kernel, $body),
            None => with_kernel!(@enter $rules, $crate::movegen::Portable, u128, true, $kernel, $body),
        }
    };
    (@enter $rules:ident, $cpu:expr, $word:ty, $($flag:literal)+, $kernel:ident, $body:expr) => {
        $crate::movegen::Cpu::enter(
            $cpu,
            #[inline(always)]
            || {
                let $kernel = $crate::movegen::Specialised::<_, $word, $($flag),+>::new($rules, $cpu);
                $body
            },
        )
    };
}

/// Evaluates `$body` with `$kernel` bound to the [`baseline`] of the width of `$rules`.
macro_rules! with_baseline {
    ($rules:expr, |$kernel:ident| $body:expr) => {
        if $rules.is_wide() {
            let $kernel = $crate::movegen::baseline::<u128>($rules);
            $body
        } else {
            let $kernel = $crate::movegen::baseline::<u64>($rules);
            $body
        }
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

pub(crate) use {with_baseline, with_best_cpu, with_color, with_kernel};
