//! The extra columns of a batch. Whatever its type, a value is held in one word.

use std::str::FromStr;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use frame::cells::is_text;
use frame::{Style, cells, lossy};

/// How programs write a missing number, besides leaving it out.
const NULLS: [&str; 8] = ["", "null", "none", "na", "n/a", "<na>", "#n/a", "\\n"];

/// How the value of an extra column lies in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    /// The bits of an `f32`, which is NaN for null.
    Float,
    /// A hash, which no float could hold.
    Hash,
    /// The number of a row, which must be exact too.
    Index,
}

/// Gives the word of a row, or else the text that is no such number.
pub type Words<'a> = Box<dyn FnMut(usize) -> Result<u64, String> + 'a>;

fn bits(float: f32) -> u64 {
    float.to_bits().into()
}

fn parse_float(text: &str) -> Option<f32> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    match f64::from_str(text) {
        Ok(number) => Some(number as f32),
        Err(_) if is("true") || is("false") => Some(is("true").into()),
        Err(_) if NULLS.into_iter().any(is) => Some(f32::NAN),
        // A typographer's minus.
        Err(_) => f64::from_str(text.strip_prefix('−')?).ok().map(|number| -number as f32),
    }
}

/// One value of a column that [`Extra::of`] accepts.
pub fn word(column: &ArrayRef, row: usize) -> u64 {
    bits(match column.data_type() {
        DataType::UInt64 => return column.as_primitive::<UInt64Type>().value(row),
        _ if column.is_null(row) => f32::NAN,
        DataType::Int32 => column.as_primitive::<Int32Type>().value(row) as f32,
        DataType::Float64 => column.as_primitive::<Float64Type>().value(row) as f32,
        _ => column.as_boolean().value(row).into(),
    })
}

fn is_numeric(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => is_numeric(values),
        DataType::RunEndEncoded(_, values) => is_numeric(values.data_type()),
        _ => kind.is_numeric() || *kind == DataType::Boolean,
    }
}

impl Extra {
    /// For a column of one of our own tables.
    pub(super) fn of(kind: &DataType) -> Option<Self> {
        match kind {
            DataType::Int32 | DataType::Float64 | DataType::Boolean => Some(Self::Float),
            DataType::UInt64 => Some(Self::Hash),
            _ => None,
        }
    }

    /// For a user's column. It goes by the name, since CSV has no types.
    pub(super) fn named(name: &str) -> Self {
        match name {
            "key" | "key_after" | "moves_hash" => Self::Hash,
            "row" => Self::Index,
            _ => Self::Float,
        }
    }

    /// A reader of a user's column, if that holds numbers or text.
    pub(super) fn words(self, column: &ArrayRef) -> Option<Words<'_>> {
        macro_rules! floats {
            ($kind:ty) => {{
                let values = column.as_primitive::<$kind>();
                let float =
                    |row| if values.is_null(row) { f32::NAN } else { values.value(row) as f32 };
                Some(Box::new(move |row| Ok(bits(float(row)))))
            }};
        }
        match column.data_type() {
            kind if !is_numeric(kind) && !is_text(kind, false) => None,
            _ if self != Self::Float => self.parsed(column),
            DataType::Int8 => floats!(Int8Type),
            DataType::Int16 => floats!(Int16Type),
            DataType::Int32 => floats!(Int32Type),
            DataType::Int64 => floats!(Int64Type),
            DataType::UInt8 => floats!(UInt8Type),
            DataType::UInt16 => floats!(UInt16Type),
            DataType::UInt32 => floats!(UInt32Type),
            DataType::Float32 => floats!(Float32Type),
            DataType::Float64 => floats!(Float64Type),
            _ => self.parsed(column),
        }
    }

    fn parsed(self, column: &ArrayRef) -> Option<Words<'_>> {
        let cells = cells(column, Style::Iso)?;
        let mut bytes = Vec::new();
        Some(Box::new(move |row| {
            bytes.clear();
            cells(row, &mut bytes);
            let text = lossy(&bytes);
            let text = text.trim();
            let signed = || i64::from_str(text).ok().map(i64::cast_unsigned);
            let word = match self {
                Self::Float => parse_float(text).map(bits),
                Self::Hash => u64::from_str(text).ok().or_else(signed),
                Self::Index => signed(),
            };
            word.ok_or_else(|| text.to_owned())
        }))
    }

    /// As in "which is not a number".
    pub(super) fn noun(self) -> &'static str {
        if self == Self::Float { "a number" } else { "a whole number" }
    }
}
