//! The one place where a move is applied.

use super::dispatch::{with_color, with_kernel};
use crate::position::Kernel;
use crate::rules::Rules;
use crate::types::{Color, Move, Play, Position};
use crate::variant;

impl Position {
    /// Makes a play that this position gave out as legal.
    pub fn apply(&mut self, rules: &Rules, play: Play) {
        with_kernel!(rules, |kernel| self.apply_with(kernel, play));
    }

    /// The position after a legal play.
    #[inline]
    pub fn after(&self, rules: &Rules, play: Play) -> Self {
        let mut next = *self;
        next.apply(rules, play);
        next
    }

    /// Makes the moves that `next` gives, when it is shown each position and the play that led to it.
    /// False if one is illegal. One call for many moves spares each the choice of kernel.
    #[inline]
    pub fn play_while(
        &mut self,
        rules: &Rules,
        mut next: impl FnMut(&Self, Option<Play>) -> Option<Move>,
    ) -> bool {
        with_kernel!(rules, |kernel| {
            let mut last = None;
            while let Some(mv) = next(self, last) {
                let Some(play) = self.playable_with(kernel, mv, None) else { return false };
                self.apply_with(kernel, play);
                last = Some(play);
            }
            true
        })
    }

    /// Whether a legal play leaves the other king in check.
    pub fn gives_check(&self, rules: &Rules, play: Play) -> bool {
        self.after(rules, play).is_check(rules)
    }

    #[cfg_attr(not(quick_build), inline(always))]
    pub(crate) fn apply_with<K: Kernel>(&mut self, kernel: K, play: Play) {
        let captured = self.captured(play);
        with_color!(self.turn, if !K::GENERAL, |us| {
            self.make(kernel, us, play);
            variant::after_play(kernel, self, play, captured);
            self.close_unusable_en_passant(kernel, !us);
            // A king can be taken on an unvalidated board, and blown up in atomic.
            if K::WIDE {
                self.forget_fallen_castlers();
            } else if self.boards.kings(!us).is_empty() {
                std::hint::cold_path();
                self.boards.castling &= !self.boards.side(!us);
            }
        });
    }

    /// `us` is the side to move.
    #[inline(always)]
    pub(crate) fn close_unusable_en_passant<K: Kernel>(&mut self, kernel: K, us: Color) {
        let takers = self.seen_by(kernel, us).en_passant_takers();
        let usable = takers.any() && variant::ending(kernel, self).is_none();
        self.boards.en_passant = self.boards.en_passant.when(usable);
        if K::WIDE {
            self.beyond.en_passant = self.beyond.en_passant.when(usable);
        }
    }
}
