//! Tables in and out, as Arrow record batches and as CSV or JSON. Nothing here knows a game.

mod batches;
pub mod builders;
pub mod cells;
mod column;
mod from_csv;
mod from_json;
mod incoming;
mod layout;
pub mod nested;
mod to_csv;

pub use batches::{Merger, take};
pub use cells::{Style, cells, lossy};
pub use column::{Column, Rows};
pub use from_csv::csv_stream;
pub use from_json::{JsonBatch, JsonRows, is_json, is_json_name};
pub use incoming::{BATCH_BYTES, Incoming, Stream, TableFormat};
pub use layout::{ColumnError, Layout, TableOf, schema};
pub use to_csv::{csv_header, csv_rows};
