//! Reading sources in chunks of whole games.

mod chunks;
mod copies;
mod ending;
mod filter;
mod games;
mod given;
mod line;
mod material;
mod pattern;
mod positions;
mod records;
mod rows;
mod shards;
mod stream;
mod tag_filter;
mod tally;

#[cfg(test)]
mod tests;

pub use chunks::{Chunk, Pgn};
pub use copies::{Copier, CopyError, Unique};
pub use filter::{Filter, Promotion};
pub use games::{Games, Scan, Stride};
pub use given::GivenGame;
pub use line::{BadLine, Line};
pub use material::{BadMaterial, Material};
pub use pattern::Pattern;
pub use positions::{GameTest, PositionFilter, PositionTest};
pub use records::{Record, Records};
pub use rows::{RowChunk, Rows};
pub use shards::find_cuts;
pub use stream::GameStream;
pub use tag_filter::TagFilter;
pub use tally::Tally;
