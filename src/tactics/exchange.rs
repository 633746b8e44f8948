//! Captures on one square, played out by the rules.

use chess::{Bitboard, Color, Letter, Move, Play, PlayKind, Position, Rules, Square};

use crate::meaning::{Meaningless, require_exchanges};
use crate::scene::Scene;

/// What the mover gains by a legal play, if both sides then capture on its square while that pays.
pub fn see(rules: &Rules, position: &Position, play: Play) -> Result<f64, Meaningless> {
    require_exchanges(rules)?;
    Ok(Scene { rules, position }.exchange(play))
}

/// The pieces of `color`, king aside, that the other side would gain by taking if it were to move.
pub fn hanging(rules: &Rules, position: &Position, color: Color) -> Result<Bitboard, Meaningless> {
    require_exchanges(rules)?;
    let passed;
    let position = if position.turn() == color {
        passed = position.after(rules, Play::PASS);
        &passed
    } else {
        position
    };
    let scene = Scene { rules, position };
    let attacked = position.side(!color).union_of(|from| scene.attacks(from));
    let prey = attacked & position.side(color) & !position.kings(color);
    Ok(prey.into_iter().filter(|&square| scene.can_win(square)).collect())
}

impl Scene<'_> {
    /// What [`see`] gives.
    pub fn exchange(self, play: Play) -> f64 {
        if matches!(play.kind, PlayKind::Castle | PlayKind::Pass) {
            return 0.0;
        }
        let position = &self.position.after(self.rules, play);
        self.gain(play) - Scene { position, ..self }.recapture(play.to)
    }

    /// What a play takes, and what its promotion adds.
    #[inline]
    pub fn gain(self, play: Play) -> f64 {
        let value = |letter| self.rules.kind(letter).value;
        let promotion = play.promotion().map_or(0.0, |letter| value(letter) - value(Letter::PAWN));
        self.taken(play) + promotion
    }

    /// The value of what a play takes.
    #[inline]
    pub fn taken(self, play: Play) -> f64 {
        self.position.captured(play).map_or(0.0, |piece| self.rules.kind(piece.letter()).value)
    }

    /// What the side to move gains on a square, beginning with its cheapest piece, or by declining.
    pub fn recapture(self, square: Square) -> f64 {
        let mut captors = self.attackers(self.position.turn(), square);
        while let Some(from) = self.cheapest(captors) {
            if let Some(play) = self.capture(from, square) {
                return self.exchange(play).max(0.0);
            }
            captors ^= from.bit();
        }
        0.0
    }

    /// Whether the side to move gains by some capture on a square.
    pub fn can_win(self, square: Square) -> bool {
        let captors = self.attackers(self.position.turn(), square).into_iter();
        captors.filter_map(|from| self.capture(from, square)).any(|play| self.exchange(play) > 0.0)
    }

    /// Of equal pieces, the one furthest back, so that the colours are treated alike.
    fn cheapest(self, pieces: Bitboard) -> Option<Square> {
        let place = |square: Square| (self.position.turn().rank(square.rank()), square.file());
        pieces.into_iter().min_by(|&a, &b| {
            self.worth(a).total_cmp(&self.worth(b)).then_with(|| place(a).cmp(&place(b)))
        })
    }

    /// The capture, if it is legal. A pawn that promotes becomes the best piece that it can.
    fn capture(self, from: Square, to: Square) -> Option<Play> {
        let playable = |letter| self.position.playable(self.rules, Move::new(from, to, letter));
        playable(None).or_else(|| {
            let plays = self.rules.promotions().iter().filter_map(|&letter| playable(Some(letter)));
            plays.max_by(|&a, &b| self.gain(a).total_cmp(&self.gain(b)))
        })
    }
}
