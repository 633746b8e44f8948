//! From the names of columns to a schema, and to record batches.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema, SchemaRef};

use crate::column::{Column, Rows};
use base::text::quoted;
use input::{Collector, Origin, Subject};

/// Stored in the schema's metadata, and so in Parquet files. The meaning of a column never changes
/// within a version.
const FORMAT_VERSION: &str = "1";

#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    #[error("the {table} table has no column {}. It has: {known}", quoted(.name))]
    Unknown { table: &'static str, name: String, known: String },
    #[error("the column {} is asked for twice", quoted(.0))]
    Repeated(String),
    #[error("columns is empty")]
    Empty,
}

/// `empty` gives a column with no rows, and `known` lists the names for an error.
pub fn schema(
    table: &'static str,
    names: &[impl AsRef<str>],
    empty: impl Fn(&str) -> Option<ArrayRef>,
    known: impl Fn() -> String,
) -> Result<SchemaRef, ColumnError> {
    let mut fields: Vec<Field> = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        if fields.iter().any(|field| field.name() == name) {
            return Err(ColumnError::Repeated(name.into()));
        }
        let unknown = || ColumnError::Unknown { table, name: name.into(), known: known() };
        fields.push(Field::new(name, empty(name).ok_or_else(unknown)?.data_type().clone(), true));
    }
    if fields.is_empty() {
        return Err(ColumnError::Empty);
    }
    let metadata = [("pieceworks.table", table), ("pieceworks.format", FORMAT_VERSION)];
    let metadata: HashMap<String, String> =
        metadata.map(|(key, value)| (key.into(), value.into())).into();
    Ok(Arc::new(Schema::new_with_metadata(fields, metadata)))
}

/// A table that is made in a pass over some records.
pub trait TableOf<S: Subject>: Send + Sync + 'static {
    type Error: Send;

    fn schema(&self) -> &SchemaRef;

    /// What becomes of a bad record that is not left out, as in "kept as null".
    fn kept(&self) -> &'static str;

    fn collector(&self) -> impl Collector<S, Output = Result<RecordBatch, Self::Error>>;
}

type Lookup<R> = Box<dyn Fn(&str) -> Option<Column<R>> + Send + Sync>;

/// The chosen columns of a table.
pub struct Layout<R: Rows> {
    pub schema: SchemaRef,
    column: Lookup<R>,
}

impl<R: Rows> Layout<R> {
    /// With no `names`, it has the `defaults`. `known` lists every name, for an error.
    pub fn new(
        table: &'static str,
        names: Option<Vec<String>>,
        defaults: &[&str],
        known: impl Fn() -> String,
        column: impl Fn(&str) -> Option<Column<R>> + Send + Sync + 'static,
    ) -> Result<Self, ColumnError> {
        let names = names.unwrap_or_else(|| defaults.iter().map(|&name| name.into()).collect());
        let empty = |name: &str| Some(column(name)?.finish(&Origin::default()));
        Ok(Self { schema: schema(table, &names, empty, known)?, column: Box::new(column) })
    }

    /// With no rows yet.
    pub fn columns(&self) -> Vec<Column<R>> {
        self.schema.fields().iter().filter_map(|field| (self.column)(field.name())).collect()
    }

    pub fn batch(&self, columns: Vec<Column<R>>, origin: &Origin) -> RecordBatch {
        let arrays = columns.into_iter().map(|column| column.finish(origin)).collect();
        let batch = RecordBatch::try_new(self.schema.clone(), arrays);
        batch.expect("every column has a value for each row")
    }
}
