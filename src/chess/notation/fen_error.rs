//! What can be wrong with a FEN.

use crate::setup::SetupError;
use crate::types::Pockets;
use base::text::quoted;

/// What is wrong with a FEN, or with an edit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenFault {
    /// There is no text.
    #[error("it is empty")]
    Empty,
    /// The number of ranks found, and the number that the board has.
    #[error("the piece placement has {0} ranks instead of {1}")]
    RankCount(usize, u8),
    /// A rank does not add up to the width of the board.
    #[error("rank {rank} of the piece placement, {}, has {squares} squares instead of {files}", quoted(.text))]
    RankLength {
        /// Its number, from 1.
        rank: usize,
        /// The rank as written.
        text: String,
        /// What it adds up to.
        squares: usize,
        /// The width of the board.
        files: u8,
    },
    /// A rank has two digits in a row.
    #[error("rank {rank} of the piece placement, {}, has two numbers in a row", quoted(.text))]
    AdjacentNumbers {
        /// Its number, from 1.
        rank: usize,
        /// The rank as written.
        text: String,
    },
    /// A rank has a symbol that the rules lack.
    #[error(
        "rank {rank} of the piece placement has {symbol:?}, which is not a piece of these rules"
    )]
    UnknownPiece {
        /// Its number, from 1.
        rank: usize,
        /// The symbol.
        symbol: char,
    },
    /// A pocket has a royal or unknown piece.
    #[error("a pocket has {0:?}, which is not a piece that can be dropped")]
    NotDroppable(char),
    /// There are more than 128 pieces in all.
    #[error("the board and the pockets hold more than {} pieces", Pockets::MOST_PIECES)]
    FullPockets,
    /// There are pockets, in a game without drops.
    #[error("it has pockets, which '[' begins, and these rules have no drops")]
    NoPockets,
    /// A field after the first cannot be read.
    #[error("the {field} must be {expected}, not {}", quoted(.text))]
    Field {
        /// Its name.
        field: &'static str,
        /// What it can hold.
        expected: &'static str,
        /// What it holds.
        text: String,
    },
    /// This text follows the last field.
    #[error("unexpected {} after the last field", quoted(.0))]
    Trailing(String),
    /// The text can be read, but the position is refused.
    #[error("{}{}", .0, if .0.is_optional() { " (Board(fen, validate=False) admits such a set-up)" } else { "" })]
    Setup(#[from] SetupError),
}

/// A FEN that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid FEN {}: {fault}", quoted(.fen))]
pub struct FenError {
    /// The text as given.
    pub fen: String,
    /// What is wrong with it.
    pub fault: FenFault,
}

impl FenFault {
    /// Without the advice to leave out validation, for where that is not the user's choice.
    pub fn unadvised(&self) -> String {
        match self {
            Self::Setup(fault) => fault.to_string(),
            fault => fault.to_string(),
        }
    }

    pub(super) fn field(field: &'static str, expected: &'static str, text: &str) -> Self {
        Self::Field { field, expected, text: text.into() }
    }
}
