//! Tables in and out, as Arrow record batches and as CSV. Nothing here knows a game.

mod batches;
pub mod builders;
pub mod cells;
mod column;
mod from_csv;
mod incoming;
mod layout;
mod to_csv;

pub use batches::Merger;
pub use cells::{Style, cells, lossy};
pub use column::{Column, Rows};
pub use from_csv::csv_stream;
pub use incoming::{Incoming, Stream, TableFormat};
pub use layout::{ColumnError, Layout, TableOf, schema};
pub use to_csv::{csv_header, csv_rows};
