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
    /// The bits of an `f64`, likewise.
    Double,
    /// A hash, which no float could hold.
    Hash,
    /// A whole number, such as that of a row.
    Index,
}

/// Why a value has no word, with its text.
pub enum Unfit {
    /// It is no such number, which is the fault of its row.
    Text(String),
    /// It is a whole number that the float would change, which is the fault of the type.
    Rounded(String),
}

/// Gives the word of a row.
pub type Words<'a> = Box<dyn FnMut(usize) -> Result<u64, Unfit> + 'a>;

fn bits(float: f32) -> u64 {
    float.to_bits().into()
}

fn parse_float(text: &str) -> Option<f64> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    match f64::from_str(text) {
        Ok(number) => Some(number),
        Err(_) if is("true") || is("false") => Some(is("true").into()),
        Err(_) if NULLS.into_iter().any(is) => Some(f64::NAN),
        // A typographer's minus.
        Err(_) => f64::from_str(text.strip_prefix('−')?).ok().map(|number| -number),
    }
}

/// Whether it is a whole number, of a size at which an `f64` tells each from the next.
fn is_whole(number: f64) -> bool {
    number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64 && number.fract() == 0.0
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

    /// For a NumPy type that the user has chosen.
    pub(super) fn of_dtype(dtype: &str) -> Option<Self> {
        match dtype {
            "float32" => Some(Self::Float),
            "float64" => Some(Self::Double),
            "uint64" => Some(Self::Hash),
            "int64" => Some(Self::Index),
            _ => None,
        }
    }

    /// A reader of a user's column, if that holds numbers or text. Unless it `may_round`, no whole
    /// number is changed.
    pub(super) fn words(self, column: &ArrayRef, may_round: bool) -> Option<Words<'_>> {
        macro_rules! floats {
            ($kind:ty, $convert:ident) => {{
                let values = column.as_primitive::<$kind>();
                Some(Box::new(move |row| match values.is_null(row) {
                    true => Ok(bits(f32::NAN)),
                    false => Self::Float.$convert(values.value(row).into(), may_round),
                }))
            }};
        }
        match column.data_type() {
            kind if !is_numeric(kind) && !is_text(kind, false) => None,
            DataType::Float32 if self == Self::Double => {
                let values = column.as_primitive::<Float32Type>();
                let float = |row| if values.is_null(row) { f32::NAN } else { values.value(row) };
                Some(Box::new(move |row| Ok(f64::from(float(row)).to_bits())))
            }
            DataType::Int64 if self != Self::Float && column.null_count() == 0 => {
                let values = column.as_primitive::<Int64Type>();
                Some(Box::new(move |row| self.integer(values.value(row).into(), may_round)))
            }
            _ if self != Self::Float => self.parsed(column, may_round),
            DataType::Int8 => floats!(Int8Type, integer),
            DataType::Int16 => floats!(Int16Type, integer),
            DataType::Int32 => floats!(Int32Type, integer),
            DataType::Int64 => floats!(Int64Type, integer),
            DataType::UInt8 => floats!(UInt8Type, integer),
            DataType::UInt16 => floats!(UInt16Type, integer),
            DataType::UInt32 => floats!(UInt32Type, integer),
            DataType::Float32 => floats!(Float32Type, float),
            DataType::Float64 => floats!(Float64Type, float),
            _ => self.parsed(column, may_round),
        }
    }

    #[inline]
    fn integer(self, number: i128, may_round: bool) -> Result<u64, Unfit> {
        let rounded = || Unfit::Rounded(number.to_string());
        let text = || Unfit::Text(number.to_string());
        match self {
            Self::Float if number.unsigned_abs() <= 1 << f32::MANTISSA_DIGITS => {
                Ok(bits(number as i32 as f32))
            }
            Self::Float if may_round || number as f32 as i128 == number => Ok(bits(number as f32)),
            Self::Double if number as f64 as i128 == number => Ok((number as f64).to_bits()),
            Self::Float | Self::Double => Err(rounded()),
            // Databases that have no unsigned type store a hash as signed.
            Self::Hash if let Ok(hash) = u64::try_from(number) => Ok(hash),
            _ => i64::try_from(number).map(i64::cast_unsigned).map_err(|_| text()),
        }
    }

    /// pandas holds whole numbers as floats once one is missing, so these may be whole too.
    #[inline]
    fn float(self, number: f64, may_round: bool) -> Result<u64, Unfit> {
        match self {
            Self::Double => Ok(number.to_bits()),
            _ if is_whole(number) => self.integer((number as i64).into(), may_round),
            Self::Float if !may_round && number.is_finite() && (number as f32).is_infinite() => {
                Err(Unfit::Rounded(format!("{number:e}")))
            }
            Self::Float => Ok(bits(number as f32)),
            _ => Err(Unfit::Text(number.to_string())),
        }
    }

    fn parsed(self, column: &ArrayRef, may_round: bool) -> Option<Words<'_>> {
        let cells = cells(column, Style::Iso)?;
        let mut bytes = Vec::new();
        Some(Box::new(move |row| {
            bytes.clear();
            cells(row, &mut bytes);
            let text = lossy(&bytes);
            let text = text.trim();
            let word = match i128::from_str(text) {
                Ok(number) => Some(self.integer(number, may_round)),
                Err(_) => parse_float(text).map(|number| self.float(number, may_round)),
            };
            match word {
                None | Some(Err(Unfit::Text(_))) => Err(Unfit::Text(text.into())),
                Some(word) => word,
            }
        }))
    }

    pub(super) fn is_null(self, word: u64) -> bool {
        match self {
            Self::Float => f32::from_bits(word as u32).is_nan(),
            Self::Double => f64::from_bits(word).is_nan(),
            Self::Hash | Self::Index => false,
        }
    }

    /// As in "which is not a number".
    pub(super) fn noun(self) -> &'static str {
        if matches!(self, Self::Float | Self::Double) { "a number" } else { "a whole number" }
    }
}
