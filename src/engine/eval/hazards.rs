//! Where the pieces of the side to move would be in danger, by which its quiet moves are ordered.

use chess::{Lookup, Play, PlayKind, Position, Square, SquareSet, Survey, Word};

use super::evaluator::Evaluator;

/// What the other side attacks with a piece below each tier, and last with any piece.
pub struct Hazards([SquareSet; 5]);

struct Attacks<'a>(&'a Evaluator, &'a Position);

impl Survey for Attacks<'_> {
    type Output = Hazards;

    #[inline(always)]
    fn run<W: Word>(self, lookup: impl Lookup<W>) -> Hazards {
        let Self(evaluator, position) = self;
        let mut below = [SquareSet::EMPTY.cast::<W>(); 5];
        for at in position.side(!position.turn()).cast::<W>() {
            let Some(piece) = position.piece_at(at) else { continue };
            let profile = evaluator.profile(piece);
            let tier = if profile.role.is_royal() { 3 } else { profile.tier % 4 };
            below[tier + 1] |= lookup.targets(piece, at, position.occupied().cast()).1;
        }
        for tier in 1..5 {
            below[tier] |= below[tier - 1];
        }
        Hazards(below.map(|squares| squares.wide()))
    }
}

impl Hazards {
    /// Whether the other side attacks a square.
    #[inline]
    pub fn covers(&self, at: Square) -> bool {
        self.0[4].contains(at)
    }
}

impl Evaluator {
    #[inline]
    pub(crate) fn hazards(&self, position: &Position) -> Hazards {
        self.rules().survey(Attacks(self, position))
    }

    /// The centipawns that a quiet play seems to gain, by a better or a safer place.
    #[inline]
    pub(crate) fn quiet_gain(&self, position: &Position, play: Play, hazards: &Hazards) -> i32 {
        let mover = position.piece_at(play.from).filter(|_| play.kind == PlayKind::Plain);
        let Some(profile) = mover.map(|piece| self.profile(piece)) else { return 0 };
        let worth = |at: Square| {
            let is_lost = hazards.0[profile.tier % 4].contains(at);
            let risk = 8 * i32::from(is_lost) + i32::from(hazards.covers(at));
            profile.piece_square[at.index()].scores()[0] - profile.value * risk / 8
        };
        worth(play.to) - worth(play.from)
    }
}
