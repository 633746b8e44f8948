//! Mahjong logs, read into tables.

mod columns;
mod logs;
mod review;
mod table;

pub use logs::{BadLog, Entry, JsonLines, Log, LogJob, Logs};
pub use review::{Reviewed, review_batch};
pub use table::{DealTable, RowPer};
