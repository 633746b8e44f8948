//! Where the pieces stand, by square.

use super::bitboard::Bitboard;
use super::piece::Piece;
use super::square::Square;
use base::bytes::mask;

/// The FEN symbol of the piece on each square, or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mailbox(pub [u8; 64]);

impl Mailbox {
    pub const EMPTY: Self = Self([0; 64]);

    pub fn of(pieces: [Option<Piece>; 64]) -> Self {
        Self(pieces.map(|piece| piece.map_or(0, Piece::symbol)))
    }

    #[inline]
    pub fn get(&self, square: Square) -> Option<Piece> {
        Piece::stored(self.0[square.index()])
    }

    #[inline]
    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.0[square.index()] = piece.map_or(0, Piece::symbol);
    }

    #[inline]
    pub fn take(&mut self, square: Square) -> Option<Piece> {
        Piece::stored(std::mem::take(&mut self.0[square.index()]))
    }

    /// The squares on which the two differ.
    #[inline]
    pub fn differences(&self, other: &Self) -> Bitboard {
        let unlike = std::array::from_fn(|index| self.0[index] ^ other.0[index]);
        !Bitboard(mask(&unlike, |bytes| bytes.equal(0)))
    }

    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        Bitboard(mask(&self.0, |bytes| bytes.equal(piece.symbol())))
    }
}
