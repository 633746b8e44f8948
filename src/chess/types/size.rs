//! The size of a board.

use std::fmt;

use super::bitboard::Bitboard;
use super::color::Color;

/// From four to eight files and ranks. A smaller board keeps a1 in the corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    files: u8,
    ranks: u8,
}

impl Size {
    /// Eight by eight.
    pub const FULL: Self = Self { files: 8, ranks: 8 };

    /// `None` unless both are from 4 to 8.
    pub const fn new(files: i128, ranks: i128) -> Option<Self> {
        match (files, ranks) {
            (4..=8, 4..=8) => Some(Self { files: files as u8, ranks: ranks as u8 }),
            _ => None,
        }
    }

    /// The width.
    #[inline]
    pub const fn files(self) -> u8 {
        self.files
    }

    /// The height.
    #[inline]
    pub const fn ranks(self) -> u8 {
        self.ranks
    }

    /// The squares that the board has.
    pub const fn squares(self) -> Bitboard {
        let rank = 0xFF >> (8 - self.files);
        Bitboard((rank * Bitboard::file(0).0) >> (8 * (8 - self.ranks)))
    }

    /// The rank that `color` counts as number `rank`, from 0. It must be on the board.
    #[inline]
    pub const fn rank(self, color: Color, rank: u8) -> u8 {
        if color.is_white() { rank } else { self.ranks - 1 - rank }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.files, self.ranks)
    }
}
