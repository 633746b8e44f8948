//! Where the pieces stand, by square.

use super::bitboard::Bitboard;
use super::piece::Piece;
use super::square::Square;
use super::word::Word;
use base::bytes::mask;

/// The FEN symbol of the piece on each square, or zero: those up to h8, and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mailbox(pub [[u8; 64]; 2]);

impl Mailbox {
    pub const EMPTY: Self = Self([[0; 64]; 2]);

    #[inline]
    pub fn get(&self, square: Square) -> Option<Piece> {
        Piece::stored(self.0.as_flattened()[square.index()])
    }

    #[inline]
    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.0.as_flattened_mut()[square.index()] = piece.map_or(0, Piece::symbol);
    }

    #[inline]
    pub fn take(&mut self, square: Square) -> Option<Piece> {
        Piece::stored(std::mem::take(&mut self.0.as_flattened_mut()[square.index()]))
    }

    /// The squares on which the two differ.
    #[inline(always)]
    pub fn differences<W: Word>(&self, other: &Self) -> Bitboard<W> {
        let of = |half: usize| {
            let unlike = std::array::from_fn(|index| self.0[half][index] ^ other.0[half][index]);
            !Bitboard(mask(&unlike, |bytes| bytes.equal(0)))
        };
        Bitboard::join(of(0), if W::IS_WIDE { of(1) } else { Bitboard::EMPTY })
    }

    #[inline(always)]
    pub fn squares_of<W: Word>(&self, piece: Piece) -> Bitboard<W> {
        let of = |half: usize| Bitboard(mask(&self.0[half], |bytes| bytes.equal(piece.symbol())));
        Bitboard::join(of(0), if W::IS_WIDE { of(1) } else { Bitboard::EMPTY })
    }
}

impl FromIterator<(Square, Piece)> for Mailbox {
    fn from_iter<I: IntoIterator<Item = (Square, Piece)>>(pieces: I) -> Self {
        let mut mailbox = Self::EMPTY;
        pieces.into_iter().for_each(|(square, piece)| mailbox.set(square, Some(piece)));
        mailbox
    }
}
