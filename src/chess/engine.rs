//! Picks, at run time, the machine code that suits this processor and these rules.
//!
//! Hot code is written once, generic over [`Engine`] and marked `#[inline(always)]`, and entered
//! through [`with_engine!`]. A helper that is not inlined still works, but with baseline instructions.

use super::cpu::Cpu;
use super::tables::Tables;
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

#[derive(Clone, Copy)]
pub struct Specialised<'a, C, const EXOTIC: bool> {
    rules: &'a Rules,
    tables: &'static Tables,
    cpu: C,
}

impl<'a, C: Cpu, const EXOTIC: bool> Specialised<'a, C, EXOTIC> {
    #[inline(always)]
    pub fn new(rules: &'a Rules, cpu: C) -> Self {
        Self { rules, tables: rules.tables, cpu }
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
        self.cpu.orthogonal(self.tables, from, occupied)
    }

    #[inline(always)]
    fn diagonal(self, from: Square, occupied: Bitboard) -> Bitboard {
        self.cpu.diagonal(self.tables, from, occupied)
    }
}

/// Evaluates `$body` with `$engine` bound to the [`Engine`] for `$rules`, on the best [`Cpu`] for
/// single questions or `on` a given one.
macro_rules! with_engine {
    ($rules:expr, |$engine:ident| $body:expr) => {{
        let rules: &$crate::chess::Rules = $rules;
        match $crate::chess::cpu::Fast::of(rules.tables) {
            Some(cpu) => with_engine!(rules, on cpu, |$engine| $body),
            None => with_engine!(rules, on $crate::chess::cpu::Portable, |$engine| $body),
        }
    }};
    ($rules:ident, on $cpu:expr, |$engine:ident| $body:expr) => {
        if $rules.is_exotic() {
            with_engine!(@enter $rules, $cpu, true, $engine, $body)
        } else {
            with_engine!(@enter $rules, $cpu, false, $engine, $body)
        }
    };
    (@enter $rules:ident, $cpu:expr, $exotic:literal, $engine:ident, $body:expr) => {
        $crate::chess::cpu::Cpu::enter(
            $cpu,
            #[inline(always)]
            || {
                let $engine = $crate::chess::engine::Specialised::<_, $exotic>::new($rules, $cpu);
                $body
            },
        )
    };
}

/// Evaluates `$body` with the best instructions that this processor has.
macro_rules! with_best_cpu {
    ($rules:expr, $body:expr) => {
        match $crate::chess::cpu::Fast::of($rules.tables) {
            Some(cpu) => $crate::chess::cpu::Cpu::enter(
                cpu,
                #[inline(always)]
                || $body,
            ),
            None => $body,
        }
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

pub(super) use {with_best_cpu, with_color, with_engine};
