//! Positions, moves and strategies as text: FEN, EPD, SAN, the notations of xiangqi, and Betza.

mod betza;
mod epd;
mod fen_error;
mod fen_placement;
mod fen_read;
mod fen_write;
mod grammar;
mod matching;
mod san;
mod syntax;
mod xiangqi;

pub use betza::Dialect;
pub use epd::{EpdError, MAX_EPD_LENGTH, MoveReader, Operand, Operation, split_epd};
pub use fen_error::{FenError, FenFault};
pub use fen_read::{claimed_rights, read_castling};
pub use grammar::{Grammar, Ranks};
pub use san::MoveFeed;
pub use syntax::{Notation, Pattern};
pub use xiangqi::{Relative, XiangqiNotation};
