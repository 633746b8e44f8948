//! Captures on one square, and the pieces that can be won by them.

use chess::{Color, Letter, Move, Play, PlayKind, Position, Rules, Square, SquareSet};

use crate::meaning::{Meaningless, require_exchanges};
use crate::scene::Scene;

/// What the mover gains by a legal play, if both sides then capture on its square while that pays.
/// As is usual, a pinned piece joins in, but a king takes nothing that is defended.
pub fn see(rules: &Rules, position: &Position, play: Play) -> Result<f64, Meaningless> {
    require_exchanges(rules)?;
    Ok(Scene { rules, position }.exchange(play))
}

/// The pieces of `color`, king aside, that the other side would gain by taking if it were to move.
pub fn hanging(rules: &Rules, position: &Position, color: Color) -> Result<SquareSet, Meaningless> {
    require_exchanges(rules)?;
    let scene = Scene { rules, position };
    let attacked =
        position.attacked_by(rules, !color) & position.side(color) & !position.kings(color);
    let won: SquareSet = attacked.into_iter().filter(|&square| scene.hangs(square)).collect();
    Ok(if position.turn() == color { won } else { won | scene.won_en_passant() })
}

impl Scene<'_> {
    /// What [`see`] gives.
    pub fn exchange(self, play: Play) -> f64 {
        let prize = match play.kind {
            PlayKind::Castle(_) | PlayKind::Pass => return 0.0,
            PlayKind::Promotion(letter) | PlayKind::Drop(letter) => self.value(letter),
            PlayKind::Plain | PlayKind::EnPassant => self.worth(play.from),
        };
        let occupied = match play.kind {
            PlayKind::EnPassant => self.position.after(self.rules, play).occupied(),
            _ => self.position.occupied() & !play.from.bit(),
        };
        self.gain(play) - self.recapture(!self.position.turn(), play.to, prize, occupied)
    }

    /// What a play takes, and what its promotion adds.
    #[inline]
    pub fn gain(self, play: Play) -> f64 {
        self.taken(play) + self.added(play.from, play.promotion())
    }

    /// What a promotion adds to a pawn.
    #[inline]
    fn added(self, from: Square, promotion: Option<Letter>) -> f64 {
        promotion.map_or(0.0, |letter| self.value(letter) - self.worth(from))
    }

    /// The value of what a play takes.
    #[inline]
    pub fn taken(self, play: Play) -> f64 {
        self.position.captured(play).map_or(0.0, |piece| self.value(piece.letter()))
    }

    /// Whether the other side would gain by a legal capture of the piece on `square`.
    pub fn hangs(self, square: Square) -> bool {
        let by = !self.piece(square).color();
        let occupied = self.position.occupied();
        let prize = self.value(self.piece(square).letter());
        self.attackers(by, square).into_iter().any(|from| {
            self.capture(from, square, prize, occupied) > 0.0 && self.may_capture(from, square)
        })
    }

    /// What `by` gains by taking a `prize` with its cheapest piece among `occupied`, or by declining.
    fn recapture(self, by: Color, square: Square, prize: f64, occupied: SquareSet) -> f64 {
        let captors = self.position.attackers_among(self.rules, by, square, occupied);
        // Of equal pieces, the one furthest back goes first, so that the colours are treated alike.
        let order = |from: Square| {
            (self.stake(from, square), self.worth(from), self.rules.size().rank(by, from.rank()))
        };
        let cheapest = captors.into_iter().reduce(|a, b| if order(b) < order(a) { b } else { a });
        match cheapest {
            None => 0.0,
            Some(_) if prize.is_infinite() => prize,
            Some(from) => self.capture(from, square, prize, occupied).max(0.0),
        }
    }

    /// What the piece on `from` gains by taking a `prize`, when the recaptures are done.
    #[inline]
    fn capture(self, from: Square, to: Square, prize: f64, occupied: SquareSet) -> f64 {
        let by = self.piece(from).color();
        let gain = prize + self.added(from, self.promotion(from, to));
        gain - self.recapture(!by, to, self.stake(from, to), occupied ^ from.bit())
    }

    /// What the piece on `from` is worth once it stands on `to`.
    #[inline]
    fn stake(self, from: Square, to: Square) -> f64 {
        self.promotion(from, to).map_or(self.worth(from), |letter| self.value(letter))
    }

    /// The best that the piece on `from` can become on `to`, if it promotes there.
    #[inline]
    fn promotion(self, from: Square, to: Square) -> Option<Letter> {
        let by = self.piece(from).color();
        if !self.rules.promotion_zone(by).contains(to) || !self.position.pawns(by).contains(from) {
            return None;
        }
        let has_room = |letter: &Letter| {
            let limit = self.rules.laws().promotion_limits.of(*letter);
            limit.is_none_or(|limit| self.position.squares_of(letter.of(by)).len() < limit.into())
        };
        let letters = self.rules.promotions_of(by).iter().copied().filter(has_room);
        letters.max_by(|&a, &b| self.value(a).total_cmp(&self.value(b)))
    }

    /// Whether a capture would be legal on the captor's turn.
    fn may_capture(self, from: Square, to: Square) -> bool {
        let Self { rules, position } = self;
        let capture = Move::new(from, to, self.promotion(from, to));
        if position.side(position.turn()).contains(from) {
            position.playable(rules, capture).is_some()
        } else {
            position.after(rules, Play::PASS).playable(rules, capture).is_some()
        }
    }

    /// The pawn that the side to move gains by taking en passant, if any.
    fn won_en_passant(self) -> SquareSet {
        let Self { rules, position } = self;
        if position.en_passant().is_none() {
            return SquareSet::EMPTY;
        }
        let mut plays = position.legal_plays(rules).into_iter();
        let them = !position.turn();
        match plays.find(|&play| play.kind == PlayKind::EnPassant && self.exchange(play) > 0.0) {
            Some(play) => position.side(them) & !position.after(rules, play).side(them),
            None => SquareSet::EMPTY,
        }
    }
}
