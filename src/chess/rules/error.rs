//! Definitions that cannot work.

use crate::types::{Letter, Size};
use base::text::{excerpt, quoted};

/// A strategy, a kind or a game that cannot work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RulesError {
    /// A step of no files and no ranks.
    #[error("a step of (0, 0) goes nowhere")]
    ZeroStep,
    /// A step of so many files and ranks fits on no board.
    #[error("a step of ({0}, {1}) does not fit on the board: each part must be from -11 to 11")]
    LongStep(i128, i128),
    /// A limit below 1.
    #[error("the limit must be at least 1, not {0}")]
    Limit(i128),
    /// A hopper's span below 2.
    #[error("the span must be at least 2, to get past the screen, not {0}")]
    Span(i128),
    /// Text that names no squares, and why.
    #[error("{0}")]
    Region(String),
    /// A law that cannot have its value.
    #[error("{} {why}", excerpt(.name))]
    Law {
        /// The name by which it is set.
        name: String,
        /// What is wrong with it.
        why: String,
    },
    /// A double step from a rank that no board has.
    #[error("start_rank must be from 1 to 10, or None, not {0}")]
    StartRank(i128),
    /// This text is not one letter.
    #[error("a piece's letter must be one letter from a to z, not {0:?}")]
    Letter(String),
    /// A kind has no name.
    #[error("a piece needs a name")]
    EmptyName,
    /// A kind's value is not finite.
    #[error("a piece's value must be a finite number, not {0}")]
    Value(f64),
    /// A letter, and the names of two kinds that have it.
    #[error("the letter '{0}' is repeated: it is given to both the {1} and the {2}")]
    RepeatedLetter(Letter, String, String),
    /// A promotion to a letter that no kind has.
    #[error("promotions names {0:?}, an unknown piece: the rules have no kind with that letter")]
    UnknownPromotion(char),
    /// A promotion that is listed twice.
    #[error("promotions repeats '{0}'")]
    RepeatedPromotion(Letter),
    /// A promotion to the pawn or the royal kind.
    #[error(
        "promotions names '{0}', which is in royal or pawns, and a pawn can become neither a king nor a pawn"
    )]
    ForbiddenPromotion(Letter),
    /// There is nothing to promote to.
    #[error("promotions is empty, so a pawn that reaches the last rank has nothing to become")]
    NoPromotion,
    /// The name of a pawn, and why its double step cannot be taken en passant.
    #[error("en passant cannot express the double step of the {0}: {1}. Use start_rank=None")]
    DoubleStep(String, &'static str),
    /// So many files and ranks make no board.
    #[error("a board has from 4 to 12 files and from 4 to 10 ranks, not {0} and {1}")]
    Size(i128, i128),
    /// A new size without a start, and the name and the size of the base.
    #[error("a board of {0} needs a start of its own: that of {1} is for {2}")]
    NoStart(Size, String, Size),
    /// The start cannot be played from.
    #[error("the start, {}, cannot be used: {why}", quoted(.fen))]
    Start {
        /// The start as given.
        fen: String,
        /// What is wrong with it.
        why: String,
    },
    /// No first rank of the start has the shape that Chess960 shuffles.
    #[error("Chess960 shuffles a back rank of RNBQKBNR, and the start of these rules has none")]
    NothingToShuffle,
    /// The number of a Chess960 start, and why it cannot be played from.
    #[error("Chess960's start {0} cannot be used under these rules: {1}")]
    Shuffle(usize, String),
    /// The name of a kind that tells left from right, and so has no mirror image.
    #[error("the {0} tells left from right, so in a mirror image it would not have the same moves")]
    Handed(String),
    /// A rule that differs between the sides, so that the game has no mirror image.
    #[error("{0} differs between the sides, so a mirror image would be another game")]
    Lopsided(&'static str),
    /// A section of a variants.ini that cannot be played as Fairy-Stockfish plays it.
    #[error("cannot read the variant {}: {why}", quoted(.name))]
    Ini {
        /// The name of the section.
        name: String,
        /// The option at fault, and what is wrong with it.
        why: String,
    },
    /// The part of a game that a variants.ini cannot express.
    #[error("Fairy-Stockfish cannot express {0}")]
    NoIni(String),
    /// This text cannot be the name of a game.
    #[error("the name of a game must be one line of 1 to 100 characters, not {}", quoted(.0))]
    Name(String),
    /// No built-in game has the name.
    #[error("there is no variant {}: the names are {known}", quoted(.name))]
    UnknownVariant {
        /// The name as given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// Betza notation cannot be read.
    #[error("cannot read {} as Betza notation: {why}", quoted(.text))]
    Betza {
        /// The notation as given.
        text: String,
        /// What is wrong with it.
        why: String,
    },
    /// The part of a strategy that Betza notation cannot express.
    #[error("Betza notation cannot express {0}")]
    NoBetza(String),
    /// The tags that define a game cannot be read.
    #[error("the tag {tag} {why}")]
    Definition {
        /// The name of the tag at fault.
        tag: String,
        /// What is wrong with it.
        why: String,
    },
}
