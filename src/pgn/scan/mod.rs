//! Reading sources in chunks of whole games, on several threads, with results in file order.

mod chunks;
mod collector;
mod copies;
mod feed;
mod filter;
mod job;
mod material;
mod records;
mod report;
mod rounds;
mod shards;
mod sought;
mod stream;
mod stride;
mod tally;

#[cfg(test)]
mod tests;

pub use collector::{Collector, Origin};
pub use copies::Copier;
pub use filter::Filter;
pub use job::Options;
pub use material::{BadMaterial, Material};
pub use records::{Record, Records};
pub use report::{OnError, Report};
pub use rounds::Scan;
pub use shards::find_cuts;
pub use sought::Sought;
pub use stream::GameStream;
pub use stride::Stride;
pub use tally::Tally;
