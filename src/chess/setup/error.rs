//! What is asked of a set-up, and how it can fall short.

use crate::types::{Color, Size, Square, Wing};

/// How much is asked of a set-up. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Validation {
    /// Nothing. Rights that cannot be used are dropped.
    None,
    /// As `Playable`, but one side may have no pieces at all.
    Study,
    /// One king a side, which cannot be taken, and no pawn on a rank where it cannot be.
    Playable,
    /// Also no more pieces or checkers than standard chess can produce.
    Reachable,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{0} has no king")]
    NoKing(Color),
    #[error("{0} has {1} kings")]
    SeveralKings(Color, u32),
    #[error("there is a pawn on {0}, a back rank")]
    PawnOnBackRank(Square),
    #[error("the side not to move is in check: {0}'s king is attacked from {1}")]
    OpponentInCheck(Color, Square),
    #[error("{0} has {1} pawns")]
    TooManyPawns(Color, u32),
    #[error("{0} has {1} pieces")]
    TooManyPieces(Color, u32),
    #[error("no move could have given {0} these {1} checks at once")]
    ImpossibleCheck(Color, u32),
    #[error("the en passant square is {0}, but no pawn of {1}'s can just have passed it")]
    EnPassant(Square, Color),
    #[error("the castling field gives {0} two {wing} rights", wing = .1.name())]
    RepeatedRight(Color, Wing),
    #[error("the castling field gives {0} a right with no king and rook in place to use it")]
    UnusableRight(Color),
    #[error("the castling field names the rook on {0}, which can castle only with chess960=True")]
    NeedsChess960(Square),
    #[error("there is a piece on {0}, which is not on a board of {1}")]
    OffBoard(Square, Size),
    #[error("two pawns could just have passed {0}: name the pawn's square too, as in {0}{1}")]
    TwoPassers(Square, Square),
    #[error("{0}")]
    Variant(&'static str),
}

impl SetupError {
    /// Whether [`Validation::None`] would have let it through.
    pub fn is_optional(&self) -> bool {
        !matches!(
            self,
            Self::RepeatedRight(..)
                | Self::NeedsChess960(_)
                | Self::OffBoard(..)
                | Self::TwoPassers(..)
        )
    }
}
