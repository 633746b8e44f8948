//! What can forbid a move.

use super::bitboard::Bitboard;
use super::square::Square;

/// Why a move is illegal, with the pieces to blame. A `Verdict` puts it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A rule of the variant has ended the game.
    GameOver,
    NoPiece,
    WrongTurn,
    SameSquare,
    OffBoard,
    OwnPiece,
    /// The piece's strategy does not lead there, among the pieces as they stand.
    OutOfReach,
    PromotionMissing,
    /// The move names a piece, but is no promotion.
    NotPromoting,
    PromotionChoice,
    /// These would attack the mover's king.
    Check(Bitboard),
    /// These would attack the other king.
    GivesCheck(Bitboard),
    /// These can capture.
    MustCapture(Bitboard),
    KingCaptures,
    /// This king of the mover's would explode.
    ExplodesKing(Bitboard),
    NoDrops,
    NotInPocket,
    Occupied,
    PawnOnEndRank,
    NoCastlingRight,
    CastlingBlocked(Bitboard),
    CastlingOutOfCheck(Bitboard),
    CastlingThroughCheck(Square, Bitboard),
    CastlingIntoCheck(Square, Bitboard),
}
