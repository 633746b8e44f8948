//! What can forbid a move.

use super::bitboard::SquareSet;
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
    /// The mover has as many of that kind as it may.
    PromotionLimit,
    /// These would attack the mover's king.
    Check(SquareSet),
    /// These would attack the other king.
    GivesCheck(SquareSet),
    /// These can capture.
    MustCapture(SquareSet),
    KingCaptures,
    /// This king of the mover's would explode.
    ExplodesKing(SquareSet),
    NoDrops,
    NotInPocket,
    Occupied,
    /// The piece may not be dropped on that square.
    DropZone,
    NoCastlingRight,
    CastlingBlocked(SquareSet),
    CastlingOutOfCheck(SquareSet),
    CastlingThroughCheck(Square, SquareSet),
    CastlingIntoCheck(Square, SquareSet),
}
