//! Mahjong as data: an environment's game, and logs read into tables and training batches.

mod batches;
mod columns;
mod game;
mod logs;
mod table;

pub use batches::{BatchError, Batches, Choice, Sample};
pub use game::{Deal, Mahjong, SavedDeal};
pub use logs::{Fault, Faults, Log, Logs, ReadError};
pub use table::{DealTable, Kind};
