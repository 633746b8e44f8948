//! Mahjong logs, read into tables.

mod columns;
mod logs;
mod table;

pub use logs::{BadLog, Entry, JsonLines, Log, LogJob, Logs};
pub use table::{DealTable, RowPer};
