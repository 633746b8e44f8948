//! Tables on their way in, from Arrow or from CSV.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, make_array, new_empty_array};
use arrow_buffer::NullBuffer;
use arrow_schema::{ArrowError, DataType, Field};

use input::{Format, Jobs, ReadError};

/// The size of a batch that is made from text.
pub const BATCH_BYTES: usize = 1 << 20;
/// Room for the longest game, even if its quotes are escaped.
pub const MAX_ROW_BYTES: usize = 32 << 20;

/// Some rows.
pub struct Incoming {
    pub columns: Vec<ArrayRef>,
    /// The rows that do not fit the table, in order, each with what it has or is.
    pub faults: Vec<(usize, String)>,
}

impl Incoming {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.len())
    }
}

pub struct Stream {
    pub name: String,
    pub names: Arc<[String]>,
    /// A column of each type, with no rows.
    pub empty: Vec<ArrayRef>,
    /// Whether bytes that are not UTF-8 are a fault.
    pub is_strict: bool,
    pub batches: Box<dyn Iterator<Item = Result<Incoming, ReadError>> + Send>,
}

/// A reader of tables, which come as text or as Arrow data.
pub trait TableFormat<J>: Format<J> + 'static {
    fn rows(&self, table: Stream) -> Result<Jobs<J>, ReadError>;

    /// The names, in lower case, of the only columns that it needs, unless it needs all.
    fn only(&self) -> Option<&'static [&'static str]> {
        None
    }
}

/// A null struct makes its fields null, whatever they hold.
fn columns_of(array: ArrayRef) -> Vec<ArrayRef> {
    let Some(fields) = array.as_struct_opt() else { return vec![array] };
    let masked = |column: &ArrayRef| {
        let nulls = array.nulls().filter(|nulls| nulls.null_count() > 0)?;
        let nulls = NullBuffer::union(Some(nulls), column.nulls());
        column.to_data().into_builder().nulls(nulls).build().ok().map(make_array)
    };
    fields.columns().iter().map(|column| masked(column).unwrap_or_else(|| column.clone())).collect()
}

impl Stream {
    /// A stream of structs is a table, and any other one column.
    pub fn of_arrays(
        name: &str,
        field: &Field,
        arrays: impl Iterator<Item = Result<ArrayRef, ArrowError>> + Send + 'static,
    ) -> Self {
        let fields = match field.data_type() {
            DataType::Struct(fields) => fields.iter().map(AsRef::as_ref).collect(),
            _ => vec![field],
        };
        let own_name = name.to_owned();
        let batches = arrays.map(move |array| match array {
            Ok(array) => Ok(Incoming { columns: columns_of(array), faults: Vec::new() }),
            Err(error) => Err(ReadError::malformed(&own_name, error)),
        });
        Self {
            name: name.into(),
            names: fields.iter().map(|field| field.name().clone()).collect(),
            empty: fields.iter().map(|field| new_empty_array(field.data_type())).collect(),
            is_strict: false,
            batches: Box::new(batches),
        }
    }
}
