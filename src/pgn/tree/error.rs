//! Why an edit is refused.

use crate::error::PgnError;
use crate::limits::{MAX_NESTING, MAX_PLIES};
use base::text::quoted;
use chess::{Board, Move};

#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    #[error("{1} is illegal")]
    Illegal(Box<Board>, Move),
    #[error("this game has no starting position, since its variant or FEN is at fault")]
    NoStart,
    #[error("this move or variation was removed from its game")]
    Removed,
    #[error("variations cannot nest deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("a game cannot have more than the limit of {MAX_PLIES} plies")]
    TooManyPlies,
    #[error("the other game has other rules: its variant is {}, and this one's {}", quoted(.theirs), quoted(.ours))]
    OtherRules { ours: String, theirs: String },
    #[error("the other game starts at {theirs}, and not at {ours}")]
    OtherStart { ours: String, theirs: String },
    #[error("{} {}", quoted(&.0.token), .0.cause)]
    Movetext(Box<PgnError>, Box<Board>),
    #[error("the movetext goes on after a result, or holds tags")]
    SeveralGames,
    #[error("{} is not a move in UCI", quoted(.0))]
    NotUci(String),
}
