//! Whether a position can be played, or reached.

use super::error::{SetupError, Validation};
use crate::movegen::with_kernel;
use crate::position::{Kernel, Perspective};
use crate::rules::{MoveType, PieceKind, Rules};
use crate::types::{Bitboard, Color, Letter, Position, Power, Square};
use crate::variant;

impl Position {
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
            let (side, kings) = (self.side(color), self.boards.kings(color));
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
        let (on_them, on_us) = (checkers(&view.reversed()), checkers(&view));
        if let Some(checker) = on_them.first() {
            return Err(SetupError::OpponentInCheck(!self.turn, checker));
        } else if counted && on_us.several() && self.is_impossible(rules, on_us) {
            return Err(SetupError::ImpossibleCheck(self.turn, on_us.len()));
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

    /// A double check is two pieces on different lines, of which one was uncovered.
    #[cold]
    fn is_impossible(&self, rules: &Rules, checkers: Bitboard) -> bool {
        let slides = |from: Square| {
            self.piece_at(from).is_some_and(|piece| {
                rules.movement(piece).reach(from, MoveType::Attack).slides.any()
            })
        };
        let flanked = checkers.first().zip(checkers.last()).is_some_and(|(first, last)| {
            (rules.tables.between(first, last) & self.boards.kings(self.turn)).any()
        });
        checkers.len() > 2 || flanked || !checkers.into_iter().any(slides)
    }
}

/// By looking along every line. Positions that are read are unrelated, so a loop over the sliders
/// that are aimed at the king could not be predicted.
#[inline(always)]
fn checkers<K: Kernel>(view: &Perspective<K>) -> Bitboard {
    let Some(king) = view.boards.kings(view.us).first() else { return Bitboard::EMPTY };
    variant::threats(view, king, view.boards.occupied())
}
