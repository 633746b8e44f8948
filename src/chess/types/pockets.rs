//! The pieces in hand, in games that have drops.

use super::bitboard::Bitboard;
use super::color::Color;
use super::piece::{Letter, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pockets {
    /// By colour, then by letter from a.
    counts: [[u8; 26]; 2],
    /// The pieces on the board that were pawns, and go into a pocket as pawns.
    pub promoted: Bitboard,
}

impl Pockets {
    pub const EMPTY: Self = Self { counts: [[0; 26]; 2], promoted: Bitboard::EMPTY };

    /// The most pieces that a board and its pockets hold together, which no move changes.
    pub const MOST_PIECES: usize = 128;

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
