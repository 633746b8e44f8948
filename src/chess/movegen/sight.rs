//! What pieces attack, for callers that look for tactics.

use super::dispatch::{baseline, with_kernel};
use crate::position::{Kernel, Perspective, pawn_attacks};
use crate::rules::{MoveType, Movement, Rules};
use crate::types::{Bitboard, Color, Piece, Position, Power, Square};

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

    /// The pieces of `by` that attack any square of an area.
    pub fn attackers_of_area(&self, rules: &Rules, by: Color, area: Bitboard) -> Bitboard {
        with_kernel!(rules, |kernel| {
            let view = self.seen_by(kernel, by);
            let mut found = pawn_attacks(area, !by) & view.usual(Power::Pawn) & view.ours();
            view.each_attack(|from, attacks| found |= from.bit().when((attacks & area).any()));
            found
        })
    }

    /// The squares that the pieces of `by` attack.
    pub fn attacked_by(&self, rules: &Rules, by: Color) -> Bitboard {
        with_kernel!(rules, |kernel| {
            let view = self.seen_by(kernel, by);
            let mut found = pawn_attacks(view.usual(Power::Pawn) & view.ours(), by);
            view.each_attack(|_, attacks| found |= attacks);
            found & kernel.squares()
        })
    }
}

impl<K: Kernel> Perspective<'_, K> {
    /// Visits the attacks of our pieces, but for the usual pawns. A piece can come in several calls.
    #[inline(always)]
    fn each_attack(&self, mut visit: impl FnMut(Square, Bitboard)) {
        let Self { kernel, boards, .. } = *self;
        let occupied = boards.occupied();
        for from in self.usual(Power::Royal) & self.ours() {
            visit(from, kernel.tables().king[from.index()]);
        }
        for from in boards.with(Power::Jumps) & self.ours() {
            visit(from, kernel.tables().knight[from.index()]);
        }
        for from in boards.with(Power::Diagonal) & self.ours() {
            visit(from, kernel.diagonal(from, occupied));
        }
        for from in boards.with(Power::Orthogonal) & self.ours() {
            visit(from, kernel.orthogonal(from, occupied));
        }
        for from in self.exotic() & self.ours() {
            visit(from, self.movement(from).targets(kernel, from, occupied).1);
        }
    }
}
