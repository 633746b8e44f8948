//! Whether a position can be played, or reached.

use super::error::{SetupError, Validation};
use crate::chess::movegen::{baseline, with_kernel};
use crate::chess::rules::{MoveType, PieceKind, Rules};
use crate::chess::types::{Bitboard, Color, Letter, Position, Power, Square};
use crate::chess::variant;

impl Position {
    pub fn validate(&self, rules: &Rules, validation: Validation) -> Result<(), SetupError> {
        if validation == Validation::None {
            return Ok(());
        }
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
            if let Some(square) = self.misplaced(rules, color, pawns).first() {
                return Err(SetupError::PawnOnBackRank(square));
            } else if counted && pawns.len() > 8 {
                return Err(SetupError::TooManyPawns(color, pawns.len()));
            } else if counted && side.len() > 16 {
                return Err(SetupError::TooManyPieces(color, side.len()));
            }
        }
        let (on_them, on_us) = with_kernel!(rules, |kernel| (
            self.seen_by(kernel, !self.turn).checkers(),
            self.seen_by(kernel, self.turn).checkers()
        ));
        if let Some(checker) = on_them.first() {
            return Err(SetupError::OpponentInCheck(!self.turn, checker));
        } else if counted && on_us.several() && self.is_impossible(rules, on_us) {
            return Err(SetupError::ImpossibleCheck(self.turn, on_us.len()));
        }
        let fault = variant::setup_fault(&self.seen_by(baseline(rules), self.turn), self);
        fault.map_or(Ok(()), |fault| Err(SetupError::Variant(fault)))
    }

    /// Those of one side's `pawns` that are on the last rank, or on a first rank that has none.
    #[inline]
    fn misplaced(&self, rules: &Rules, color: Color, pawns: Bitboard) -> Bitboard {
        let [first, last] =
            [color, !color].map(|home| pawns & Bitboard::rank(rules.size().rank(home, 0)));
        let may_be_there = || {
            rules.laws.first_rank_step && self.king(color).is_none()
                || rules.kind(Letter::PAWN).strategy != PieceKind::standard()[0].strategy
        };
        last | first.when(first.any() && !may_be_there())
    }

    /// A double check is two pieces on different lines, of which one was uncovered.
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
