//! From bytes to checked games, and from games back to text.
//!
//! A [`Source`] is decompressed and cut into chunks of whole games. A [`Scan`] parses chunks on
//! several threads and hands each [`Game`] to a [`Collector`], in an order that no thread count changes.
//! A [`Tree`] holds one game for editing, and [`write_game`] writes it.

mod error;
mod input;
mod limits;
mod parse;
mod scan;
mod text;
mod tree;
mod values;
mod write;

pub use error::{Cause, PgnError, ScanError};
pub use input::{
    Decoder, Encoding, Extent, Member, OpenRows, Opened, Reader, Row, RowChunk, RowChunks, Source,
    Unzip, failure,
};
pub use limits::{MAX_GAME_BYTES, MAX_NESTING, MAX_TAGS};
pub use parse::{Dialect, Game, Parser, Rulebook, Strip, Tags, ends_with_result, variant_name};
pub use scan::{
    BadMaterial, Collector, Copier, Filter, GameStream, Material, OnError, Options, Origin, Record,
    Records, Report, Scan, Sought, Stride, Tally, find_cuts,
};
pub use text::decode;
pub use tree::{EditError, FlatLine, NodeId, Tree};
pub use values::{Date, Eval, GameResult, Speed, TimeControl, clock, eval, with_clock, with_eval};
pub use write::{TagList, WriteError, Written, start_tags, write_game};
