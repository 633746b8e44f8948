//! The pieces in hand, in games that have drops.

use super::bitboard::{Bitboard, SquareSet};
use super::color::Color;
use super::piece::{Letter, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pockets {
    /// By colour, then by letter from a.
    counts: [[u8; 26]; 2],
    /// In halves, which need less alignment than the whole.
    promoted: [Bitboard; 2],
}

impl Pockets {
    pub const EMPTY: Self = Self { counts: [[0; 26]; 2], promoted: [Bitboard::EMPTY; 2] };

    /// The most pieces that a board and its pockets hold together, which no move changes.
    pub const MOST_PIECES: usize = 128;

    /// The pieces on the board that were pawns, and go into a pocket as pawns.
    #[inline]
    pub fn promoted(&self) -> SquareSet {
        Bitboard::join(self.promoted[0], self.promoted[1])
    }

    #[inline]
    pub fn set_promoted(&mut self, squares: SquareSet) {
        self.promoted = squares.halves();
    }

    #[inline]
    pub fn count(&self, piece: Piece) -> u8 {
        self.counts[piece.color() as usize][piece.letter().index() - 1]
    }

    #[inline]
    pub fn count_mut(&mut self, piece: Piece) -> &mut u8 {
        &mut self.counts[piece.color() as usize][piece.letter().index() - 1]
    }

    #[inline]
    pub fn is_empty(&self, color: Color) -> bool {
        self.counts[color as usize] == [0; 26]
    }

    /// What one side holds, by the alphabet.
    pub fn of(&self, color: Color) -> impl Iterator<Item = (Letter, u8)> {
        let letters = (b'a'..=b'z').filter_map(Letter::from_ascii);
        letters.zip(self.counts[color as usize]).filter(|&(_, count)| count > 0)
    }

    pub fn total(&self) -> usize {
        self.counts.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }
}
