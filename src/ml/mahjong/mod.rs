//! Mahjong as data: an environment's game, and logs read into tables and training batches.

mod batches;
mod columns;
mod game;
mod logs;
mod table;

pub use batches::{BatchError, Batches, Sample};
pub use game::{Deal, Mahjong};
pub use logs::{Fault, Faults, Logs, ReadError};
pub use table::{DealTable, Kind};
