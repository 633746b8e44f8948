//! Tables in and out, as Arrow record batches and as CSV. Nothing here knows a game.

mod batches;
pub mod builders;
pub mod cells;
mod from_csv;
mod incoming;
mod schema;
mod to_csv;

pub use batches::{Merger, maps_as_lists};
pub use cells::{Style, cells, lossy};
pub use from_csv::csv_stream;
pub use incoming::{Incoming, Stream, malformed};
pub use schema::{ColumnError, schema};
pub use to_csv::{csv_header, csv_rows};
