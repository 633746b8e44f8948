//! What pieces attack, for callers that look for tactics or weigh a position.

use super::dispatch::{with_baseline, with_kernel};
use crate::position::{Kernel, Perspective, Set, pawn_attacks};
use crate::rules::{MoveType, Rules, Sliders};
use crate::types::{Color, Piece, Position, Power, Square, SquareSet};

/// A piece on a square of the board, apart from any position.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    rules: &'a Rules,
    piece: Piece,
    from: Square,
}

impl<'a> Sight<'a> {
    /// The sight that `piece` has from a square.
    #[inline]
    pub fn new(rules: &'a Rules, piece: Piece, from: Square) -> Self {
        Self { rules, piece, from }
    }

    /// Where it gets to among `occupied`, first blockers included: by moving, and by attacking.
    #[inline]
    pub fn targets(self, occupied: SquareSet) -> (SquareSet, SquareSet) {
        with_baseline!(self.rules, |kernel| {
            let (moves, attacks) =
                kernel.movement(self.piece).targets(kernel, self.from, occupied.cast());
            (moves.wide(), attacks.wide())
        })
    }

    /// The squares that it attacks among `occupied`.
    #[inline]
    pub fn attacks(self, occupied: SquareSet) -> SquareSet {
        self.targets(occupied).1
    }

    /// Whether it attacks one square of the board among `occupied`.
    #[inline]
    pub fn hits(self, to: Square, occupied: SquareSet) -> bool {
        with_baseline!(self.rules, |kernel| {
            let movement = kernel.movement(self.piece);
            movement.reaches(kernel, self.from, to, MoveType::Attack, occupied.cast())
        })
    }

    /// The squares that it gets to if the other pieces stand as it needs them.
    #[inline]
    pub fn range(self, move_type: MoveType) -> SquareSet {
        with_baseline!(self.rules, |kernel| {
            kernel.movement(self.piece).reach(self.from, move_type).all().wide()
        })
    }

    /// The squares that it attacks or not, depending on the other pieces.
    #[inline]
    pub fn distant(self) -> SquareSet {
        with_baseline!(self.rules, |kernel| {
            let reach = kernel.movement(self.piece).reach(self.from, MoveType::Attack);
            (reach.slides | reach.walks).wide()
        })
    }

    /// The squares that decide whether it attacks a [distant](Self::distant) one.
    #[inline]
    pub fn way(self, to: Square) -> SquareSet {
        with_baseline!(self.rules, |kernel| {
            let movement = kernel.movement(self.piece);
            let mut way = kernel.tables().between(self.from, to);
            if movement.reach(self.from, MoveType::Attack).walks.contains(to) {
                way |= movement.way(kernel, self.from, to);
            }
            way.wide()
        })
    }
}

impl Rules {
    /// The squares strictly between two of the board that are on one rank, file or diagonal.
    #[inline]
    pub fn between(&self, from: Square, to: Square) -> SquareSet {
        with_baseline!(self, |kernel| kernel.tables().between(from, to).wide())
    }

    /// The squares of the board that are next to one of it.
    #[inline]
    pub fn around(&self, square: Square) -> SquareSet {
        with_baseline!(self, |kernel| (kernel.tables().king[square] & kernel.squares()).wide())
    }
}

impl Position {
    /// The pieces of `by` that would attack a square of the board if only `occupied` were on it.
    #[inline]
    pub fn attackers_among(
        &self,
        rules: &Rules,
        by: Color,
        square: Square,
        occupied: SquareSet,
    ) -> SquareSet {
        with_baseline!(rules, |kernel| {
            let occupied = occupied.cast();
            (self.seen_by(kernel, !by).attackers(square, occupied) & occupied).wide()
        })
    }

    /// The pieces of `by` that attack any square of an area.
    pub fn attackers_of_area(&self, rules: &Rules, by: Color, area: SquareSet) -> SquareSet {
        with_kernel!(rules, |kernel| {
            let view = self.seen_by(kernel, by);
            let area = area.cast();
            let mut found = pawn_attacks(area, !by) & view.usual(Power::Pawn) & view.ours();
            view.each_attack(|from, attacks| found |= from.bit().when((attacks & area).any()));
            found.wide()
        })
    }

    /// The squares that the pieces of `by` attack.
    pub fn attacked_by(&self, rules: &Rules, by: Color) -> SquareSet {
        with_kernel!(rules, |kernel| {
            let view = self.seen_by(kernel, by);
            let mut found = pawn_attacks(view.usual(Power::Pawn) & view.ours(), by);
            view.each_attack(|_, attacks| found |= attacks);
            (found & kernel.squares()).wide()
        })
    }
}

impl<K: Kernel> Perspective<'_, K> {
    /// Visits the attacks of our pieces, but for the usual pawns. A piece can come in several calls.
    #[cfg_attr(not(quick_build), inline(always))]
    fn each_attack(&self, mut visit: impl FnMut(Square, Set<K>)) {
        let kernel = self.kernel;
        let occupied = self.occupied();
        for from in self.usual(Power::Royal) & self.ours() {
            visit(from, kernel.tables().king[from]);
        }
        for from in self.with(Power::Jumps) & self.ours() {
            visit(from, kernel.tables().knight[from]);
        }
        for from in self.with(Power::Diagonal) & self.ours() {
            visit(from, kernel.diagonal(from, occupied));
        }
        for from in self.with(Power::Orthogonal) & self.ours() {
            visit(from, kernel.orthogonal(from, occupied));
        }
        for from in self.exotic() & self.ours() {
            visit(from, self.movement(from).targets(kernel, from, occupied).1);
        }
    }
}
