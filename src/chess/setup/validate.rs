//! Whether a position can be played, or reached.

use super::error::{SetupError, Validation};
use crate::movegen::with_kernel;
use crate::position::{Kernel, Perspective, Set};
use crate::rules::{PieceKind, Rules, pawn};
use crate::types::{Bitboard, Color, Position, Power, Square, SquareSet};
use crate::variant;

impl Position {
    /// Checks the position as [`Setup::build`](crate::Setup::build) would, and gives its first fault.
    pub fn validate(&self, rules: &Rules, validation: Validation) -> Result<(), SetupError> {
        if validation == Validation::None {
            return Ok(());
        }
        with_kernel!(rules, |kernel| self.validate_with(kernel, validation))
    }

    #[cfg_attr(not(quick_build), inline(always))]
    fn validate_with<K: Kernel>(
        &self,
        kernel: K,
        validation: Validation,
    ) -> Result<(), SetupError> {
        let rules = kernel.rules();
        let counted = validation == Validation::Reachable && rules.is_standard();
        for color in Color::ALL {
            let view = self.seen_by(kernel, color);
            let side = view.ours();
            let kings = view.kings(color);
            let absent =
                validation == Validation::Study && side.is_empty() && self.occupied().any();
            if kings.several() {
                return Err(SetupError::SeveralKings(color, kings.len()));
            } else if kings.is_empty() && !absent && variant::needs_king(kernel, self, color) {
                return Err(SetupError::NoKing(color));
            }
            let pawns = side & view.with(Power::Pawn);
            if K::WIDE {
                self.validate_regions(rules, color)?;
            }
            if let Some(square) = self.misplaced(kernel, color, pawns) {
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
        let faces = |king| {
            let mut others = view.kings_in_line(king).into_iter();
            others.any(|other| (rules.between(king, other) & self.occupied()).is_empty())
        };
        if K::WIDE && view.kings(self.turn).into_iter().any(faces) {
            return Err(SetupError::FacingKings(rules.kind(rules.king()).name.clone()));
        } else if let Some(checker) = on_them.first() {
            return Err(SetupError::OpponentInCheck(!self.turn, checker));
        } else if counted && (on_us.several() || self.passed.is_some() && on_us.any()) {
            self.validate_checks(rules, on_us.wide())?;
        }
        variant::setup_fault(&view).map_or(Ok(()), |fault| Err(SetupError::Variant(fault)))
    }

    /// One of a side's `pawns` that is on the last rank unpromoted, or on a first rank that has none.
    #[inline(always)]
    fn misplaced<K: Kernel>(&self, kernel: K, color: Color, pawns: Set<K>) -> Option<Square> {
        let rank = |side| pawns & Bitboard::rank(kernel.home(side));
        let is_misplaced = |&pawn: &Square| !self.may_start_at_home(kernel.rules(), pawn);
        let unpromoted = (rank(!color) & kernel.promotion_zone(color)).when(!K::WIDE);
        if rank(color).is_empty() {
            return unpromoted.first();
        }
        (unpromoted | rank(color).into_iter().filter(is_misplaced).collect()).first()
    }

    #[cold]
    fn may_start_at_home(&self, rules: &Rules, pawn: Square) -> bool {
        self.piece_at(pawn).is_some_and(|piece| {
            rules.laws.horde && self.king(piece.color()).is_none()
                || rules.kind(piece.letter()).strategy != PieceKind::standard()[0].strategy
        })
    }

    /// Checks that each piece of one side stands where its kind can be.
    fn validate_regions(&self, rules: &Rules, color: Color) -> Result<(), SetupError> {
        for (square, piece) in self.pieces().filter(|(_, piece)| piece.color() == color) {
            let zones = rules.zones(piece);
            if zones.promoting.contains(square) {
                return Err(SetupError::Unpromoted(square));
            } else if !zones.home.contains(square) {
                return Err(SetupError::OutOfRegion(
                    square,
                    rules.kind(piece.letter()).name.clone(),
                ));
            }
        }
        Ok(())
    }

    /// A double step gave or uncovered any check that follows it. Otherwise a double check is two
    /// pieces on different lines, of which one slides. More is not asked, since endgame tables and
    /// their test suites hold double checks that no move gives.
    #[cold]
    fn validate_checks(&self, rules: &Rules, checkers: SquareSet) -> Result<(), SetupError> {
        let Some(king) = self.king(self.turn) else { return Ok(()) };
        if let Some(passed) = self.passed {
            let origin = passed.bit().shift(pawn::STEP.seen_by(self.turn));
            let is_uncovered = |checker| (rules.between(king, checker) & origin).any();
            if !(checkers & !self.ep_pawn.bit()).into_iter().all(is_uncovered) {
                return Err(SetupError::CheckBeforeDoubleStep(passed));
            }
            return Ok(());
        }
        let sliders = self.with(Power::Diagonal) | self.with(Power::Orthogonal);
        let ends = checkers.first().zip(checkers.last());
        let flanked = ends.is_some_and(|(a, b)| rules.between(a, b).contains(king));
        if checkers.len() > 2 || flanked || (checkers & sliders).is_empty() {
            return Err(SetupError::ImpossibleCheck(self.turn, checkers.len()));
        }
        Ok(())
    }
}

/// The checks, found along every line. Positions that are read are unrelated, so a loop over
/// the sliders that are aimed at the king could not be predicted.
#[inline(always)]
fn checkers<K: Kernel>(view: &Perspective<K>) -> Set<K> {
    let Some(king) = view.kings(view.us).first() else { return Bitboard::EMPTY };
    variant::threats(view, king, view.occupied())
}
