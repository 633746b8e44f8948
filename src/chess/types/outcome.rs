//! The ways in which games end.

use super::color::Color;

/// The rule by which a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The player to move is in check, and has no legal move.
    Checkmate,
    /// The player to move is not in check, and has no legal move.
    Stalemate,
    /// Neither side has the pieces to win.
    InsufficientMaterial,
    /// 150 plies have passed without a capture or a pawn move: half as many again as a claim takes.
    SeventyFiveMoves,
    /// The position has stood five times: twice more than a claim takes.
    FivefoldRepetition,
    /// A claim, after 100 plies without a capture or a pawn move, or as many as the rules say.
    FiftyMoves,
    /// A claim, when the position stands for the third time, or as often as the rules say.
    ThreefoldRepetition,
    /// The player to move has won by a rule of the variant.
    VariantWin,
    /// The player to move has lost by a rule of the variant.
    VariantLoss,
    /// A rule of the variant has drawn the game.
    VariantDraw,
}

impl Termination {
    /// In snake case, as in `insufficient_material`.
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

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The rule that ended it.
    pub termination: Termination,
    /// `None` for a draw.
    pub winner: Option<Color>,
}

impl Outcome {
    /// The end by a variant's own rule, if either side `has_won`. If both have, it is a draw.
    #[inline]
    pub(crate) fn by_variant(turn: Color, has_won: impl Fn(Color) -> bool) -> Option<Self> {
        let winner = match (has_won(turn), has_won(!turn)) {
            (false, false) => return None,
            (true, false) => Some(turn),
            (false, true) => Some(!turn),
            (true, true) => None,
        };
        Some(Self::won_by(winner, turn))
    }

    /// The end by a variant's own rule, when it is `turn`'s move.
    #[inline]
    pub(crate) fn won_by(winner: Option<Color>, turn: Color) -> Self {
        let termination = match winner {
            Some(winner) if winner == turn => Termination::VariantWin,
            Some(_) => Termination::VariantLoss,
            None => Termination::VariantDraw,
        };
        Self { termination, winner }
    }

    /// The result as PGN writes it, such as `1-0`.
    pub const fn result(self) -> &'static str {
        Self::result_for(self.winner)
    }

    /// The PGN result of a finished game with this winner.
    pub const fn result_for(winner: Option<Color>) -> &'static str {
        match winner {
            Some(Color::White) => "1-0",
            Some(Color::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}
