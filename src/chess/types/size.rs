//! The size of a board.

use std::fmt;

use super::bitboard::{Bitboard, SquareSet};
use super::color::Color;
use super::square::Square;

/// From 4 to 12 files, and from 4 to 10 ranks. Every board has a1 in the corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    files: u8,
    ranks: u8,
}

impl Size {
    /// Eight by eight.
    pub const FULL: Self = Self { files: 8, ranks: 8 };
    /// Twelve by ten.
    pub const LARGEST: Self = Self { files: Square::FILES, ranks: Square::RANKS };

    /// `None` unless there is such a board.
    pub const fn new(files: i128, ranks: i128) -> Option<Self> {
        match (files, ranks) {
            (4..=12, 4..=10) => Some(Self { files: files as u8, ranks: ranks as u8 }),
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

    /// Whether it has no square beyond h8.
    #[inline]
    pub const fn is_narrow(self) -> bool {
        self.files <= 8 && self.ranks <= 8
    }

    /// The smallest board that holds both this one and that of chess. Its squares are those that can
    /// be named in a game on this one.
    #[inline]
    pub fn padded(self) -> Self {
        Self { files: self.files.max(8), ranks: self.ranks.max(8) }
    }

    /// Whether the square is on the board.
    #[inline]
    pub const fn has(self, square: Square) -> bool {
        square.file() < self.files && square.rank() < self.ranks
    }

    /// The squares that the board has.
    #[inline]
    pub fn squares(self) -> SquareSet {
        let rows = |width: u8, stride: u8, first_file: u128| {
            (((1u128 << width) - 1) * first_file) & ((1 << (stride * self.ranks)) - 1)
        };
        let left = rows(self.files.min(8), 8, 0x0101_0101_0101_0101_0101);
        let right = rows(self.files.saturating_sub(8), 4, 0x11_1111_1111);
        Bitboard(left | right << Square::RIGHT)
    }

    /// The rank that `color` counts as number `rank`, from 0. It must be on the board.
    #[inline]
    pub const fn rank(self, color: Color, rank: u8) -> u8 {
        if color.is_white() { rank } else { self.ranks - 1 - rank }
    }

    /// The squares of the board that `color` sees where White sees `squares`: for Black, they are
    /// turned half a circle.
    pub fn seen_by(self, color: Color, squares: SquareSet) -> SquareSet {
        let squares = squares & self.squares();
        let turned =
            |at: Square| Square::at(self.files - 1 - at.file(), self.ranks - 1 - at.rank());
        if color.is_white() { squares } else { squares.into_iter().map(turned).collect() }
    }

    /// The squares of the board with the ranks swapped.
    pub fn mirrored(self, squares: SquareSet) -> SquareSet {
        (squares & self.squares()).into_iter().map(|at| at.mirrored(self.ranks)).collect()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.files, self.ranks)
    }
}
