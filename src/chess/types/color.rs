//! The two sides.

use std::fmt;
use std::ops::Not;

/// A side. `!color` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side that starts on the last rank.
    Black = 0,
    /// The side that starts on the first rank.
    White = 1,
}

impl Color {
    /// White, and then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// White for true, and Black for false.
    #[inline]
    pub const fn from_white(white: bool) -> Self {
        if white { Self::White } else { Self::Black }
    }

    /// Whether this is White.
    #[inline]
    pub const fn is_white(self) -> bool {
        matches!(self, Self::White)
    }

    /// The rank that this side counts as number `rank`, from 0, on a board of eight.
    #[inline]
    pub const fn rank(self, rank: u8) -> u8 {
        if self.is_white() { rank } else { 7 - rank }
    }

    /// "white" or "black".
    pub const fn lower_name(self) -> &'static str {
        if self.is_white() { "white" } else { "black" }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_white(!self.is_white())
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_white() { "White" } else { "Black" })
    }
}
