//! What can be wrong with a FEN.

use crate::setup::SetupError;
use crate::types::Pockets;
use base::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenFault {
    #[error("it is empty")]
    Empty,
    #[error("the piece placement has {0} ranks instead of {1}")]
    RankCount(usize, u8),
    #[error("rank {rank} of the piece placement, {}, has {squares} squares instead of {files}", quoted(.text))]
    RankLength { rank: usize, text: String, squares: usize, files: u8 },
    #[error("rank {rank} of the piece placement, {}, has two numbers in a row", quoted(.text))]
    AdjacentNumbers { rank: usize, text: String },
    #[error(
        "rank {rank} of the piece placement has {symbol:?}, which is not a piece of these rules"
    )]
    UnknownPiece { rank: usize, symbol: char },
    #[error("a pocket has {0:?}, which is not a piece that can be dropped")]
    NotDroppable(char),
    #[error("the board and the pockets hold more than {} pieces", Pockets::MOST_PIECES)]
    FullPockets,
    #[error("it has pockets, which '[' begins, and these rules have no drops")]
    NoPockets,
    #[error("the {field} must be {expected}, not {}", quoted(.text))]
    Field { field: &'static str, expected: &'static str, text: String },
    #[error("unexpected {} after the last field", quoted(.0))]
    Trailing(String),
    #[error("{}{}", .0, if .0.is_optional() { " (validate=False admits such a set-up)" } else { "" })]
    Setup(#[from] SetupError),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid FEN {}: {fault}", quoted(.fen))]
pub struct FenError {
    pub fen: String,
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
