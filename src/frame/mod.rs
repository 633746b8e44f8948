//! The games table and the moves table, as Arrow record batches.

mod batches;
mod builders;
mod columns;

use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema, SchemaRef};

use crate::chess::{Play, Position};
use crate::pgn::{Collector, Game, Origin, ScanError};
use crate::text::quoted;
pub use batches::{Merger, maps_as_lists};
use columns::{Column, Rows};

/// Stored in the schema's metadata, and so in Parquet files. The meaning of a column never changes
/// within a version.
pub const FORMAT_VERSION: &str = "1";
/// Arrow's offsets have 32 bits, and one game's tags repeated for a million moves would pass them.
const MAX_REPEATED_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Moves,
}

#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    #[error("the {table} table has no column {}. It has: {known}, and tag:Name for any tag", quoted(.name))]
    Unknown { table: &'static str, name: String, known: String },
    #[error("the column {} is asked for twice", quoted(.0))]
    Repeated(String),
    #[error("columns is empty")]
    Empty,
}

/// Which table, with which columns.
#[derive(Debug)]
pub struct Table {
    kind: Kind,
    schema: SchemaRef,
}

impl Table {
    pub fn new(kind: Kind, names: Option<Vec<String>>) -> Result<Self, ColumnError> {
        let table = if kind == Kind::Games { "games" } else { "moves" };
        let names = names
            .unwrap_or_else(|| columns::defaults(kind).iter().map(|&name| name.into()).collect());
        let mut fields = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if names[..index].contains(name) {
                return Err(ColumnError::Repeated(name.clone()));
            }
            let unknown = || ColumnError::Unknown {
                table,
                name: name.clone(),
                known: columns::names(kind).join(", "),
            };
            let empty = columns::column(kind, name).ok_or_else(unknown)?.finish(&Origin::default());
            fields.push(Field::new(name, empty.data_type().clone(), true));
        }
        if fields.is_empty() {
            return Err(ColumnError::Empty);
        }
        let metadata = [("pieceworks.table", table), ("pieceworks.format", FORMAT_VERSION)];
        let metadata: std::collections::HashMap<String, String> =
            metadata.map(|(key, value)| (key.into(), value.into())).into();
        Ok(Self { kind, schema: Arc::new(Schema::new_with_metadata(fields, metadata)) })
    }

    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub fn collector(&self) -> Batch<'_> {
        let columns = self
            .schema
            .fields()
            .iter()
            .filter_map(|field| columns::column(self.kind, field.name()))
            .collect();
        Batch {
            table: self,
            columns,
            positions: Vec::new(),
            rows: 0,
            room: Some(MAX_REPEATED_BYTES),
        }
    }
}

/// The rows of one chunk.
pub struct Batch<'a> {
    table: &'a Table,
    columns: Vec<Box<dyn Column>>,
    /// Those of the current game, if a column needs them.
    positions: Vec<(Position, Play)>,
    rows: usize,
    /// `None` once too much has been repeated.
    room: Option<usize>,
}

impl Collector for Batch<'_> {
    type Output = Result<RecordBatch, ScanError>;

    fn game(&mut self, game: &Game) {
        self.positions.clear();
        if self.columns.iter().any(|column| column.needs_positions()) {
            self.positions.extend(game.positions());
        }
        let count = if self.table.kind == Kind::Games { 1 } else { game.plays.len() };
        self.rows += count;
        let mut rows = Rows { game, positions: &self.positions, count, room: &mut self.room };
        self.columns.iter_mut().for_each(|column| column.add(&mut rows));
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        self.room.ok_or(ScanError::TooWide)?;
        let arrays = self.columns.into_iter().map(|column| column.finish(origin)).collect();
        let options = RecordBatchOptions::new().with_row_count(Some(self.rows));
        Ok(RecordBatch::try_new_with_options(self.table.schema.clone(), arrays, &options)
            .expect("every column has a value for each row"))
    }
}
