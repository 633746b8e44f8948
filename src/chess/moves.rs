//! Moves as users write them, and as the board plays them.

use std::fmt;

use super::{Letter, Square};
use crate::chess::text::Ascii;

/// A move on no board in particular, as UCI writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: Square,
    pub to: Square,
    pub promotion: Option<Letter>,
    null: bool,
}

impl Move {
    /// A pass.
    pub const NULL: Self =
        Self { from: Square::new(0), to: Square::new(0), promotion: None, null: true };

    #[inline(always)]
    pub const fn new(from: Square, to: Square, promotion: Option<Letter>) -> Self {
        Self { from, to, promotion, null: false }
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.null
    }

    /// Reads `e2e4`, `e7e8q` or `0000`, in either case.
    pub fn from_uci(text: &[u8]) -> Option<Self> {
        let (squares, promotion) = match text.trim_ascii() {
            b"0000" => return Some(Self::NULL),
            squares @ [_, _, _, _] => (squares, None),
            [squares @ .., letter] if squares.len() == 4 => {
                (squares, Some(Letter::from_ascii(*letter)?))
            }
            _ => return None,
        };
        Some(Self::new(Square::parse(&squares[..2])?, Square::parse(&squares[2..])?, promotion))
    }

    #[inline(always)]
    pub fn uci(self) -> Ascii<5> {
        let ([a, b], [c, d]) = (self.from.ascii(), self.to.ascii());
        match self.promotion {
            _ if self.null => Ascii::new(*b"00000", 4),
            None => Ascii::new([a, b, c, d, 0], 4),
            Some(letter) => Ascii::new([a, b, c, d, letter.lower()], 5),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.uci().as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayKind {
    /// One piece goes from one square to another and takes what stands there.
    Plain,
    Promotion(Letter),
    EnPassant,
    /// `to` is the rook's square.
    Castle,
    Pass,
}

/// A move as understood in one position. Castling is marked as such, never inferred from the
/// king's squares, so no probe of a king move can drag a rook along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct Play {
    pub from: Square,
    pub to: Square,
    pub kind: PlayKind,
}

impl Play {
    pub const PASS: Self = Self { from: Square::new(0), to: Square::new(0), kind: PlayKind::Pass };

    #[inline(always)]
    pub fn promotion(self) -> Option<Letter> {
        match self.kind {
            PlayKind::Promotion(letter) => Some(letter),
            _ => None,
        }
    }
}
