//! Mahjong logs, read into tables.

mod columns;
mod logs;
mod table;

pub use logs::{Fault, Faults, Log, Logs, ReadError};
pub use table::{DealTable, Kind};
