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
    /// Also, in standard chess, at most 8 pawns and 16 pieces a side, and no plainly
    /// impossible check.
    Reachable,
}

/// Why a set-up is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// This side has no king.
    #[error("{0} has no king")]
    NoKing(Color),
    /// This side has so many kings.
    #[error("{0} has {1} kings")]
    SeveralKings(Color, u32),
    /// A pawn stands on a first or last rank.
    #[error("there is a pawn on {0}, a back rank")]
    PawnOnBackRank(Square),
    /// A pawn stands where it would have promoted.
    #[error("there is a pawn on {0}, where it must promote")]
    Unpromoted(Square),
    /// A piece of this name stands outside the region that it is confined to.
    #[error("the {1} on {0} is outside the region that it is confined to")]
    OutOfRegion(Square, String),
    /// The kings, of this name, see each other where the rules forbid that.
    #[error("the {0}s face each other, with nothing between them")]
    FacingKings(String),
    /// This side is not to move, but is in check from that square.
    #[error("the side not to move is in check: {0}'s king is attacked from {1}")]
    OpponentInCheck(Color, Square),
    /// This side has so many pawns, which is over 8.
    #[error("{0} has {1} pawns")]
    TooManyPawns(Color, u32),
    /// This side has so many pieces, which is over 16.
    #[error("{0} has {1} pieces")]
    TooManyPieces(Color, u32),
    /// This side is in so many checks, which no one move gives.
    #[error("no move could have given {0} these {1} checks at once")]
    ImpossibleCheck(Color, u32),
    /// The double step over this square neither gave nor uncovered the check.
    #[error("the en passant square is {0}, but that double step cannot have given the check")]
    CheckBeforeDoubleStep(Square),
    /// No pawn of that side can just have passed this square.
    #[error("the en passant square is {0}, but no pawn of {1}'s can just have passed it")]
    EnPassant(Square, Color),
    /// This side has two castling rights on one wing.
    #[error("the castling field gives {0} two {wing} rights", wing = .1.name())]
    RepeatedRight(Color, Wing),
    /// An edit gives this side a castling right without the pieces for it.
    #[error("the castling field gives {0} a right with no king and rook in place to use it")]
    UnusableRight(Color),
    /// The rook on this square can castle only in Chess960.
    #[error("the castling field names the rook on {0}, which can castle only with chess960=True")]
    NeedsChess960(Square),
    /// A piece stands beyond a board of that size.
    #[error("there is a piece on {0}, which is not on a board of {1}")]
    OffBoard(Square, Size),
    /// Two pawns could have passed the first square. One stands on the second.
    #[error("two pawns could just have passed {0}: name the pawn's square too, as in {0}{1}")]
    AmbiguousEnPassant(Square, Square),
    /// A rule of the variant forbids it, for this reason.
    #[error("{0}")]
    Variant(&'static str),
}

impl SetupError {
    /// Whether [`Validation::None`] would have let it through.
    pub(crate) fn is_optional(&self) -> bool {
        !matches!(
            self,
            Self::RepeatedRight(..)
                | Self::NeedsChess960(_)
                | Self::OffBoard(..)
                | Self::AmbiguousEnPassant(..)
        )
    }
}
