//! The ends of a game that depend on its past.

use super::board::Board;
use crate::rules::{Rules, Worth};
use crate::types::{Outcome, Position, Termination};

/// The checks of one side that count towards the n-move rule, where chasing is judged.
const COUNTED_CHECKS: usize = 10;

impl Position {
    /// The endings that need no claim, for a caller that knows whether there is a legal move and
    /// can count how often the position has stood. It is asked for the whole `board` only if the laws
    /// [judge perpetuals](crate::Laws::judge_perpetuals).
    #[inline]
    pub fn forced_outcome(
        &self,
        rules: &Rules,
        can_move: bool,
        occurrences: impl FnOnce() -> usize,
        board: impl FnOnce() -> Board,
    ) -> Option<Outcome> {
        let stuck = (!can_move).then(|| self.outcome_without_moves(rules));
        let termination = if stuck.is_some_and(|end| end.termination != Termination::Stalemate) {
            return stuck;
        } else if self.is_insufficient_material(rules) {
            Termination::InsufficientMaterial
        } else if !can_move {
            Termination::Stalemate
        } else if self.clock_has_run(rules, 3) {
            Termination::SeventyFiveMoves
        } else if self.count_has_run() {
            Termination::VariantDraw
        } else {
            let laws = &rules.laws;
            let beyond = occurrences().checked_sub(laws.repetitions?.into())?;
            let perpetual = laws.judge_perpetuals().then(|| board().perpetual()).flatten();
            match perpetual.unwrap_or(laws.repetition) {
                Worth::Draw if beyond < 2 => return None,
                Worth::Draw => Termination::FivefoldRepetition,
                worth => return Some(Outcome::won_by(worth.winner(self.turn), self.turn)),
            }
        };
        Some(Outcome { termination, winner: None })
    }
}

impl Board {
    /// How many times the current position has stood on the board, now included.
    #[inline]
    pub fn occurrences(&self) -> usize {
        self.position().occurrences(self.rules(), self.key(), self.earlier_keys())
    }

    /// How the game has ended, if it has. With `claim_draw`, a draw counts that the player to move
    /// may claim, now or by announcing a move.
    pub fn outcome(&self, claim_draw: bool) -> Option<Outcome> {
        let (rules, position) = (self.rules(), self.position());
        let can_move = position.legal_move_count(rules) > 0;
        let forced =
            position.forced_outcome(rules, can_move, || self.occurrences(), || self.clone());
        if forced.is_some() || !claim_draw {
            return forced;
        }
        let plays = position.legal_plays(rules).into_iter();
        let next: Vec<Self> = plays.map(|play| self.after(play)).collect();
        let claims = |claim: fn(&Self) -> bool| claim(self) || next.iter().any(claim);
        let termination = if claims(Self::has_used_its_moves) {
            Termination::FiftyMoves
        } else {
            claims(Self::is_drawn_by_repetition).then_some(Termination::ThreefoldRepetition)?
        };
        Some(Outcome { termination, winner: None })
    }

    /// Whether a draw can be claimed in this very position, with no move announced.
    pub fn may_claim_now(&self) -> bool {
        self.has_used_its_moves() || self.is_drawn_by_repetition()
    }

    /// Whether the n-move rule lets a draw be claimed in this very position.
    fn has_used_its_moves(&self) -> bool {
        let rules = self.rules();
        let mut position = *self.position();
        if position.clock_has_run(rules, 2) && rules.laws.perpetual_chase {
            let earlier = self.earlier().map(|(position, _)| position);
            let recent = [position]
                .into_iter()
                .chain(earlier)
                .take(self.plies().min(position.halfmove_clock as usize));
            let mut checks = [0usize; 2];
            recent.for_each(|at| checks[at.turn as usize] += usize::from(at.is_check(rules)));
            let spare = checks[0].max(checks[1]).saturating_sub(COUNTED_CHECKS);
            position.halfmove_clock = position.halfmove_clock.saturating_sub(2 * spare as u32);
        }
        position.clock_has_run(rules, 2) && position.legal_move_count(rules) > 0
    }

    fn is_drawn_by_repetition(&self) -> bool {
        let laws = &self.rules().laws;
        laws.repetitions.is_some_and(|times| self.occurrences() >= times.into())
            && self.perpetual().unwrap_or(laws.repetition) == Worth::Draw
    }
}
