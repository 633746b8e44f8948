//! The ends of a game that a position shows by itself.

use super::dispatch::with_baseline;
use crate::rules::{Rules, Worth};
use crate::types::{Color, Outcome, Position, Termination};
use crate::variant;

impl Position {
    /// The end by a rule of the variant, after which no move is legal.
    pub fn variant_ending(&self, rules: &Rules) -> Option<Outcome> {
        with_baseline!(rules, |kernel| variant::ending(kernel, self))
    }

    /// Whether the side to move is in check and has no legal move.
    pub fn is_checkmate(&self, rules: &Rules) -> bool {
        self.is_check(rules) && self.legal_move_count(rules) == 0
    }

    /// Whether the side to move has no legal move, though neither in check nor at a variant's end.
    pub fn is_stalemate(&self, rules: &Rules) -> bool {
        !self.is_check(rules)
            && self.legal_move_count(rules) == 0
            && self.variant_ending(rules).is_none()
    }

    /// True only where it is certain from the pieces left that no sequence of moves wins for `color`.
    pub fn has_insufficient_material(&self, rules: &Rules, color: Color) -> bool {
        variant::cannot_win(rules, self, color)
    }

    /// Whether neither side has the material to win.
    #[inline]
    pub fn is_insufficient_material(&self, rules: &Rules) -> bool {
        Color::ALL.into_iter().all(|color| self.has_insufficient_material(rules, color))
    }

    /// The outcome of a position in which there is no legal move.
    #[cold]
    pub fn outcome_without_moves(&self, rules: &Rules) -> Outcome {
        self.variant_ending(rules).unwrap_or_else(|| {
            let laws = &rules.laws;
            let (termination, usual, worth) = match self.is_check(rules) {
                true => (Termination::Checkmate, Worth::Loss, laws.checkmate),
                false => (Termination::Stalemate, Worth::Draw, laws.stalemate),
            };
            let winner = worth.winner(self.turn);
            if worth == usual {
                Outcome { termination, winner }
            } else {
                Outcome::won_by(winner, self.turn)
            }
        })
    }

    /// Whether the halfmove clock has run for `plies` for each move of the n-move rule: 2 for a claim,
    /// and 3 for a forced draw.
    #[inline]
    pub fn clock_has_run(&self, rules: &Rules, plies: u32) -> bool {
        let has_run = |moves: u16| self.halfmove_clock >= plies * u32::from(moves);
        rules.laws.move_rule.is_some_and(has_run) && self.count_limit == 0
    }

    /// Whether makruk's count has run out.
    #[inline]
    pub fn count_has_run(&self) -> bool {
        self.count_limit > 0 && self.halfmove_clock > self.count_limit.into()
    }
}
