//! From the names of columns to a schema.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field, Schema, SchemaRef};

use base::text::quoted;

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
