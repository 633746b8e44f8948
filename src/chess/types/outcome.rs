//! The ways in which games end.

use super::color::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    SeventyFiveMoves,
    FivefoldRepetition,
    FiftyMoves,
    ThreefoldRepetition,
    /// The player to move has won by a rule of the variant.
    VariantWin,
    /// The player to move has lost by one.
    VariantLoss,
    VariantDraw,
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
            Self::VariantWin => "variant_win",
            Self::VariantLoss => "variant_loss",
            Self::VariantDraw => "variant_draw",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub termination: Termination,
    pub winner: Option<Color>,
}

impl Outcome {
    /// The end by a variant's own rule, if either side `has_won`. If both have, it is a draw.
    #[inline]
    pub(crate) fn by_variant(turn: Color, has_won: impl Fn(Color) -> bool) -> Option<Self> {
        let (termination, winner) = match (has_won(turn), has_won(!turn)) {
            (false, false) => return None,
            (true, false) => (Termination::VariantWin, Some(turn)),
            (false, true) => (Termination::VariantLoss, Some(!turn)),
            (true, true) => (Termination::VariantDraw, None),
        };
        Some(Self { termination, winner })
    }

    /// As PGN writes it.
    pub const fn result(self) -> &'static str {
        Self::result_for(self.winner)
    }

    pub const fn result_for(winner: Option<Color>) -> &'static str {
        match winner {
            Some(Color::White) => "1-0",
            Some(Color::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}
