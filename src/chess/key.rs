//! Position keys, version 1. Users store them, so nothing here may change.

use super::{Color, Position};
use crate::rng::mix;

/// The number for a feature: a FEN symbol, or one of the three below, on a square.
#[inline(always)]
const fn feature(symbol: u8, square: usize) -> u64 {
    mix(0x9E37_79B9_7F4A_7C15u64.wrapping_mul(symbol as u64 * 64 + square as u64))
}

const CASTLING_ROOK: u8 = 1;
const EN_PASSANT: u8 = 2;
const BLACK_TO_MOVE: u8 = 3;

impl Position {
    /// A Zobrist key: equal for positions that repeat.
    pub fn key(&self) -> u64 {
        let pieces = self.pieces().map(|(square, piece)| feature(piece.symbol(), square.index()));
        let rights =
            self.layout.castling.into_iter().map(|rook| feature(CASTLING_ROOK, rook.index()));
        let passed = self.en_passant().map(|square| feature(EN_PASSANT, square.index()));
        let turn = (self.turn == Color::Black).then_some(feature(BLACK_TO_MOVE, 0));
        pieces.chain(rights).chain(passed).chain(turn).fold(0, |key, feature| key ^ feature)
    }
}
