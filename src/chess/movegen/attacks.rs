//! Attacks, checks, pins and material, as callers ask for them.

use super::dispatch::{with_baseline, with_kernel};
use super::sight::Sight;
use crate::position::{CheckInfo, Kernel};
use crate::rules::Rules;
use crate::types::{Bitboard, Color, Position, Square, SquareSet};

impl Position {
    /// The squares that the piece on `from` attacks, those of its own side included.
    pub fn attacks(&self, rules: &Rules, from: Square) -> SquareSet {
        let sight = self.piece_at(from).map(|piece| Sight::new(rules, piece, from));
        sight.map_or(Bitboard::EMPTY, |sight| sight.attacks(self.occupied()))
    }

    /// The pieces of `by` that attack a square, pinned or not.
    pub fn attackers(&self, rules: &Rules, by: Color, square: Square) -> SquareSet {
        match rules.squares.contains(square) {
            true => self.attackers_among(rules, by, square, self.occupied()),
            false => Bitboard::EMPTY,
        }
    }

    /// The pieces that would attack the king of `us` if those on `from` were lifted.
    pub fn checkers_without(&self, rules: &Rules, us: Color, from: SquareSet) -> SquareSet {
        self.checkers_if(rules, us, from, Bitboard::EMPTY)
    }

    /// The pieces that would attack the king of `us` if the piece on `from` stood on `to`.
    pub fn checkers_if(
        &self,
        rules: &Rules,
        us: Color,
        from: SquareSet,
        to: SquareSet,
    ) -> SquareSet {
        with_baseline!(rules, |kernel| {
            self.seen_by(kernel, us).checkers_if(from.cast(), to.cast(), Bitboard::EMPTY).wide()
        })
    }

    /// The pieces that attack the king of `us`.
    pub fn checkers_of(&self, rules: &Rules, us: Color) -> SquareSet {
        with_kernel!(rules, |kernel| self.seen_by(kernel, us).checkers().wide())
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self, rules: &Rules) -> bool {
        self.checkers_of(rules, self.turn).any()
    }

    /// Whether `square` holds a piece of `color` that alone shields its king from an attacker.
    pub fn is_pinned(&self, rules: &Rules, color: Color, square: Square) -> bool {
        let shield = square.bit() & self.side(color) & !self.kings(color);
        (self.checkers_without(rules, color, shield) & !self.checkers_of(rules, color)).any()
    }

    /// The checks and pins against the side to move. For wide rules it says only that there may be
    /// some.
    pub(crate) fn check_info(&self, rules: &Rules) -> CheckInfo {
        with_kernel!(rules, |kernel| self.check_info_with(kernel))
    }

    #[inline(always)]
    fn check_info_with<K: Kernel>(&self, kernel: K) -> CheckInfo {
        if K::WIDE {
            return CheckInfo { checkers: Bitboard::FULL, shields: Bitboard::FULL };
        }
        let CheckInfo { checkers, shields } = self.seen_by(kernel, self.turn).check_info();
        CheckInfo { checkers: checkers.narrow(), shields: shields.narrow() }
    }

    /// The worth of one side's pieces on the board.
    pub fn material(&self, rules: &Rules, color: Color) -> f64 {
        let pieces = self.side(color).into_iter().filter_map(|square| self.piece_at(square));
        pieces.fold(0.0, |sum, piece| sum + rules.kind(piece.letter()).value)
    }
}
