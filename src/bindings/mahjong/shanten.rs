//! `shanten`, for arrays of hands.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::args;
use crate::args::{Int, Object, threads};
use crate::arrays::{import_numpy, zeros};
use crate::detach::interruptible;
use crate::errors::{self, OrRaise, PieceworksError, Raise};
use base::parallel;
use mahjong::shanten::{Count, Suits, shanten_rows};
use mahjong::{KINDS, TileError};

/// Enough rows to be worth waking a thread for.
const ROWS_PER_JOB: usize = 1 << 14;

enum Voids {
    Same(Suits),
    ByRow(Vec<Suits>),
}

/// A C-contiguous, aligned array in this machine's byte order: `value` itself, if it is one.
fn plain_array<'py>(value: &Object<'py>) -> PyResult<Bound<'py, PyUntypedArray>> {
    if let Ok(array) = value.cast::<PyUntypedArray>()
        && array.is_c_contiguous()
        && array.is_aligned()
        && array.dtype().is_native_byteorder() != Some(false)
    {
        return Ok(array.clone());
    }
    let array = value.py().import("numpy")?.call_method1("asarray", (value,))?;
    let native = array.getattr("dtype")?.call_method1("newbyteorder", ("=",))?;
    Ok(array.call_method1("astype", (native, "C"))?.cast_into()?)
}

fn read_voids(void: &Object<'_>, rows: usize) -> PyResult<Voids> {
    let count = match void.len() {
        Ok(count) if !void.is_instance_of::<PyString>() => count,
        _ => return Ok(Voids::Same(Suits::Without(args::suit(void)?))),
    };
    if count != rows {
        let message = format!("void must be one suit, or one for each of {rows} rows, not {count}");
        return Err(errors::TileError::new_err(message));
    }
    let in_row = |row, cause| TileError::Row { row, cause: Box::new(cause) }.raised();
    let mut voids = Vec::with_capacity(rows);
    if let Ok(array) = void.cast::<PyUntypedArray>()
        && array.ndim() == 1
        && matches!((array.dtype().kind(), array.dtype().itemsize()), (b'i', _) | (b'u', ..8))
    {
        let wide = array.call_method1("astype", ("int64", "C"))?.cast_into::<PyArray1<i64>>()?;
        for (row, &number) in wide.try_readonly()?.as_slice()?.iter().enumerate() {
            let suit = args::suit_number(Int(number.into())).map_err(|cause| in_row(row, cause))?;
            voids.push(Suits::Without(suit));
        }
    } else {
        for item in void.try_iter()?.take(rows) {
            let item = item?;
            voids.push(if item.is_none() {
                Suits::AnyTwo
            } else {
                Suits::Without(args::suit(&item)?)
            });
        }
    }
    if voids.len() < rows {
        return Err(PieceworksError::new_err("void gave fewer suits than its length"));
    }
    Ok(Voids::ByRow(voids))
}

struct Batch {
    voids: Voids,
    seven_pairs: bool,
    threads: usize,
}

impl Batch {
    fn run<T: Count + Element>(&self, counts: &Object<'_>, out: &mut [i8]) -> PyResult<()> {
        let counts = counts.cast::<PyArray2<T>>()?.try_readonly()?;
        let (rows, _) = counts.as_slice()?.as_chunks::<KINDS>();
        let jobs = rows.chunks(ROWS_PER_JOB).zip(out.chunks_mut(ROWS_PER_JOB)).enumerate();
        let results = interruptible(counts.py(), |stop| {
            parallel::map(self.threads, stop, jobs, |(job, (rows, out))| {
                let first = job * ROWS_PER_JOB;
                let pairs = self.seven_pairs;
                match &self.voids {
                    Voids::Same(suits) => shanten_rows(rows, first, |_| *suits, pairs, out),
                    Voids::ByRow(suits) => shanten_rows(rows, first, |row| suits[row], pairs, out),
                }
            })
        })?
        .or_raise()?;
        results.into_iter().collect::<Result<(), _>>().or_raise()
    }
}

/// The shanten of many hands: an N×27 array of counts gives N int8. -1 is a win.
///
/// Each row holds the standing tiles, by `Tile.kind`: 13 or 14, less three for each meld. `void` is
/// one suit, or one for each row; None takes the best choice. `any_suits=True` lets a winning hand
/// use all three suits, and `seven_pairs=False` admits only four sets and a pair.
#[pyfunction]
#[pyo3(signature = (counts, *, void = None, any_suits = false, seven_pairs = true, threads = None))]
pub fn shanten<'py>(
    counts: &Object<'py>,
    void: Option<&Object<'py>>,
    any_suits: bool,
    seven_pairs: bool,
    threads: Option<Int>,
) -> PyResult<Object<'py>> {
    let py = counts.py();
    import_numpy(py)?;
    let array = plain_array(counts)?;
    let dtype = array.dtype();
    let rows = match *array.shape() {
        [0] | [0, KINDS] => 0,
        _ if !matches!(dtype.kind(), b'i' | b'u') => {
            let message = format!("counts must be an array of integers, not of {dtype}");
            return Err(PyTypeError::new_err(message));
        }
        [rows, KINDS] => rows,
        _ => {
            let shape = array.getattr("shape")?;
            let message =
                format!("counts must have shape (N, 27), a row for each hand, not {shape}");
            return Err(errors::TileError::new_err(message));
        }
    };
    let voids = match (void, any_suits) {
        (None, false) => Voids::Same(Suits::AnyTwo),
        (None, true) => Voids::Same(Suits::All),
        (Some(void), false) => read_voids(void, rows)?,
        (Some(_), true) => {
            return Err(PieceworksError::new_err("any_suits=True leaves no suit to be void"));
        }
    };
    // Counting the cores costs more than a small batch does.
    let threads = threads.or((rows <= ROWS_PER_JOB).then_some(Int(1)));
    let batch = Batch { voids, seven_pairs, threads: self::threads(threads)? };
    let mut result = zeros(py, &[rows])?;
    let out = result.as_slice_mut()?;
    match (dtype.kind(), dtype.itemsize()) {
        _ if rows == 0 => {}
        (b'u', 1) => batch.run::<u8>(&array, out)?,
        (b'u', 2) => batch.run::<u16>(&array, out)?,
        (b'u', 4) => batch.run::<u32>(&array, out)?,
        (b'u', _) => batch.run::<u64>(&array, out)?,
        (_, 1) => batch.run::<i8>(&array, out)?,
        (_, 2) => batch.run::<i16>(&array, out)?,
        (_, 4) => batch.run::<i32>(&array, out)?,
        _ => batch.run::<i64>(&array, out)?,
    }
    Ok(result.as_any().clone())
}
