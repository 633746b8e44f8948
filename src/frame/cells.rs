//! The values of any Arrow array as text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::as_datetime;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::{DataType, TimeUnit};

use base::text::{listed, quoted};
use input::ReadError;

/// Why the columns of a table will not do.
#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error("there is no column {}. The columns are {}", quoted(.wanted), names(.found))]
    Missing { wanted: String, found: Vec<String> },
    #[error("the column {} could be {}", quoted(.wanted), listed(.found.iter().map(|name| quoted(name)), "or"))]
    Ambiguous { wanted: String, found: Vec<String> },
    #[error("the column {} must hold text, not {found}", quoted(.name))]
    NotText { name: String, found: DataType },
    #[error("the column {} holds {found}, which cannot be read: leave it out", quoted(.name))]
    Unreadable { name: String, found: DataType },
    #[error("there are {found} columns, which is past the limit of {most}")]
    TooMany { found: usize, most: usize },
}

impl LayoutError {
    /// As the error of the source `name`.
    pub fn of_source(self, name: &str) -> ReadError {
        match self {
            Self::TooMany { .. } => ReadError::past_limit(name, self),
            _ => ReadError::malformed(name, self),
        }
    }
}

fn names(found: &[String]) -> String {
    if found.is_empty() {
        "none".into()
    } else {
        listed(found.iter().map(|name| quoted(name)), "and")
    }
}

/// Whether a name is the one that was asked for, but for its letter case and padding.
pub fn is_named(name: &str, wanted: &str) -> bool {
    let lower = |text: &str| text.trim().to_lowercase();
    name.trim().eq_ignore_ascii_case(wanted) || !name.is_ascii() && lower(name) == lower(wanted)
}

/// The place of a column, in another letter case if need be.
pub fn find_column(names: &[String], wanted: &str) -> Result<usize, LayoutError> {
    let all = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..names.len()).filter(|&at| fits(&names[at])))
    };
    let mut found = all(&|name| name == wanted);
    if found.is_empty() {
        found = all(&|name| is_named(name, wanted));
    }
    let wanted = wanted.into();
    match found[..] {
        [one] => Ok(one),
        [] => Err(LayoutError::Missing { wanted, found: names.to_vec() }),
        _ => Err(LayoutError::Ambiguous {
            wanted,
            found: found.iter().map(|&at| names[at].clone()).collect(),
        }),
    }
}

/// Whether the values are text or bytes, or with `lists`, lists of those. Nulls alone could be any.
pub fn is_text(kind: &DataType, lists: bool) -> bool {
    use DataType::*;
    match kind {
        Null | Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView
        | FixedSizeBinary(_) => true,
        Dictionary(_, values) => is_text(values, lists),
        RunEndEncoded(_, values) => is_text(values.data_type(), lists),
        List(item)
        | LargeList(item)
        | ListView(item)
        | LargeListView(item)
        | FixedSizeList(item, _) => lists && is_text(item.data_type(), false),
        _ => false,
    }
}

/// Appends the value of a row. False, with nothing appended, if it is null.
pub type Cells<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> bool + 'a>;

/// How dates are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Pgn,
    Iso,
}

/// What stands for a null within a list.
const NULL_ITEM: &[u8] = b"null";

fn valid<'a>(array: &'a dyn Array, write: impl Fn(usize, &mut Vec<u8>) -> bool + 'a) -> Cells<'a> {
    let nulls = array.nulls();
    Box::new(move |row, out| nulls.is_none_or(|nulls| nulls.is_valid(row)) && write(row, out))
}

/// Gives the value of a row where it lies, unless that is null.
pub type Slices<'a> = Box<dyn Fn(usize) -> Option<&'a [u8]> + 'a>;

/// `None` unless the array holds its values as their text.
pub fn slices(array: &dyn Array) -> Option<Slices<'_>> {
    macro_rules! text {
        ($values:expr) => {{
            let values = $values;
            Box::new(move |row| values.is_valid(row).then(|| values.value(row).as_ref()))
        }};
    }
    Some(match array.data_type() {
        DataType::Utf8 => text!(array.as_string::<i32>()),
        DataType::LargeUtf8 => text!(array.as_string::<i64>()),
        DataType::Utf8View => text!(array.as_string_view()),
        DataType::Binary => text!(array.as_binary::<i32>()),
        DataType::LargeBinary => text!(array.as_binary::<i64>()),
        DataType::BinaryView => text!(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => text!(array.as_fixed_size_binary()),
        _ => return None,
    })
}

fn shown<'a, T: ArrowPrimitiveType, D: Display>(
    array: &'a dyn Array,
    show: impl Fn(T::Native) -> Option<D> + 'a,
) -> Cells<'a> {
    let values = array.as_primitive::<T>().values();
    valid(array, move |row, out| {
        show(values[row]).is_some_and(|value| write!(out, "{value}").is_ok())
    })
}

/// NaN is pandas's null, and a whole number with it becomes a float, which is written without a point.
fn float<F: Into<f64> + Copy>(value: F) -> Option<F> {
    Some(value).filter(|&value| !value.into().is_nan())
}

fn moment<'a, T: ArrowPrimitiveType<Native: Into<i64>>>(
    array: &'a dyn Array,
    style: Style,
) -> Cells<'a> {
    let (is_date, is_zoned) = match array.data_type() {
        DataType::Timestamp(_, zone) => (false, zone.is_some()),
        _ => (true, false),
    };
    shown::<T, _>(array, move |value| {
        let moment = as_datetime::<T>(value.into())?;
        let (date, time) = (moment.date().to_string(), moment.time());
        Some(match style {
            // pandas holds a date as its midnight.
            Style::Pgn if time == Default::default() => date.replace('-', "."),
            Style::Pgn => format!("{} {time}", date.replace('-', ".")),
            Style::Iso if is_date => date,
            Style::Iso => format!("{date}T{time}{}", if is_zoned { "Z" } else { "" }),
        })
    })
}

fn time_of_day<'a, T: ArrowPrimitiveType<Native: Into<i64>>>(array: &'a dyn Array) -> Cells<'a> {
    shown::<T, _>(array, |value| arrow_array::temporal_conversions::as_time::<T>(value.into()))
}

fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, per_second: f64) -> Cells<'_> {
    shown::<T, _>(array, move |value| Some(value as f64 / per_second))
}

fn decimal<T: DecimalType>(array: &dyn Array) -> Cells<'_> {
    let decimals = array.as_primitive::<T>();
    valid(array, |row, out| out.write_all(decimals.value_as_string(row).as_bytes()).is_ok())
}

/// The items with spaces between them.
fn list<'a>(
    array: &'a dyn Array,
    items: Cells<'a>,
    range: impl Fn(usize) -> (i64, i64) + 'a,
) -> Cells<'a> {
    valid(array, move |row, out| {
        let (start, length) = range(row);
        for item in start..start + length {
            if item > start {
                out.push(b' ');
            }
            if !items(item as usize, out) {
                out.extend_from_slice(NULL_ITEM);
            }
        }
        true
    })
}

/// The pairs of a row as a JSON object, with every value as text.
fn object<'a>(
    array: &'a dyn Array,
    pairs: impl Fn(usize) -> Vec<[Option<String>; 2]> + 'a,
) -> Cells<'a> {
    valid(array, move |row, out| {
        let pair = |[key, value]: &[Option<String>; 2]| {
            format!("{}:{}", serde_json::json!(key), serde_json::json!(value))
        };
        write!(out, "{{{}}}", Vec::from_iter(pairs(row).iter().map(pair)).join(",")).is_ok()
    })
}

/// As `String::from_utf8_lossy`, but quick for sound text.
#[inline]
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// One value, on its own.
pub fn owned(cells: &Cells, row: usize) -> Option<String> {
    let mut text = Vec::new();
    cells(row, &mut text).then(|| String::from_utf8_lossy(&text).into_owned())
}

fn runs<'a, R: RunEndIndexType>(array: &'a dyn Array, style: Style) -> Option<Cells<'a>> {
    let runs = array.as_run::<R>();
    let values = cells(runs.values(), style)?;
    Some(Box::new(move |row, out| values(runs.get_physical_index(row), out)))
}

fn keyed<'a, K: ArrowDictionaryKeyType>(array: &'a dyn Array, style: Style) -> Option<Cells<'a>> {
    let dictionary = array.as_dictionary::<K>();
    let values = cells(dictionary.values(), style)?;
    Some(Box::new(move |row, out| dictionary.key(row).is_some_and(|key| values(key, out))))
}

/// `None` for the few types that have no text, such as unions.
pub fn cells(array: &ArrayRef, style: Style) -> Option<Cells<'_>> {
    use DataType::*;
    use TimeUnit::*;
    let array = array.as_ref();
    if let Some(slices) = slices(array) {
        return Some(Box::new(move |row, out| {
            slices(row).inspect(|text| out.extend_from_slice(text)).is_some()
        }));
    }
    macro_rules! lists {
        ($lists:expr, $length:ident) => {{
            let lists = $lists;
            let range = |row| (lists.value_offsets()[row] as i64, lists.$length(row) as i64);
            list(array, cells(lists.values(), style)?, range)
        }};
    }
    Some(match array.data_type() {
        Null => Box::new(|_, _| false),
        Boolean => {
            let flags = array.as_boolean();
            valid(array, |row, out| write!(out, "{}", flags.value(row)).is_ok())
        }
        Int8 => shown::<Int8Type, _>(array, Some),
        Int16 => shown::<Int16Type, _>(array, Some),
        Int32 => shown::<Int32Type, _>(array, Some),
        Int64 => shown::<Int64Type, _>(array, Some),
        UInt8 => shown::<UInt8Type, _>(array, Some),
        UInt16 => shown::<UInt16Type, _>(array, Some),
        UInt32 => shown::<UInt32Type, _>(array, Some),
        UInt64 => shown::<UInt64Type, _>(array, Some),
        Float16 => shown::<Float16Type, _>(array, float),
        Float32 => shown::<Float32Type, _>(array, float),
        Float64 => shown::<Float64Type, _>(array, float),
        Decimal32(..) => decimal::<Decimal32Type>(array),
        Decimal64(..) => decimal::<Decimal64Type>(array),
        Decimal128(..) => decimal::<Decimal128Type>(array),
        Decimal256(..) => decimal::<Decimal256Type>(array),
        Date32 => moment::<Date32Type>(array, style),
        Date64 => moment::<Date64Type>(array, style),
        Timestamp(Second, _) => moment::<TimestampSecondType>(array, style),
        Timestamp(Millisecond, _) => moment::<TimestampMillisecondType>(array, style),
        Timestamp(Microsecond, _) => moment::<TimestampMicrosecondType>(array, style),
        Timestamp(Nanosecond, _) => moment::<TimestampNanosecondType>(array, style),
        Time32(Second) => time_of_day::<Time32SecondType>(array),
        Time32(Millisecond) => time_of_day::<Time32MillisecondType>(array),
        Time64(Microsecond) => time_of_day::<Time64MicrosecondType>(array),
        Time64(Nanosecond) => time_of_day::<Time64NanosecondType>(array),
        Duration(Second) => seconds::<DurationSecondType>(array, 1.0),
        Duration(Millisecond) => seconds::<DurationMillisecondType>(array, 1e3),
        Duration(Microsecond) => seconds::<DurationMicrosecondType>(array, 1e6),
        Duration(Nanosecond) => seconds::<DurationNanosecondType>(array, 1e9),
        List(_) => lists!(array.as_list::<i32>(), value_length),
        LargeList(_) => lists!(array.as_list::<i64>(), value_length),
        ListView(_) => lists!(array.as_list_view::<i32>(), value_size),
        LargeListView(_) => lists!(array.as_list_view::<i64>(), value_size),
        &FixedSizeList(_, length) => {
            let (items, length) =
                (cells(array.as_fixed_size_list().values(), style)?, i64::from(length));
            list(array, items, move |row| (row as i64 * length, length))
        }
        Map(..) => {
            let (map, ends) = (array.as_map(), array.as_map().value_offsets());
            let sides = [cells(map.keys(), style)?, cells(map.values(), style)?];
            let pair = move |at: i32| sides.each_ref().map(|side| owned(side, at as usize));
            object(array, move |row| (ends[row]..ends[row + 1]).map(&pair).collect())
        }
        Struct(fields) => {
            let columns = array.as_struct().columns().iter().map(|column| cells(column, style));
            let columns: Vec<_> = fields.iter().zip(columns.collect::<Option<Vec<_>>>()?).collect();
            object(array, move |row| {
                columns
                    .iter()
                    .map(|(field, cells)| [Some(field.name().clone()), owned(cells, row)])
                    .collect()
            })
        }
        Dictionary(key, _) => match **key {
            Int8 => keyed::<Int8Type>(array, style)?,
            Int16 => keyed::<Int16Type>(array, style)?,
            Int32 => keyed::<Int32Type>(array, style)?,
            Int64 => keyed::<Int64Type>(array, style)?,
            UInt8 => keyed::<UInt8Type>(array, style)?,
            UInt16 => keyed::<UInt16Type>(array, style)?,
            UInt32 => keyed::<UInt32Type>(array, style)?,
            _ => keyed::<UInt64Type>(array, style)?,
        },
        RunEndEncoded(ends, _) => match ends.data_type() {
            Int16 => runs::<Int16Type>(array, style)?,
            Int32 => runs::<Int32Type>(array, style)?,
            _ => runs::<Int64Type>(array, style)?,
        },
        _ => return None,
    })
}
