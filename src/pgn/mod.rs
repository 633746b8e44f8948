//! From bytes to checked games and tables.
//!
//! A [`Source`] is decompressed and cut into chunks of whole games. A [`Scan`] parses chunks on
//! several threads and hands each [`Game`] to a [`Collector`], in an order that no thread count changes.

mod annotations;
mod chunks;
mod error;
mod filter;
mod game;
mod lexer;
mod parser;
mod record;
mod replay;
mod scan;
mod shards;
mod source;
mod stride;
mod tags;
mod tally;
mod text;
mod words;

#[cfg(test)]
mod tests;

pub use annotations::{Eval, clock, eval};
pub use error::{Cause, PgnError, ScanError};
pub use filter::{Filter, Speed};
pub use game::{Game, GameResult};
pub use record::{Line, Record, Records};
pub use scan::{Collector, OnError, Options, Origin, Report, Scan};
pub use shards::find_cuts;
pub use source::{Decoder, Encoding, Part, Source};
pub use stride::Stride;
pub use tags::{Date, Tags};
pub use tally::Tally;

/// The most bytes that one game may take. Real ones, engine analysis included, stay under 1 MiB.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// How deep variations may nest.
pub const MAX_NESTING: usize = 1000;
/// The most tags that one game may have.
pub const MAX_TAGS: usize = 1000;
