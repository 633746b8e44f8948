//! Who castles in a game, from where and to where.

use super::laws::Laws;
use super::setting::Files;
use super::strategy::{MoveType, Strategy};
use crate::types::{Castle, Color, KING_FILE, Landing, Position, Size, Square, SquareSet, Wing};

/// One side's castling, unless it follows Chess960, which keeps only the landings.
#[derive(Clone, Copy, Debug)]
pub struct Homes {
    pub king: Square,
    /// By wing.
    rooks: [Square; 2],
    landings: [Landing; 2],
}

impl Homes {
    /// As in standard chess.
    pub fn usual(color: Color, size: Size) -> Self {
        let at = |file| Square::at(file, size.rank(color, 0));
        Self {
            king: at(KING_FILE),
            rooks: Wing::ALL.map(|wing| at(wing.corner_file())),
            landings: Wing::ALL.map(|wing| Landing::new(wing.end_file(), false)),
        }
    }

    /// The squares that the king and its outermost rooks have in `start`, or else the middle and the
    /// corners of their rank.
    pub fn of(start: &Position, color: Color, laws: &Laws, size: Size, steps: &Strategy) -> Self {
        let rank = size.rank(color, laws.castling_rank - 1);
        let at = |file| Square::at(file, rank);
        let middle = at(size.files() / 2);
        let kings = start.squares_of(laws.castling_king.of(color)) & SquareSet::rank(rank);
        let king = kings.first().filter(|_| !kings.contains(middle)).unwrap_or(middle);
        let rooks = start.castling_rooks(laws, color);
        let files = laws.castling_files.unwrap_or(Files { queen: 2, king: size.files() - 2 });
        let landing = |file| {
            let is_plain = steps.movable(color, king, at(file), MoveType::Move, size);
            Landing::new(file, is_plain || at(file) == king)
        };
        Self {
            king,
            rooks: [
                (rooks & Wing::King.beside(king)).last().unwrap_or(at(size.files() - 1)),
                (rooks & Wing::Queen.beside(king)).first().unwrap_or(at(0)),
            ],
            landings: [files.king, files.queen].map(landing),
        }
    }

    /// Castling on one wing, from the home squares.
    #[inline]
    pub fn castle(&self, wing: Wing) -> Castle {
        let (rook, landing) = (self.rooks[wing as usize], self.landings[wing as usize]);
        Castle { king: self.king, rook, landing }
    }

    /// Castling of a king and a rook that stand anywhere on their rank.
    #[inline]
    pub fn castle_from(&self, king: Square, rook: Square) -> Castle {
        Castle { king, rook, landing: self.landings[Wing::of(rook, king) as usize] }
    }
}

impl Position {
    /// The pieces of `color` that are of a kind that the king castles with.
    pub(crate) fn castling_rooks(&self, laws: &Laws, color: Color) -> SquareSet {
        let kinds = laws.castling_rooks.iter();
        kinds.fold(SquareSet::EMPTY, |all, letter| all | self.squares_of(letter.of(color)))
    }
}
