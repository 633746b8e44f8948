//! The ends of a game that a position shows by itself.

use super::dispatch::baseline;
use crate::rules::Rules;
use crate::types::{Color, Outcome, Position, Termination};
use crate::variant;

impl Position {
    /// The end by a rule of the variant, after which no move is legal.
    pub fn variant_ending(&self, rules: &Rules) -> Option<Outcome> {
        variant::ending(baseline(rules), self)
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
    pub(crate) fn outcome_without_moves(&self, rules: &Rules) -> Outcome {
        self.variant_ending(rules).unwrap_or_else(|| {
            if self.is_check(rules) {
                Outcome { termination: Termination::Checkmate, winner: Some(!self.turn) }
            } else {
                variant::stalemate(rules, self.turn)
            }
        })
    }

    /// Whether the halfmove clock has run for `plies`, in a game where that draws.
    #[inline]
    pub(crate) fn clock_has_run(&self, rules: &Rules, plies: u32) -> bool {
        self.halfmove_clock >= plies && !rules.has_pockets()
    }

    /// The endings that need no claim, for a caller that knows whether there is a legal move and
    /// can count how often the position has stood.
    #[inline]
    pub fn forced_outcome(
        &self,
        rules: &Rules,
        can_move: bool,
        occurrences: impl FnOnce() -> usize,
    ) -> Option<Outcome> {
        let stuck = (!can_move).then(|| self.outcome_without_moves(rules));
        let termination = if stuck.is_some_and(|end| end.termination != Termination::Stalemate) {
            return stuck;
        } else if self.is_insufficient_material(rules) {
            Termination::InsufficientMaterial
        } else if !can_move {
            Termination::Stalemate
        } else if self.clock_has_run(rules, 150) {
            Termination::SeventyFiveMoves
        } else if occurrences() >= 5 {
            Termination::FivefoldRepetition
        } else {
            return None;
        };
        Some(Outcome { termination, winner: None })
    }
}
