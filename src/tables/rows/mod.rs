//! The rows of a table as games.

mod arrow;
mod dates;
mod draft;
pub(crate) mod json;
mod keys;
mod moves;
mod names;
mod numbers;
mod sites;

use frame::{Stream, TableFormat, csv_stream, is_json, is_json_name};
use input::{Format, Jobs, ReadError, Text};
use pgn::Chunk;

pub use draft::Columns;

/// What a table can be.
pub(crate) const TABLE: &str = "CSV, JSON or a Parquet file given by its path";

/// Whether a member of a zip archive is named as a table.
pub(crate) fn is_table(name: &str) -> bool {
    name.ends_with(".csv") || name.ends_with(".tsv") || is_json_name(name)
}

impl Format<Chunk> for Columns {
    fn name(&self) -> &'static str {
        TABLE
    }

    fn matches(&self, name: &str, _: &[u8]) -> bool {
        is_table(name)
    }

    fn jobs(&self, text: Text) -> Result<Jobs<Chunk>, ReadError> {
        if is_json(&text.head) {
            return json::games(text, self);
        }
        self.rows(csv_stream(text, &self.moves, false)?)
    }
}

impl TableFormat<Chunk> for Columns {
    fn rows(&self, table: Stream) -> Result<Jobs<Chunk>, ReadError> {
        arrow::games(table, self)
    }

    /// A packed game has its rules and its start, and `error` says why a row has none.
    fn only(&self) -> Option<&'static [&'static str]> {
        let is_enough = !self.has_tags && self.fen.is_none() && draft::is_named_packed(&self.moves);
        is_enough.then_some(&["packed", "error"])
    }
}
