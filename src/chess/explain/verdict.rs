//! The answer to "may this be played, and if not, why?"

use std::fmt;

use crate::types::{Move, Square, SquareSet};
use base::text::quoted;

/// Why a move is illegal. The reasons of standard chess are in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The text is not a move.
    Unreadable,
    /// The text fits several legal moves.
    Ambiguous,
    /// There is no such piece to move.
    NoPiece,
    /// The piece is the other side's.
    WrongTurn,
    /// The move ends where it starts.
    SameSquare,
    /// The mover has a piece on the target.
    OwnPiece,
    /// The piece does not move that way.
    WrongShape,
    /// A piece is in the way.
    Blocked,
    /// A pawn reaches the last rank, and no piece is named.
    PromotionMissing,
    /// The move is no promotion, or the piece named is not allowed.
    PromotionInvalid,
    /// The move would put the mover's king in check.
    IntoCheck,
    /// The piece shields its king.
    Pinned,
    /// The move does not answer the check.
    StillInCheck,
    /// The right to castle on that wing is gone.
    NoCastlingRight,
    /// A piece stands on the way of the king or the rook.
    CastlingBlocked,
    /// The king is in check.
    CastlingOutOfCheck,
    /// The king would cross an attacked square.
    CastlingThroughCheck,
    /// The king would land on an attacked square.
    CastlingIntoCheck,
    /// A rule of the variant has ended the game.
    GameOver,
    /// The target lies beyond the board.
    OffBoard,
    /// A hopper has nothing to hop over, or would land too far beyond it.
    NoScreen,
    /// A capture is possible, and compulsory.
    MustCapture,
    /// The variant forbids checks.
    GivesCheck,
    /// The capture would destroy the mover's own king.
    ExplodesKing,
    /// The mover has no such piece to drop.
    NotInPocket,
    /// The piece cannot be dropped there.
    DropInvalid,
    /// The piece moves that way, but not in that part of the board.
    OutOfRegion,
    /// The kings would see each other.
    FacingKings,
}

impl Reason {
    const NAMES: [(Self, &str); 28] = [
        (Self::Unreadable, "unreadable"),
        (Self::Ambiguous, "ambiguous"),
        (Self::NoPiece, "no_piece"),
        (Self::WrongTurn, "wrong_turn"),
        (Self::SameSquare, "same_square"),
        (Self::OwnPiece, "own_piece"),
        (Self::WrongShape, "wrong_shape"),
        (Self::Blocked, "blocked"),
        (Self::PromotionMissing, "promotion_missing"),
        (Self::PromotionInvalid, "promotion_invalid"),
        (Self::IntoCheck, "into_check"),
        (Self::Pinned, "pinned"),
        (Self::StillInCheck, "still_in_check"),
        (Self::NoCastlingRight, "no_castling_right"),
        (Self::CastlingBlocked, "castling_blocked"),
        (Self::CastlingOutOfCheck, "castling_out_of_check"),
        (Self::CastlingThroughCheck, "castling_through_check"),
        (Self::CastlingIntoCheck, "castling_into_check"),
        (Self::GameOver, "game_over"),
        (Self::OffBoard, "off_board"),
        (Self::NoScreen, "no_screen"),
        (Self::MustCapture, "must_capture"),
        (Self::GivesCheck, "gives_check"),
        (Self::ExplodesKing, "explodes_king"),
        (Self::NotInPocket, "not_in_pocket"),
        (Self::DropInvalid, "drop_invalid"),
        (Self::OutOfRegion, "out_of_region"),
        (Self::FacingKings, "facing_kings"),
    ];

    /// In snake case, as in `wrong_turn`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// How far a move got before it was refused for this.
    pub(super) fn progress(self) -> Self {
        match self {
            Self::NoScreen | Self::OutOfRegion => Self::Blocked,
            Self::FacingKings => Self::IntoCheck,
            other => other,
        }
    }

    /// The reason of that [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }
}

/// Whether a move is legal, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `None` for a legal move.
    pub reason: Option<Reason>,
    /// The pieces to blame.
    pub squares: SquareSet,
    /// `None` where the text does not come down to one move.
    pub mv: Option<Move>,
    /// The verdict in English.
    pub sentence: String,
}

impl Verdict {
    pub(super) fn refusal(
        reason: Reason,
        squares: SquareSet,
        mv: Option<Move>,
        sentence: String,
    ) -> Self {
        Self { reason: Some(reason), squares, mv, sentence }
    }

    /// `why` continues the sentence that begins with the quoted text.
    pub fn unreadable(text: &str, why: &str) -> Self {
        Self::refusal(
            Reason::Unreadable,
            SquareSet::EMPTY,
            None,
            format!("{} {why}.", quoted(text)),
        )
    }

    /// The refusal of text that is not UCI.
    pub fn not_uci(text: &str) -> Self {
        Self::unreadable(text, "cannot be read as a UCI move such as e2e4 or e7e8q")
    }

    /// The refusal of a move from a square to itself.
    pub fn same_square(square: Square) -> Self {
        let sentence = format!("A move cannot start and end on the same square, {square}.");
        Self::refusal(
            Reason::SameSquare,
            square.bit(),
            Some(Move::new(square, square, None)),
            sentence,
        )
    }

    /// The refusal of a move from an empty square.
    pub fn no_piece(mv: Move) -> Self {
        Self::refusal(
            Reason::NoPiece,
            SquareSet::EMPTY,
            Some(mv),
            format!("There is no piece on {}.", mv.from),
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}
