//! What one piece attacks from one square, however the other pieces stand.

use super::dispatch::baseline;
use crate::rules::{MoveType, Movement, Rules};
use crate::types::{Bitboard, Color, Piece, Position, Square};

/// A piece on a square, apart from any position.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    rules: &'a Rules,
    movement: &'a Movement,
    from: Square,
}

impl<'a> Sight<'a> {
    /// The sight that `piece` has from a square.
    #[inline]
    pub fn new(rules: &'a Rules, piece: Piece, from: Square) -> Self {
        Self { rules, movement: rules.movement(piece), from }
    }

    /// The squares that it attacks among `occupied`.
    #[inline]
    pub fn attacks(self, occupied: Bitboard) -> Bitboard {
        self.movement.targets(baseline(self.rules), self.from, occupied).1
    }

    /// Whether it attacks one square among `occupied`.
    #[inline]
    pub fn hits(self, to: Square, occupied: Bitboard) -> bool {
        self.movement.reaches(baseline(self.rules), self.from, to, MoveType::Attack, occupied)
    }

    /// The squares that it attacks or not, depending on the other pieces.
    #[inline]
    pub fn distant(self) -> Bitboard {
        let reach = self.movement.reach(self.from, MoveType::Attack);
        reach.slides | reach.walks
    }

    /// The squares that decide whether it attacks a [distant](Self::distant) one.
    #[inline]
    pub fn way(self, to: Square) -> Bitboard {
        let between = self.rules.tables.between(self.from, to);
        if self.movement.reach(self.from, MoveType::Attack).walks.contains(to) {
            between | self.movement.way(self.from, to)
        } else {
            between
        }
    }
}

impl Position {
    /// The pieces of `by` that would attack a square if only `occupied` were on the board.
    #[inline]
    pub fn attackers_among(
        &self,
        rules: &Rules,
        by: Color,
        square: Square,
        occupied: Bitboard,
    ) -> Bitboard {
        self.seen_by(baseline(rules), !by).attackers(square, occupied) & occupied
    }
}
