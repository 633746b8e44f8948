//! A position with its rules, and the small questions that all tactics ask of it.

use chess::{Color, Letter, Piece, Position, Rules, Sight, Square, SquareSet};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub position: &'a Position,
}

impl<'a> Scene<'a> {
    /// The piece on a square that is known to be occupied.
    #[inline]
    pub fn piece(self, square: Square) -> Piece {
        self.position.piece_at(square).unwrap_or(Letter::PAWN.of(Color::White))
    }

    #[inline]
    pub fn is_king(self, square: Square) -> bool {
        (self.position.kings(Color::White) | self.position.kings(Color::Black)).contains(square)
    }

    #[inline]
    pub fn value(self, letter: Letter) -> f64 {
        self.rules.worth(letter)
    }

    /// The value of a piece, with a king above all others.
    #[inline]
    pub fn worth(self, square: Square) -> f64 {
        let value = self.value(self.piece(square).letter());
        if self.is_king(square) { f64::INFINITY } else { value }
    }

    /// The pieces of one side but its pawns and its king.
    #[inline]
    pub fn officers(self, color: Color) -> SquareSet {
        self.position.side(color) & !(self.position.pawns(color) | self.position.kings(color))
    }

    #[inline]
    pub fn sight(self, from: Square) -> Sight<'a> {
        Sight::new(self.rules, self.piece(from), from)
    }

    #[inline]
    pub fn attacks(self, from: Square) -> SquareSet {
        self.sight(from).attacks(self.position.occupied())
    }

    #[inline]
    pub fn attackers(self, by: Color, square: Square) -> SquareSet {
        self.attackers_without(by, square, SquareSet::EMPTY)
    }

    /// The attackers of a square once some pieces are `gone`.
    pub fn attackers_without(self, by: Color, square: Square, gone: SquareSet) -> SquareSet {
        self.position.attackers_among(self.rules, by, square, self.position.occupied() & !gone)
    }

    /// The pieces that give check.
    #[inline]
    pub fn checkers(self) -> SquareSet {
        self.position.checkers_of(self.rules, self.position.turn())
    }

    /// Whether an attack on `target` is a threat, once some pieces are `gone`: it is a king, worth
    /// more than the attacker, or undefended.
    #[inline]
    pub fn is_threat(self, attacker: Square, target: Square, gone: SquareSet) -> bool {
        let owner = self.piece(target).color();
        self.worth(target) > self.worth(attacker)
            || self.attackers_without(owner, target, gone | attacker.bit()).is_empty()
    }
}
