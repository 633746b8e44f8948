//! How games end.

use super::layout::Trait;
use super::{Bitboard, Board, Color, Letter, Position, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    SeventyFiveMoves,
    FivefoldRepetition,
    FiftyMoves,
    ThreefoldRepetition,
}

impl Termination {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient_material",
            Self::SeventyFiveMoves => "seventyfive_moves",
            Self::FivefoldRepetition => "fivefold_repetition",
            Self::FiftyMoves => "fifty_moves",
            Self::ThreefoldRepetition => "threefold_repetition",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub termination: Termination,
    pub winner: Option<Color>,
}

impl Outcome {
    /// As PGN writes it.
    pub const fn result(self) -> &'static str {
        match self.winner {
            Some(Color::White) => "1-0",
            Some(Color::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}

impl Position {
    /// The key, given that of any `other` position. The more alike they are, the quicker.
    pub fn key_from(&self, _other: &Self, _key: u64) -> u64 {
        self.key()
    }

    /// How many times this position has stood, now included, given the `earlier` keys, latest first.
    pub fn occurrences(&self, _: &Rules, key: u64, earlier: impl Iterator<Item = u64>) -> usize {
        let earlier = earlier.take(self.halfmove_clock as usize);
        1 + earlier.skip(1).step_by(2).filter(|&other| other == key).count()
    }

    pub fn is_checkmate(&self, rules: &Rules) -> bool {
        self.is_check(rules) && self.legal_move_count(rules) == 0
    }

    /// True only where it is certain that no sequence of moves can mate.
    #[inline]
    pub fn is_insufficient_material(&self, rules: &Rules) -> bool {
        let layout = &self.layout;
        let others = self.occupied() & !layout.with(Trait::King);
        // Black's steps are White's reversed, so a king that gave check would be in check itself.
        if others.is_empty() {
            return true;
        } else if (layout.with(Trait::Pawn) | layout.with(Trait::Orthogonal)).any()
            || !rules.has_standard(Letter::KING)
        {
            return false;
        }
        let only = |one, other| layout.with(one) == others && layout.with(other).is_empty();
        only(Trait::Jumps, Trait::Diagonal) && !others.several()
            || only(Trait::Diagonal, Trait::Jumps)
                && ((others & Bitboard::DARK).is_empty() || (others & !Bitboard::DARK).is_empty())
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
        let termination = if !can_move && self.is_check(rules) {
            return Some(Outcome { termination: Termination::Checkmate, winner: Some(!self.turn) });
        } else if self.is_insufficient_material(rules) {
            Termination::InsufficientMaterial
        } else if !can_move {
            Termination::Stalemate
        } else if self.halfmove_clock >= 150 {
            Termination::SeventyFiveMoves
        } else if occurrences() >= 5 {
            Termination::FivefoldRepetition
        } else {
            return None;
        };
        Some(Outcome { termination, winner: None })
    }
}

impl Board {
    /// The earlier positions that the current one, or one that follows it, could repeat.
    #[inline]
    fn repeatable(&self) -> impl Iterator<Item = &Position> {
        // A custom pawn may be able to go back, so its moves reset the clock but close no door.
        let plies = if self.rules().has_standard(Letter::PAWN) {
            self.position().halfmove_clock as usize
        } else {
            usize::MAX
        };
        self.history().iter().rev().take(plies).map(|(position, _)| position)
    }

    /// How many times the current position has stood on the board, now included.
    pub fn occurrences(&self) -> usize {
        1 + self
            .repeatable()
            .skip(1)
            .step_by(2)
            .filter(|earlier| earlier.repeats(self.position()))
            .count()
    }

    /// With `claim_draw`, a draw that the player to move may claim counts, also by announcing a move.
    pub fn outcome(&self, claim_draw: bool) -> Option<Outcome> {
        let can_move = self.position().legal_move_count(self.rules()) > 0;
        let forced = self.position().forced_outcome(self.rules(), can_move, || self.occurrences());
        forced.or_else(|| {
            Some(Outcome { termination: claim_draw.then(|| self.claimable())??, winner: None })
        })
    }

    fn claimable(&self) -> Option<Termination> {
        let (position, rules) = (self.position(), self.rules());
        let next: Vec<Position> = position
            .legal_plays(rules)
            .into_iter()
            .map(|play| position.after(rules, play))
            .collect();
        let fifty = |position: &Position| {
            position.halfmove_clock >= 100 && position.legal_move_count(rules) > 0
        };
        let third = |next: &Position| {
            self.repeatable().step_by(2).filter(|earlier| earlier.repeats(next)).count() >= 2
        };
        if fifty(position) || next.iter().any(fifty) {
            Some(Termination::FiftyMoves)
        } else {
            (self.occurrences() >= 3 || next.iter().any(third))
                .then_some(Termination::ThreefoldRepetition)
        }
    }
}
