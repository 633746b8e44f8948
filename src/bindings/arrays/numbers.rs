//! Arguments that hold one number, or one flag, for each of many games.

use numpy::prelude::*;
use numpy::{PyArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFrozenSet, PySet, PyString};

use crate::args::{Int, Object, type_name};
use crate::arrow::arrow_stream;
use crate::detach::{interruptible, survive_exit};
use crate::errors::{ActionError, OrRaise, PieceworksError};
use base::memory;
use base::parallel::Stop;
use frame::{Stream, Style, cells, lossy};

/// The items of an ordered iterable that is not text, up to one more than `count`.
fn items<'py>(values: &Object<'py>, count: usize) -> PyResult<Option<Vec<Object<'py>>>> {
    let is_text = values.is_instance_of::<PyString>()
        || values.is_instance_of::<PyBytes>()
        || values.is_instance_of::<PyByteArray>();
    let is_unordered = values.is_instance_of::<PyDict>()
        || values.is_instance_of::<PySet>()
        || values.is_instance_of::<PyFrozenSet>();
    let items = values.try_iter().ok().filter(|_| !is_text && !is_unordered);
    items.map(|items| crate::args::collect(items.take(count + 1))).transpose()
}

/// How many `items` were found, where `count` were wanted.
fn found<T>(items: &[T], count: usize) -> String {
    if items.len() > count { "more".into() } else { items.len().to_string() }
}

/// The values of a column of Arrow's integers, until there are more than `count`.
fn arrow_numbers(stream: Stream, count: usize, stop: &Stop) -> PyResult<Vec<Int>> {
    if !matches!(&stream.empty[..], [column] if column.data_type().is_integer()) {
        return Err(PyTypeError::new_err("actions must be one column of integers"));
    }
    let mut numbers = Vec::new();
    let mut text = Vec::new();
    for batch in stream.batches {
        let column = batch.or_raise()?.columns.swap_remove(0);
        let cells = cells(&column, Style::Pgn).expect("a number has a text");
        for row in 0..column.len() {
            text.clear();
            let number = cells(row, &mut text).then(|| lossy(&text).parse().ok()).flatten();
            let missing = || ActionError::new_err(format!("action {} is null", numbers.len()));
            let number = number.ok_or_else(missing)?;
            memory::push(&mut numbers, Int(number)).or_raise()?;
        }
        stop.check().or_raise()?;
        if numbers.len() > count {
            break;
        }
    }
    Ok(numbers)
}

/// One whole number for each of `count` things, from an array or any ordered iterable. Nothing
/// stays borrowed, so `actions` may share memory with `out`.
pub fn read_actions(actions: &Object<'_>, count: usize, things: &str) -> PyResult<Vec<Int>> {
    survive_exit();
    let miscounted = |found: String| {
        let message = format!("expected one action for each of {count} {things}, not {found}");
        ActionError::new_err(message)
    };
    if let Ok(array) = actions.cast::<PyUntypedArray>() {
        if array.shape() != [count] {
            return Err(miscounted(format!("an array of shape {}", actions.getattr("shape")?)));
        }
        // Any integer type but uint64 widens to int64 without loss.
        if matches!((array.dtype().kind(), array.dtype().itemsize()), (b'i', _) | (b'u', ..8)) {
            let wide = match actions.cast::<PyArray1<i64>>() {
                Ok(wide) if wide.is_contiguous() && wide.is_aligned() => wide.clone(),
                _ => actions.call_method1("astype", ("int64", "C"))?.cast_into()?,
            };
            let numbers = wide.try_readonly()?;
            memory::check_room::<Int>(count).or_raise()?;
            return Ok(numbers.as_slice()?.iter().map(|&number| Int(number.into())).collect());
        }
    }
    // The columns of pandas and Polars have a dtype, and give plain numbers when iterated.
    if !actions.hasattr("dtype")?
        && let Some(stream) = arrow_stream(actions, "the actions")?
    {
        let numbers = interruptible(actions.py(), |stop| arrow_numbers(stream, count, stop))??;
        if numbers.len() != count {
            return Err(miscounted(found(&numbers, count)));
        }
        return Ok(numbers);
    }
    let not_numbers = |found: &Object<'_>| {
        let found = type_name(found)?;
        Err(PyTypeError::new_err(format!("actions must be a sequence of integers, not {found}")))
    };
    let Some(items) = items(actions, count)? else { return not_numbers(actions) };
    if items.len() != count {
        return Err(miscounted(found(&items, count)));
    }
    if let Some(flag) = items.iter().find(|item| item.is_instance_of::<PyBool>()) {
        return not_numbers(flag);
    }
    crate::args::collect(items.iter().map(|item| item.extract()))
}

/// An `active` argument. Numbers are refused, since a list of indices would be misread as flags.
pub fn read_active(active: Option<&Object<'_>>, games: usize) -> PyResult<Vec<bool>> {
    let Some(active) = active else { return Ok(vec![true; games]) };
    survive_exit();
    let array = active.py().import("numpy")?.call_method1("asarray", (active,))?;
    let untyped = array.cast::<PyUntypedArray>()?;
    if untyped.dtype().kind() != b'b' {
        let message = format!("active must hold a bool for each game, not {}", untyped.dtype());
        return Err(PyTypeError::new_err(message));
    } else if untyped.shape() != [games] {
        let shape = array.getattr("shape")?;
        let message = format!("active must have shape ({games},), not {shape}");
        return Err(PieceworksError::new_err(message));
    }
    // As bytes, since NumPy lets a bool hold any.
    let bytes = array.call_method0("tobytes")?.cast_into::<PyBytes>()?;
    Ok(bytes.as_bytes().iter().map(|&byte| byte != 0).collect())
}
