//! Reading sources in chunks of whole games.

mod chunks;
mod copies;
mod filter;
mod games;
mod given;
mod material;
mod positions;
mod records;
mod rows;
mod shards;
mod stream;
mod tally;

#[cfg(test)]
mod tests;

pub use chunks::{Chunk, Pgn};
pub use copies::{Copier, CopyError, Unique};
pub use filter::Filter;
pub use games::{Games, Scan, Stride};
pub use given::GivenGame;
pub use material::{BadMaterial, Material};
pub use positions::PositionFilter;
pub use records::{Record, Records};
pub use rows::{RowChunk, Rows};
pub use shards::find_cuts;
pub use stream::GameStream;
pub use tally::Tally;
