//! Positions, moves and strategies as text: FEN, EPD, SAN and Betza.

mod betza;
mod epd;
mod fen_error;
mod fen_placement;
mod fen_read;
mod fen_write;
mod matching;
mod san;
mod syntax;

pub use betza::Dialect;
pub use epd::{EpdError, MAX_EPD_LENGTH, MoveReader, Operand, Operation, split_epd};
pub use fen_error::{FenError, FenFault};
pub use fen_read::{claimed_rights, read_castling};
pub use san::MoveFeed;
pub use syntax::{Notation, Pattern};
