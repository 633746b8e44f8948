//! The ends of a game that depend on its past.

use super::board::Board;
use crate::types::{Outcome, Position, Termination};

impl Board {
    /// How many times the current position has stood on the board, now included.
    #[inline]
    pub fn occurrences(&self) -> usize {
        self.position().occurrences(self.rules(), self.key(), self.earlier_keys())
    }

    /// How the game has ended, if it has. With `claim_draw`, a draw counts that the player to move
    /// may claim, now or by announcing a move.
    pub fn outcome(&self, claim_draw: bool) -> Option<Outcome> {
        let can_move = self.position().legal_move_count(self.rules()) > 0;
        let forced = self.position().forced_outcome(self.rules(), can_move, || self.occurrences());
        if forced.is_some() || !claim_draw {
            return forced;
        }
        self.claimable().map(|termination| Outcome { termination, winner: None })
    }

    fn claimable(&self) -> Option<Termination> {
        let position = self.position();
        let rules = self.rules();
        let key = self.key();
        let plays = position.legal_plays(rules).into_iter();
        let next: Vec<Position> = plays.map(|play| position.after(rules, play)).collect();
        let fifty = |position: &Position| {
            position.clock_has_run(rules, 100) && position.legal_move_count(rules) > 0
        };
        let third = |next: &Position| {
            let earlier = [key].into_iter().chain(self.earlier_keys());
            next.occurrences(rules, next.key_from(position, key), earlier) >= 3
        };
        if fifty(position) || next.iter().any(fifty) {
            Some(Termination::FiftyMoves)
        } else {
            (self.occurrences() >= 3 || next.iter().any(third))
                .then_some(Termination::ThreefoldRepetition)
        }
    }
}
