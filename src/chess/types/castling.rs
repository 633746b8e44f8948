//! The geometry of castling, for standard chess and Chess960 alike.

use super::bitboard::{Bitboard, SquareSet};
use super::square::Square;

/// The side of the king on which it castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wing {
    /// Away from the a-file.
    King,
    /// Towards the a-file.
    Queen,
}

impl Wing {
    /// Both, in the order of a FEN.
    pub const ALL: [Self; 2] = [Self::King, Self::Queen];

    /// The side of `king` that a square of its rank is on.
    #[inline]
    pub(crate) fn of(rook: Square, king: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// The squares of the king's rank on this side of it.
    #[inline]
    pub(crate) fn beside(self, king: Square) -> SquareSet {
        let below = Bitboard(king.set().0 - 1);
        Bitboard::rank(king.rank()) & if self == Self::King { !(below | king.bit()) } else { below }
    }

    /// "kingside" or "queenside".
    pub const fn name(self) -> &'static str {
        match self {
            Self::King => "kingside",
            Self::Queen => "queenside",
        }
    }

    /// The file on which the king ends in standard chess.
    pub(crate) const fn end_file(self) -> u8 {
        match self {
            Self::King => 6,
            Self::Queen => 2,
        }
    }

    /// The file on which the rook ends, beside a king on `end_file`.
    const fn rook_file(self, end_file: u8) -> u8 {
        match self {
            Self::King => end_file - 1,
            Self::Queen => end_file + 1,
        }
    }

    /// The rook's file in standard chess.
    pub const fn corner_file(self) -> u8 {
        match self {
            Self::King => 7,
            Self::Queen => 0,
        }
    }
}

/// The king's file in standard chess.
pub const KING_FILE: u8 = 4;

/// The file on which a king ends when it castles, and whether the move must be written as the king
/// taking its rook, since going there could be a plain move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing(u8);

impl Landing {
    #[inline]
    pub(crate) const fn new(file: u8, is_written_as_capture: bool) -> Self {
        Self(file | (is_written_as_capture as u8) << 4)
    }

    #[inline]
    pub(crate) const fn file(self) -> u8 {
        self.0 & 15
    }

    #[inline]
    pub(crate) const fn is_written_as_capture(self) -> bool {
        self.0 > 15
    }
}

/// The files from `a` to `b`, both included, as the bits of one rank.
const fn span(a: u8, b: u8) -> u8 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    (0xFF << low) & (0xFF >> (7 - high))
}

/// By the files of king and rook: the squares that must be empty, and those that must be safe.
static PATHS: [[(u8, u8); 8]; 8] = {
    let mut paths = [[(0, 0); 8]; 8];
    let mut index = 0;
    while index < 64 {
        let king = index / 8;
        let rook = index % 8;
        let wing = if rook > king { Wing::King } else { Wing::Queen };
        let king_to = wing.end_file();
        let crossed = span(king, king_to) | span(rook, wing.rook_file(king_to));
        paths[king as usize][rook as usize] =
            (crossed & !(1 << king | 1 << rook), span(king, king_to));
        index += 1;
    }
    paths
};

/// A king and a rook on one rank, and where they go.
#[derive(Clone, Copy, Debug)]
pub struct Castle {
    /// Where the king starts.
    pub king: Square,
    /// Where the rook starts.
    pub rook: Square,
    pub(crate) landing: Landing,
}

impl Castle {
    /// As in standard chess and Chess960: the king ends on the g-file or the c-file.
    #[inline]
    pub fn usual(king: Square, rook: Square) -> Self {
        Self { king, rook, landing: Landing::new(Wing::of(rook, king).end_file(), false) }
    }

    /// The side of the king that the rook is on.
    #[inline]
    pub fn wing(self) -> Wing {
        Wing::of(self.rook, self.king)
    }

    /// Where the king ends.
    #[inline]
    pub fn king_to(self) -> Square {
        Square::at(self.landing.file(), self.king.rank())
    }

    /// Where the rook ends: next to the king, on its other side.
    #[inline]
    pub fn rook_to(self) -> Square {
        Square::at(self.wing().rook_file(self.landing.file()), self.king.rank())
    }

    /// In [usual](Self::usual) castling: the squares that must be empty, and the king's squares from
    /// start to end.
    #[inline]
    pub(crate) fn paths(self, rank: u8) -> (Bitboard, Bitboard) {
        let (empty, safe) = PATHS[self.king.index() % 8][self.rook.index() % 8];
        (Bitboard(u64::from(empty) << (8 * rank)), Bitboard(u64::from(safe) << (8 * rank)))
    }

    /// Every square that a king could touch by [usual](Self::usual) castling from `king`.
    pub(crate) fn any_king_path(king: Square) -> Bitboard {
        let [short, long] = Wing::ALL.map(|wing| span(king.file(), wing.end_file()));
        Bitboard(u64::from(short | long) << (8 * king.rank()))
    }
}
