//! Plain values, which know no rules.

mod ascii;
mod bitboard;
mod bitboards;
mod castling;
mod color;
mod direction;
mod mailbox;
mod moves;
mod outcome;
mod piece;
mod pockets;
mod position;
mod refusal;
mod region;
mod size;
mod square;
mod word;

pub use ascii::Ascii;
pub use bitboard::{Bitboard, SquareSet};
pub use bitboards::{Bitboards, Power, Powers};
pub use castling::{Castle, KING_FILE, Landing, Wing};
pub use color::Color;
pub use direction::Direction;
pub use mailbox::Mailbox;
pub use moves::{Move, Play, PlayKind};
pub use outcome::{Outcome, Termination};
pub use piece::{Letter, Letters, Piece};
pub use pockets::Pockets;
pub use position::Position;
pub use refusal::Refusal;
pub use size::Size;
pub use square::Square;
pub use word::{BySquare, Word};
