//! Positions, moves and strategies as text: FEN, EPD, SAN and Betza.

mod betza;
mod fen_error;
mod fen_placement;
mod fen_read;
mod fen_write;
mod san;
mod syntax;

pub use betza::Dialect;
pub use fen_error::{FenError, FenFault};
pub use san::MoveFeed;
pub use syntax::{Notation, Pattern};
