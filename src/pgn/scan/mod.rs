//! Reading sources in chunks of whole games, on several threads, with results in file order.

mod chunks;
mod collector;
mod feed;
mod filter;
mod records;
mod report;
mod rounds;
mod shards;
mod stream;
mod stride;
mod tally;

#[cfg(test)]
mod tests;

pub use collector::{Collector, Origin};
pub use filter::Filter;
pub use records::{Record, Records};
pub use report::{OnError, Report};
pub use rounds::{Options, Scan};
pub use shards::find_cuts;
pub use stream::GameStream;
pub use stride::Stride;
pub use tally::Tally;
