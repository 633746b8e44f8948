//! Whether a position can be played, or reached.

use super::error::{SetupError, Validation};
use crate::movegen::with_kernel;
use crate::position::{Kernel, Perspective};
use crate::rules::{PieceKind, Rules, pawn};
use crate::types::{Bitboard, Color, Letter, Position, Power};
use crate::variant;

impl Position {
    /// Checks the position as [`Setup::build`](crate::Setup::build) would, and gives its first fault.
    pub fn validate(&self, rules: &Rules, validation: Validation) -> Result<(), SetupError> {
        if validation == Validation::None {
            return Ok(());
        }
        with_kernel!(rules, |kernel| self.validate_with(kernel, validation))
    }

    #[inline(always)]
    fn validate_with<K: Kernel>(
        &self,
        kernel: K,
        validation: Validation,
    ) -> Result<(), SetupError> {
        let rules = kernel.rules();
        let counted = validation == Validation::Reachable && rules.is_standard();
        for color in Color::ALL {
            let side = self.side(color);
            let kings = self.boards.kings(color);
            let absent =
                validation == Validation::Study && side.is_empty() && self.occupied().any();
            if kings.several() {
                return Err(SetupError::SeveralKings(color, kings.len()));
            } else if kings.is_empty() && !absent && variant::needs_king(rules, self, color) {
                return Err(SetupError::NoKing(color));
            }
            let pawns = side & self.boards.with(Power::Pawn);
            if let Some(square) = self.misplaced(kernel, color, pawns).first() {
                return Err(SetupError::PawnOnBackRank(square));
            } else if counted && pawns.len() > 8 {
                return Err(SetupError::TooManyPawns(color, pawns.len()));
            } else if counted && side.len() > 16 {
                return Err(SetupError::TooManyPieces(color, side.len()));
            }
        }
        let view = self.seen_by(kernel, self.turn);
        let on_them = checkers(&view.reversed());
        let on_us = checkers(&view);
        if let Some(checker) = on_them.first() {
            return Err(SetupError::OpponentInCheck(!self.turn, checker));
        } else if counted && (on_us.several() || self.passed.is_some() && on_us.any()) {
            self.validate_checks(rules, on_us)?;
        }
        variant::setup_fault(&view, self).map_or(Ok(()), |fault| Err(SetupError::Variant(fault)))
    }

    /// Those of one side's `pawns` that are on the last rank, or on a first rank that has none.
    #[inline(always)]
    fn misplaced<K: Kernel>(&self, kernel: K, color: Color, pawns: Bitboard) -> Bitboard {
        let rank = |side| pawns & Bitboard::rank(kernel.home(side));
        let is_misplaced = rank(color).any() && !self.may_start_at_home(kernel.rules(), color);
        rank(!color) | rank(color).when(is_misplaced)
    }

    #[cold]
    fn may_start_at_home(&self, rules: &Rules, color: Color) -> bool {
        rules.laws.first_rank_step && self.king(color).is_none()
            || rules.kind(Letter::PAWN).strategy != PieceKind::standard()[0].strategy
    }

    /// A double step gave or uncovered any check that follows it. Otherwise a double check is two
    /// pieces on different lines, of which one slides. More is not asked, since endgame tables and
    /// their test suites hold double checks that no move gives.
    #[cold]
    fn validate_checks(&self, rules: &Rules, checkers: Bitboard) -> Result<(), SetupError> {
        let Some(king) = self.king(self.turn) else { return Ok(()) };
        if let Some(passed) = self.passed {
            let origin = passed.bit().shift(pawn::STEP.seen_by(self.turn));
            let is_uncovered = |checker| (rules.tables.between(king, checker) & origin).any();
            if !(checkers & !self.ep_pawn.bit()).into_iter().all(is_uncovered) {
                return Err(SetupError::CheckBeforeDoubleStep(passed));
            }
            return Ok(());
        }
        let sliders = self.boards.with(Power::Diagonal) | self.boards.with(Power::Orthogonal);
        let ends = checkers.first().zip(checkers.last());
        let flanked = ends.is_some_and(|(a, b)| rules.tables.between(a, b).contains(king));
        if checkers.len() > 2 || flanked || (checkers & sliders).is_empty() {
            return Err(SetupError::ImpossibleCheck(self.turn, checkers.len()));
        }
        Ok(())
    }
}

/// The checks, found along every line. Positions that are read are unrelated, so a loop over
/// the sliders that are aimed at the king could not be predicted.
#[inline(always)]
fn checkers<K: Kernel>(view: &Perspective<K>) -> Bitboard {
    let Some(king) = view.boards.kings(view.us).first() else { return Bitboard::EMPTY };
    variant::threats(view, king, view.boards.occupied())
}
