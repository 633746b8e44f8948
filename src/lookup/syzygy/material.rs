//! Which pieces a position or a table has.

use chess::{Bitboard, Color, Position};

pub const MOST_PIECES: usize = 7;

/// A piece as the files number it: 1 to 6 for PNBRQK, and 8 more for Black.
pub type Code = u8;
pub const PAWN: Code = 1;
pub const KING: Code = 6;
pub const BLACK: Code = 8;

/// The squares of the pieces with each code.
pub type Placement = [Bitboard; 16];

/// The pieces of a position: with the colours and the ranks swapped, if `mirrored`.
#[inline]
pub fn placement(position: &Position, mirrored: bool) -> Placement {
    let mut placement = [Bitboard::EMPTY; 16];
    for color in Color::ALL {
        let first = if color.is_white() == mirrored { BLACK + PAWN } else { PAWN };
        for (kind, squares) in position.standard_kinds().into_iter().enumerate() {
            let squares = (squares & position.side(color)).narrow().0;
            placement[usize::from(first) + kind] =
                Bitboard(if mirrored { squares.swap_bytes() } else { squares });
        }
    }
    placement
}

/// Four bits for the count of each code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material(u64);

impl Material {
    pub fn of_codes(codes: &[Code]) -> Self {
        Self(codes.iter().map(|code| 1 << (4 * (code & 15))).sum())
    }

    /// The material of a position of at most fifteen pieces.
    #[inline]
    pub fn of(position: &Position) -> Self {
        let mut counts = 0;
        for (kind, squares) in position.standard_kinds().into_iter().enumerate() {
            for square in squares {
                let is_black = position.side(Color::Black).contains(square);
                counts += 1 << (4 * (kind + 1) + 32 * usize::from(is_black));
            }
        }
        Self(counts)
    }

    /// From a name such as `KRPvKR`.
    pub fn named(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v').filter(|_| name.len() <= MOST_PIECES + 1)?;
        let side = |letters: &str, first: Code| -> Option<Vec<Code>> {
            letters.chars().map(|letter| Some(first + "PNBRQK".find(letter)? as Code)).collect()
        };
        let material = Self::of_codes(&[side(white, PAWN)?, side(black, BLACK + PAWN)?].concat());
        let has_kings = material.count(KING) == 1 && material.count(BLACK + KING) == 1;
        (has_kings && material.pieces() > 2).then_some(material)
    }

    pub fn count(self, code: Code) -> usize {
        (self.0 >> (4 * code) & 15) as usize
    }

    pub fn pieces(self) -> usize {
        (0..16).map(|code| self.count(code)).sum()
    }

    pub fn pawns(self) -> [usize; 2] {
        [PAWN, BLACK + PAWN].map(|code| self.count(code))
    }

    pub fn mirrored(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// The same for a balance and its mirror image, which share a table.
    pub fn either_way(self) -> Self {
        self.min(self.mirrored())
    }
}
