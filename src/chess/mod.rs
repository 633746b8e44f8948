//! Chess, with movement as data.
//!
//! A [`Strategy`] says how a kind of piece moves. [`Rules`] compile strategies into tables. A
//! [`Position`] answers questions under some rules, and a [`Board`] adds the history.

mod bitboard;
mod board;
mod castling;
mod cpu;
mod engine;
mod explain;
mod fen;
mod generate;
mod key;
mod layout;
mod movement;
mod moves;
mod notation;
mod outcome;
mod perft;
mod piece;
mod position;
mod rules;
mod san;
mod scene;
mod setup;
mod square;
mod strategy;
mod tables;
pub mod text;
mod verdict;

#[cfg(test)]
mod tests;

pub use bitboard::Bitboard;
pub use board::Board;
pub use castling::{Castle, Wing};
pub use explain::Judge;
pub use fen::{FenError, FenFault, STARTING_FEN};
pub use generate::Sink;
pub use moves::{Move, Play, PlayKind};
pub use notation::{Notation, Pattern};
pub use outcome::{Outcome, Termination};
pub use perft::MAX_PERFT_DEPTH;
pub use piece::{Letter, Piece, PieceKind};
pub use position::Position;
pub use rules::{Rules, RulesError};
pub use san::MoveFeed;
pub use setup::{Right, Setup, SetupError, Validation};
pub use square::{Color, Direction, Square};
pub use strategy::{MoveType, Part, Shape, Strategy};
pub use verdict::{Reason, Verdict};
