//! Looking at every piece of a position, in machine code that is chosen once for them all.

use super::cpu::{Fast, Portable};
use super::dispatch::with_kernel;
use crate::position::Kernel;
use crate::rules::Rules;
use crate::types::{Bitboard, Piece, Square, Word};

/// The tables of some rules, in the narrowest word that serves them.
pub trait Lookup<W: Word>: Copy {
    /// As [`Sight::targets`](super::Sight::targets).
    fn targets(
        self,
        piece: Piece,
        from: Square,
        occupied: Bitboard<W>,
    ) -> (Bitboard<W>, Bitboard<W>);
}

impl<K: Kernel> Lookup<K::Word> for K {
    #[inline(always)]
    fn targets(
        self,
        piece: Piece,
        from: Square,
        occupied: Bitboard<K::Word>,
    ) -> (Bitboard<K::Word>, Bitboard<K::Word>) {
        self.movement(piece).targets(self, from, occupied)
    }
}

/// Work that asks where many pieces get to.
pub trait Survey {
    /// What it finds.
    type Output;

    /// Does the work. It has the processor's best instructions only if it is `#[inline(always)]`.
    fn run<W: Word>(self, lookup: impl Lookup<W>) -> Self::Output;
}

impl Rules {
    /// Runs a survey of pieces that move by these rules.
    #[inline]
    pub fn survey<S: Survey>(&self, survey: S) -> S::Output {
        let rules = self;
        match Fast::detect() {
            _ if rules.is_wide() => with_kernel!(rules, wide | kernel | survey.run(kernel)),
            Some(cpu) => with_kernel!(@enter rules, cpu, u64, true, kernel, survey.run(kernel)),
            None => with_kernel!(@enter rules, Portable, u64, true, kernel, survey.run(kernel)),
        }
    }
}
