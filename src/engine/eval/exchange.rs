//! What a move wins, at once and after the captures that follow on its square.

use chess::{Letters, Piece, Play, PlayKind, Position, Square};

use super::evaluator::Evaluator;

/// What it is worth to take a piece that its side cannot do without.
const DECISIVE: i32 = 10_000;

impl Evaluator {
    /// The centipawns that a play takes, or makes by promotion.
    #[inline]
    pub(crate) fn gain(&self, position: &Position, play: Play) -> i32 {
        let us = position.turn();
        let mut gain = position.captured(play).map_or(0, |piece| self.loss(position, piece));
        if let Some(letter) = play.promotion() {
            gain += self.value(letter.of(us)) - self.value_at(position, play.from);
        }
        if self.rules().laws().explosions && position.captured(play).is_some() {
            gain += self.blast(position, play);
        }
        gain
    }

    /// Static exchange evaluation: whether the play gains at least `least`, if both sides go on
    /// taking while it pays.
    pub(crate) fn gains_at_least(&self, position: &Position, play: Play, least: i32) -> bool {
        let rules = self.rules();
        let us = position.turn();
        let mut balance = self.gain(position, play) - least;
        let arrived = match play.kind {
            PlayKind::Promotion(letter) | PlayKind::Drop(letter) => Some(letter.of(us)),
            PlayKind::Plain => position.piece_at(play.from),
            _ => None,
        };
        let is_final = rules.laws().explosions || balance > DECISIVE / 2;
        let Some(mut target) = arrived.filter(|_| balance >= 0 && !is_final) else {
            return balance >= 0;
        };
        let mut occupied = position.occupied() & !play.from.set() & !play.to.set();
        let mut side = !us;
        // `balance` is that of the side that took last, which is content unless it falls below 0.
        loop {
            balance -= self.loss(position, target);
            if balance >= 0 {
                return side != us;
            }
            let takers = position.attackers_among(rules, side, play.to, occupied).into_iter();
            let takers = takers.filter_map(|at| Some((at, position.piece_at(at)?)));
            let Some((from, taker)) = takers.min_by_key(|&(_, piece)| self.loss(position, piece))
            else {
                return side != us;
            };
            occupied &= !from.set();
            target = taker;
            balance = -balance - 1;
            side = !side;
        }
    }

    #[inline]
    fn loss(&self, position: &Position, piece: Piece) -> i32 {
        let laws = self.rules().laws();
        let is_last = laws.extinction.has(piece.letter())
            && laws.extinction != Letters::ANY
            && position.squares_of(piece).len() <= u32::from(laws.extinction_count) + 1;
        if is_last || laws.royal.has(piece.letter()) { DECISIVE } else { self.value(piece) }
    }

    fn value_at(&self, position: &Position, at: Square) -> i32 {
        position.piece_at(at).map_or(0, |piece| self.value(piece))
    }

    /// What an explosion destroys besides the piece that is taken.
    fn blast(&self, position: &Position, play: Play) -> i32 {
        let us = position.turn();
        let pawns = position.pawns(us) | position.pawns(!us);
        let gone = self.rules().around(play.to) & !pawns | play.from.set();
        let pieces = gone.into_iter().filter_map(|at| position.piece_at(at));
        pieces.map(|p| self.loss(position, p) * if p.color() == us { -1 } else { 1 }).sum()
    }
}
