//! What can be wrong with a game, and with a whole source.

use std::{fmt, io};

use super::{MAX_GAME_BYTES, MAX_NESTING, MAX_TAGS};
use crate::chess::Color;
use crate::parallel::Stopped;
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("is not a move, a result or an annotation")]
    Unrecognised,
    #[error("is {} at ply {ply}{}. {sentence}", if *.ambiguous { "ambiguous" } else { "illegal" }, if *.in_variation { " of a variation" } else { "" })]
    Move { ply: usize, in_variation: bool, ambiguous: bool, sentence: String },
    #[error("is not a tag of the form [Name \"value\"]")]
    Tag,
    #[error("is an unsupported variant")]
    Variant,
    #[error("in the FEN tag is not a valid position: {0}")]
    Fen(String),
    #[error("opens a comment that is never closed")]
    UnclosedComment,
    #[error("opens a variation that is never closed")]
    UnclosedVariation,
    #[error("closes no variation")]
    UnopenedVariation,
    #[error("has no move to belong to")]
    NoMove,
    #[error("is a move number other than 1 at the start of a game without tags")]
    LateStart,
    #[error("numbers a move of {other}'s, but {0} is to move: a move is missing or extra", other = !*.0)]
    WrongSide(Color),
    #[error("has bytes that are not valid in the encoding")]
    Encoding,
    #[error("begins a game longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)]
    TooLong,
    #[error("nests variations deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("is past the limit of {MAX_TAGS} tags in one game")]
    TooManyTags,
    // The rest are only warned about: the game is whole without them.
    #[error("is not text, and was passed over")]
    Stray,
    #[error("is not the number of this move, which follows from the moves before it as {0}")]
    OtherNumber(u64),
    #[error("ends the input in the middle of a game, which may have been cut off")]
    Unfinished,
    #[error("repeats a tag with another value, and the last is kept")]
    RepeatedTag,
    #[error("contradicts the Result tag, which is kept")]
    OtherResult,
}

impl Cause {
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::TooLong | Self::TooDeep | Self::TooManyTags)
    }
}

/// A fault in one game. Numbers are relative to the chunk until an [`Origin`](super::Origin) places them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnError {
    /// Named only where there are several sources.
    pub source: Option<String>,
    /// From 1.
    pub game: u64,
    /// From 1.
    pub line: u64,
    /// In bytes of the decompressed text, from 0.
    pub offset: u64,
    pub token: String,
    pub cause: Cause,
}

impl fmt::Display for PgnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        write!(f, "game {}, line {}: {} {}", self.game, self.line, quoted(&self.token), self.cause)
    }
}

impl std::error::Error for PgnError {}

/// What ends a scan early.
#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error(transparent)]
    Game(#[from] Box<PgnError>),
    #[error("{name}: {error}")]
    Read { name: String, error: io::Error },
    #[error(
        "{name}: the {format} data is cut off or damaged after {offset} bytes of text: {error}"
    )]
    Archive { name: String, format: &'static str, offset: u64, error: io::Error },
    #[error(
        "{name} is {format} data, which cannot be read: unpack it first, or use zstd, gzip or bzip2"
    )]
    Format { name: String, format: &'static str },
    #[error(
        "the columns of the game, repeated for each move, pass the limit of 1 GiB in one batch: take them from scan_games and join on game"
    )]
    TooWide,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}
