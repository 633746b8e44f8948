//! Chess and its variants, with movement as data.
//!
//! A [`Strategy`] says how a kind of piece moves. [`Rules`] are a whole game: its pieces, compiled
//! into tables, its board, its start and its [`Laws`]. A [`Position`] answers questions under some
//! rules, and a [`Board`] adds the history.
//!
//! ```
//! use chess::{Board, Notation, Rules};
//!
//! let rules = Rules::standard();
//! let mut board = Board::new(rules.clone(), rules.start());
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     let notation = Notation::parse(text.as_bytes()).unwrap();
//!     board.push(board.position().resolve(rules, notation).unwrap());
//! }
//! assert_eq!(board.outcome(false).unwrap().result(), "0-1");
//! ```
//!
//! Each folder uses only those before it: `types`, `rules`, `position`, `variant`, `movegen`,
//! `setup`, `notation`, `explain`, `game`, `fairy`.

#![deny(missing_docs)]

mod explain;
mod fairy;
mod game;
mod movegen;
mod notation;
mod position;
mod rules;
mod setup;
mod types;
mod variant;

#[cfg(test)]
mod tests;

pub use explain::{Judge, Reason, Verdict};
pub use fairy::MAX_INI_BYTES;
pub use game::{Board, Changes, Edit};
pub use movegen::{Lookup, MAX_PERFT_DEPTH, Sight, Sink, Survey};
pub use notation::{
    EpdError, FenError, FenFault, Grammar, MAX_EPD_LENGTH, MoveFeed, MoveReader, Notation, Operand,
    Operation, Pattern, Ranks, Relative, XiangqiNotation, split_epd,
};
pub use rules::{
    Component, Counting, Files, Laws, Limits, MoveType, PieceKind, Regions, Restriction, Rules,
    RulesError, Setting, Shape, Strategy, Worth, Zone,
};
pub use setup::{Right, Setup, SetupError, Validation};
pub use types::{
    Bitboard, Castle, Color, Direction, Landing, Letter, Letters, Move, Outcome, Piece, Play,
    PlayKind, Position, Size, Square, SquareSet, Termination, Wing, Word,
};
pub use variant::STARTING_FEN;
