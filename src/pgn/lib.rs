//! From bytes to checked games, and from games back to text.
//!
//! A source is text, which [`Pgn`] cuts into chunks of whole games, or else [`Rows`] or trees. A
//! [`Scan`] reads the chunks on several threads, and hands each [`Game`] to a collector.
//! A [`Tree`] holds one game for editing, and [`write_game`] writes it.

mod error;
mod limits;
mod packed;
mod parse;
mod scan;
mod text;
mod tree;
mod values;
mod write;

pub use error::{Cause, PgnError, ScanError};
pub use limits::{MAX_GAME_BYTES, MAX_NESTING, MAX_PLIES, MAX_TAGS};
pub use packed::VERSION as PACKED_VERSION;
pub use parse::{
    Dialect, Game, Parser, Row, Rulebook, Strip, Tags, explain, has_tags, is_known_variant,
    variant_name,
};
pub use scan::{
    BadLine, BadMaterial, Chunk, Copier, CopyError, Filter, GameStream, GameTest, Games, GivenGame,
    Line, Material, Pattern, Pgn, PositionFilter, PositionTest, Promotion, Record, Records,
    RowChunk, Rows, Scan, Stride, TagFilter, Tally, Unique, find_cuts,
};
pub use tree::{EditError, FlatLine, NodeId, Tree};
pub use values::{
    Date, Eval, GameResult, Speed, TimeControl, View, WrittenEval, clock, depth, elapsed, eval,
    is_remark, rating, with_clock, with_eval, without_zero_decimals,
};
pub use write::{TagList, WriteError, Written, start_tags, write_game};
