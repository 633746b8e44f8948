//! Games as Fairy-Stockfish's variants.ini defines them. What it would play otherwise than these
//! rules do is refused, in both directions.

mod config;
mod pieces;
mod read;
mod sections;
mod types;
mod write;

pub use sections::MAX_INI_BYTES;
