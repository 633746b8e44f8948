//! Tables in and out, as Arrow record batches.

mod analyses;
pub mod analysis;
mod batches;
pub mod builders;
mod cells;
mod columns;
mod facts;
mod from_csv;
mod from_rows;
mod incoming;
mod positions;
mod schema;
mod table;
mod to_csv;

pub use analyses::{Analysed, analyses_batch};
pub use batches::{Merger, maps_as_lists};
pub use cells::{Style, cells, lossy};
pub use from_csv::csv_stream;
pub use incoming::{Incoming, Stream};
pub use positions::{
    Described, PositionFault, PositionStream, PositionTable, Positions, Row, Special,
};
pub use schema::{ColumnError, schema};
pub use table::{Batch, Kind, Table};
pub use to_csv::{csv_header, csv_rows};
