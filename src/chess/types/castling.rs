//! The geometry of castling, for standard chess and Chess960 alike.

use super::bitboard::Bitboard;
use super::square::Square;

/// The side of the king on which it castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wing {
    /// Towards the h-file.
    King,
    /// Towards the a-file.
    Queen,
}

impl Wing {
    /// Both, in the order of a FEN.
    pub const ALL: [Self; 2] = [Self::King, Self::Queen];

    /// The squares of the king's rank on this side of it.
    #[inline]
    pub(crate) fn beside(self, king: Square) -> Bitboard {
        let below = Bitboard(king.bit().0 - 1);
        Bitboard::rank(king.rank()) & if self == Self::King { !(below | king.bit()) } else { below }
    }

    /// "kingside" or "queenside".
    pub const fn name(self) -> &'static str {
        match self {
            Self::King => "kingside",
            Self::Queen => "queenside",
        }
    }

    /// The files on which the king and the rook end.
    const fn end_files(self) -> (u8, u8) {
        match self {
            Self::King => (6, 5),
            Self::Queen => (2, 3),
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
        let (king_to, rook_to) = if rook > king { Wing::King } else { Wing::Queen }.end_files();
        let empty = (span(king, king_to) | span(rook, rook_to)) & !(1 << king | 1 << rook);
        paths[king as usize][rook as usize] = (empty, span(king, king_to));
        index += 1;
    }
    paths
};

/// A king and a rook on one rank.
#[derive(Clone, Copy, Debug)]
pub struct Castle {
    /// Where the king starts.
    pub king: Square,
    /// Where the rook starts.
    pub rook: Square,
}

impl Castle {
    /// The side of the king that the rook is on.
    #[inline]
    pub fn wing(self) -> Wing {
        if self.rook > self.king { Wing::King } else { Wing::Queen }
    }

    /// Where the king ends: on the g-file or the c-file.
    #[inline]
    pub fn king_to(self) -> Square {
        Square::at(self.wing().end_files().0, self.king.rank())
    }

    /// Where the rook ends: on the f-file or the d-file.
    #[inline]
    pub fn rook_to(self) -> Square {
        Square::at(self.wing().end_files().1, self.king.rank())
    }

    /// The squares that must be empty, and the king's squares from start to end.
    #[inline]
    pub(crate) fn paths(self, rank: u8) -> (Bitboard, Bitboard) {
        let (empty, safe) = PATHS[self.king.file() as usize][self.rook.file() as usize];
        (Bitboard(u64::from(empty) << (8 * rank)), Bitboard(u64::from(safe) << (8 * rank)))
    }

    /// Every square that a king could touch by castling from `king`.
    pub(crate) fn any_king_path(king: Square) -> Bitboard {
        let [short, long] = Wing::ALL.map(|wing| span(king.file(), wing.end_files().0));
        Bitboard(u64::from(short | long) << (8 * king.rank()))
    }
}
