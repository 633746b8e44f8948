//! The answer to "may this be played, and if not, why?"

use std::fmt;

use crate::types::{Bitboard, Move, Square};
use base::text::quoted;

/// Those of standard chess are in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unreadable,
    Ambiguous,
    NoPiece,
    WrongTurn,
    SameSquare,
    OwnPiece,
    WrongShape,
    Blocked,
    PromotionMissing,
    PromotionInvalid,
    IntoCheck,
    Pinned,
    StillInCheck,
    NoCastlingRight,
    CastlingBlocked,
    CastlingOutOfCheck,
    CastlingThroughCheck,
    CastlingIntoCheck,
    GameOver,
    OffBoard,
    NoScreen,
    MustCapture,
    GivesCheck,
    ExplodesKing,
    NotInPocket,
    DropInvalid,
}

impl Reason {
    const NAMES: [(Self, &str); 26] = [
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
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// How far a move got before it was refused for this.
    pub(super) fn progress(self) -> Self {
        if self == Self::NoScreen { Self::Blocked } else { self }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `None` for a legal move.
    pub reason: Option<Reason>,
    /// The pieces to blame.
    pub squares: Bitboard,
    /// `None` where the text does not come down to one move.
    pub mv: Option<Move>,
    pub sentence: String,
}

impl Verdict {
    pub(super) fn refusal(
        reason: Reason,
        squares: Bitboard,
        mv: Option<Move>,
        sentence: String,
    ) -> Self {
        Self { reason: Some(reason), squares, mv, sentence }
    }

    /// `why` continues the sentence that begins with the quoted text.
    pub fn unreadable(text: &str, why: &str) -> Self {
        Self::refusal(Reason::Unreadable, Bitboard::EMPTY, None, format!("{} {why}.", quoted(text)))
    }

    pub fn not_uci(text: &str) -> Self {
        Self::unreadable(text, "cannot be read as a UCI move such as e2e4 or e7e8q")
    }

    pub fn same_square(square: Square) -> Self {
        let sentence = format!("A move cannot start and end on the same square, {square}.");
        Self::refusal(
            Reason::SameSquare,
            square.bit(),
            Some(Move::new(square, square, None)),
            sentence,
        )
    }

    pub fn no_piece(mv: Move) -> Self {
        Self::refusal(
            Reason::NoPiece,
            Bitboard::EMPTY,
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
