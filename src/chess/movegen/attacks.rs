//! Attacks, checks, pins and material, as callers ask for them.

use super::dispatch::{baseline, with_kernel};
use crate::position::CheckInfo;
use crate::rules::Rules;
use crate::types::{Bitboard, Color, Position, Square};

impl Position {
    /// The squares that the piece on `from` attacks, those of its own side included.
    pub fn attacks(&self, rules: &Rules, from: Square) -> Bitboard {
        self.piece_at(from).map_or(Bitboard::EMPTY, |piece| {
            rules.movement(piece).targets(baseline(rules), from, self.occupied()).1
        })
    }

    /// The pieces of `by` that attack a square, pinned or not.
    pub fn attackers(&self, rules: &Rules, by: Color, square: Square) -> Bitboard {
        self.seen_by(baseline(rules), !by).attackers(square, self.occupied())
    }

    /// The pieces that would attack the king of `us` if the piece on `from` stood on `to`.
    pub fn checkers_if(&self, rules: &Rules, us: Color, from: Bitboard, to: Bitboard) -> Bitboard {
        self.seen_by(baseline(rules), us).checkers_if(from, to, Bitboard::EMPTY)
    }

    /// The pieces that attack the king of `us`.
    pub fn checkers_of(&self, rules: &Rules, us: Color) -> Bitboard {
        with_kernel!(rules, |kernel| self.seen_by(kernel, us).checkers())
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self, rules: &Rules) -> bool {
        self.checkers_of(rules, self.turn).any()
    }

    /// Whether `square` holds a piece of `color` that alone shields its king from an attacker.
    pub fn is_pinned(&self, rules: &Rules, color: Color, square: Square) -> bool {
        let shield = square.bit() & self.side(color) & !self.boards.kings(color);
        (self.checkers_if(rules, color, shield, Bitboard::EMPTY) & !self.checkers_of(rules, color))
            .any()
    }

    /// The checks and pins against the side to move.
    pub(crate) fn check_info(&self, rules: &Rules) -> CheckInfo {
        with_kernel!(rules, |kernel| self.seen_by(kernel, self.turn).check_info())
    }

    /// The worth of one side's pieces on the board.
    pub fn material(&self, rules: &Rules, color: Color) -> f64 {
        let pieces = self.side(color).into_iter().filter_map(|square| self.piece_at(square));
        pieces.fold(0.0, |sum, piece| sum + rules.kind(piece.letter()).value)
    }
}
