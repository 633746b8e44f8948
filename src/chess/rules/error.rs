//! Definitions that cannot work.

use crate::types::{Letter, Size};
use base::text::quoted;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RulesError {
    #[error("a step of (0, 0) goes nowhere")]
    ZeroStep,
    #[error("a step of ({0}, {1}) does not fit on the board: each part must be from -7 to 7")]
    LongStep(i128, i128),
    #[error("the limit must be at least 1, not {0}")]
    Limit(i128),
    #[error("start_rank must be from 1 to 8, or None, not {0}")]
    StartRank(i128),
    #[error("a piece's letter must be one letter from a to z, not {0:?}")]
    Letter(String),
    #[error("a piece needs a name")]
    EmptyName,
    #[error("a piece's value must be a finite number, not {0}")]
    Value(f64),
    #[error("the letter '{0}' is repeated: it is given to both the {1} and the {2}")]
    RepeatedLetter(Letter, String, String),
    #[error("promotions names {0:?}, an unknown piece: the rules have no kind with that letter")]
    UnknownPromotion(char),
    #[error("promotions repeats '{0}'")]
    RepeatedPromotion(Letter),
    #[error("promotions names '{0}', but a pawn can become neither a king nor a pawn")]
    ForbiddenPromotion(Letter),
    #[error("promotions is empty, so a pawn that reaches the last rank has nothing to become")]
    NoPromotion,
    #[error("en passant cannot express the double step of the {0}: {1}. Use start_rank=None")]
    DoubleStep(String, &'static str),
    #[error("a board has from 4 to 8 files and from 4 to 8 ranks, not {0} and {1}")]
    Size(i128, i128),
    #[error("a board of {0} needs a start of its own: that of {1} is for {2}")]
    NoStart(Size, String, Size),
    #[error("the start, {}, cannot be used: {why}", quoted(.fen))]
    Start { fen: String, why: String },
    #[error("Chess960 shuffles a back rank of RNBQKBNR, and the start of these rules has none")]
    NothingToShuffle,
    #[error("the name of a game must be one line of 1 to 100 characters, not {}", quoted(.0))]
    Name(String),
    #[error("there is no variant {}: the names are {known}", quoted(.name))]
    UnknownVariant { name: String, known: String },
    #[error("cannot read {} as Betza notation: {why}", quoted(.text))]
    Betza { text: String, why: String },
    #[error("Betza notation cannot express {0}")]
    NoBetza(String),
    #[error("the tag {tag} {why}")]
    Definition { tag: String, why: String },
}
