//! What can be wrong with a game.

use std::fmt;

use super::limits::{MAX_GAME_BYTES, MAX_NESTING, MAX_PLIES, MAX_TAGS};
use base::text::quoted;
use chess::Color;
use input::{Origin, PassError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("is not a move, a result or an annotation")]
    Unrecognised,
    #[error("is {} at ply {ply}{}. {sentence}", if *.ambiguous { "ambiguous" } else { "illegal" }, if *.in_variation { " of a variation" } else { "" })]
    Move { ply: usize, in_variation: bool, ambiguous: bool, sentence: String },
    #[error("is not a move: its piece letter may be of another language, and only {0} are read")]
    ForeignLetter(String),
    #[error(
        "begins a line that is legal both in ICCS, with ranks from 0, and in UCI, with ranks from 1: say which with a tag or column Format, of ICCS or UCI"
    )]
    Ranks,
    #[error("is {0}, not PGN")]
    NotPgn(&'static str),
    #[error("begins a text with no tags, moves or result, which is not a game")]
    NotAGame,
    #[error("is a tag that was cut off")]
    CutTag,
    #[error("is not a tag of the form [Name \"value\"]")]
    Tag,
    #[error("is an unsupported variant{0}")]
    Variant(String),
    #[error("belongs to a game of xiangqi, an unsupported variant unless you pass rules='xiangqi'")]
    Xiangqi,
    #[error("is a game whose definition of its rules is at fault: {0}")]
    Definition(String),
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
    #[error("begins a game longer than the limit of {} MiB, which cannot be copied whole: errors='skip' leaves it out", MAX_GAME_BYTES >> 20)]
    TooLongToCopy,
    #[error("begins a game with more than the limit of {MAX_PLIES} plies")]
    TooManyPlies,
    #[error("nests variations deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("is past the limit of {MAX_TAGS} tags in one game")]
    TooManyTags,
    #[error("{0}")]
    Row(String),
    #[error("begins another game in the same row")]
    SecondGame,
    /// The whole message of a fault that was found in an earlier reading.
    #[error("{0}")]
    Earlier(String),
    // The rest are only warned about: the game is whole without them.
    #[error("is not text, and was passed over")]
    Stray,
    #[error("is not the number of this move, which follows from the moves before it as {0}")]
    OtherNumber(i64),
    #[error("is followed by no result, so the game may have been cut off")]
    Unfinished,
    #[error("repeats a tag with another value, and the last is kept")]
    RepeatedTag,
    #[error("contradicts the Result tag, which is kept")]
    OtherResult,
    #[error("contradicts the mate on the board, so the result counts as {0}")]
    OtherWinner(&'static str),
    #[error("opens a comment that holds the start of a game, so a }} may be missing")]
    GameInComment,
    /// A cell of a row that cannot be read in full.
    #[error("{0}")]
    Cell(&'static str),
    #[error("is markup or punctuation, and was passed over")]
    Decoration,
    #[error("closes no comment, and was passed over")]
    UnopenedComment,
    #[error("opens a comment that holds a move and another {{, so a }} may be missing")]
    RunOnComment,
    #[error("touches the move before it, and was read as the result")]
    GluedResult,
    #[error("has curled quotes, which were read as straight ones")]
    CurledQuotes,
    #[error("is not a tag of the form [Name \"value\"], and was read as the tag {}", .0.escape_debug())]
    MendedTag(String),
    #[error("is not a tag of the form [Name \"value\"], and was passed over")]
    DroppedTag,
    #[error("contradicts the first clock, of {0} seconds, so the time control counts as unknown")]
    OtherClock(u64),
    #[error("is the first of {0} more minor faults, which are not listed")]
    More(u64),
}

impl Cause {
    /// Whether a word of the main line could not be played.
    pub fn is_about_main_move(&self) -> bool {
        matches!(
            self,
            Self::Move { in_variation: false, .. } | Self::Unrecognised | Self::ForeignLetter(_)
        )
    }

    pub fn is_limit(&self) -> bool {
        matches!(
            self,
            Self::TooLong
                | Self::TooLongToCopy
                | Self::TooManyPlies
                | Self::TooDeep
                | Self::TooManyTags
        )
    }
}

/// Where a fault is in its game's text, and what.
pub type Fault = (usize, Cause);

/// A fault in one game. Numbers are relative to the chunk until an [`Origin`] places them.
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

impl PgnError {
    /// One that is about a whole game, whose number is still to be set.
    pub fn unplaced(token: String, cause: Cause) -> Self {
        Self { source: None, game: 0, line: 0, offset: 0, token, cause }
    }
}

impl fmt::Display for PgnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Cause::Earlier(message) = &self.cause {
            return f.write_str(message);
        } else if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        write!(f, "game {}, line {}: {} {}", self.game, self.line, quoted(&self.token), self.cause)
    }
}

impl std::error::Error for PgnError {}

impl input::Fault for PgnError {
    fn place(&mut self, origin: &Origin) {
        if matches!(self.cause, Cause::Earlier(_)) {
            return;
        }
        self.source = origin.label.as_deref().map(Into::into);
        self.game += origin.before.records;
        self.line += origin.before.lines;
        self.offset += origin.before.bytes;
    }

    fn count(&self) -> u64 {
        if let Cause::More(count) = self.cause { count } else { 1 }
    }
}

/// What ends a scan early.
pub type ScanError = PassError<PgnError>;
