//! NumPy arrays that calls fill, and the arguments and results of vector environments.

use std::ops::Range;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadwriteArrayDyn, PyUntypedArray, dtype};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyFrozenSet, PySet, PyString, PyTuple};

use super::args::Int;
use super::detach::survive_exit;
use super::errors::{ActionError, LimitError, PieceworksError};

/// A new array. NumPy itself allocates it, so that running out of memory is a `MemoryError`.
pub fn zeros<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    survive_exit();
    let array = ZEROS.import(py, "numpy", "zeros")?.call1((shape, dtype::<T>(py)))?;
    Ok(array.cast_into::<PyArrayDyn<T>>()?.try_readwrite()?)
}

/// The arrays of one result: new ones, or those of the caller's `out`, checked before any is
/// written.
pub struct Outputs<'py> {
    py: Python<'py>,
    names: &'static [&'static str],
    out: Option<Bound<'py, PyTuple>>,
    arrays: Vec<Bound<'py, PyAny>>,
    /// The addresses that each of the caller's arrays covers.
    spans: Vec<Range<usize>>,
}

impl<'py> Outputs<'py> {
    /// `names` are the result's fields, in order.
    pub fn new(
        py: Python<'py>,
        out: Option<&Bound<'py, PyAny>>,
        names: &'static [&'static str],
    ) -> PyResult<Self> {
        let fields = |out: &Bound<'py, PyAny>| match out.cast::<PyTuple>() {
            Ok(tuple) if tuple.len() == names.len() => Ok(tuple.clone()),
            _ => Err(PyTypeError::new_err(format!(
                "out must be an earlier result: the tuple of arrays ({})",
                names.join(", ")
            ))),
        };
        let out = out.map(fields).transpose()?;
        Ok(Self { py, names, out, arrays: Vec::new(), spans: Vec::new() })
    }

    /// The next field, C-contiguous, so that `as_slice_mut` works. It may hold old values.
    pub fn next<T: Element>(&mut self, shape: &[usize]) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
        let array = match &self.out {
            None => zeros(self.py, shape)?,
            Some(out) => self.check(&out.get_item(self.arrays.len())?, shape)?,
        };
        self.arrays.push(array.as_any().clone());
        Ok(array)
    }

    fn check<T: Element>(
        &mut self,
        given: &Bound<'py, PyAny>,
        shape: &[usize],
    ) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
        let name = self.names[self.arrays.len()];
        let fail = |fault: &str| PieceworksError::new_err(format!("out.{name} {fault}"));
        let Ok(untyped) = given.cast::<PyUntypedArray>() else {
            let found = given.get_type().name()?;
            return Err(PyTypeError::new_err(format!("out.{name} must be an array, not {found}")));
        };
        let Ok(array) = given.cast::<PyArrayDyn<T>>() else {
            let (wanted, found) = (dtype::<T>(self.py), untyped.dtype());
            return Err(fail(&format!("must have dtype {wanted}, not {found}")));
        };
        if array.shape() != shape {
            let (wanted, found) = (PyTuple::new(self.py, shape)?, given.getattr("shape")?);
            return Err(fail(&format!("must have shape {wanted}, not {found}")));
        }
        if !array.is_c_contiguous() || !array.is_aligned() {
            return Err(fail("must be C-contiguous and aligned"));
        }
        let start = array.data() as usize;
        let span = start..start + array.len() * size_of::<T>();
        let overlaps = |other: &Range<usize>| other.start.max(span.start) < other.end.min(span.end);
        if let Some(other) = self.spans.iter().position(overlaps) {
            return Err(fail(&format!("shares memory with out.{}", self.names[other])));
        }
        self.spans.push(span);
        array.try_readwrite().map_err(|error| match error {
            numpy::BorrowError::NotWriteable => fail("is read-only"),
            _ => fail("is in use by another call"),
        })
    }

    /// The result, as an instance of a named tuple's `class`: `out` itself if it is one.
    pub fn finish(self, class: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        match self.out {
            Some(out) if out.get_type().is(class) => Ok(out.into_any()),
            _ => class.call1(PyTuple::new(self.py, self.arrays)?),
        }
    }
}

/// The slices behind a `Step`, with planes of element `P`. Each must be overwritten in full.
pub struct StepSlices<'a, P> {
    pub planes: &'a mut [P],
    pub mask: &'a mut [bool],
    pub player: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
}

/// The sizes of an environment's results.
pub struct StepShape<'a> {
    /// The first dimension is the number of games.
    pub planes: &'a [usize],
    pub actions: usize,
    pub players: usize,
}

/// Makes a `Step`, or checks `out`, and lets `fill` write it.
pub fn fill_step<'py, P: Element>(
    py: Python<'py>,
    shape: &StepShape,
    out: Option<&Bound<'py, PyAny>>,
    fill: impl FnOnce(StepSlices<P>) -> PyResult<()>,
) -> PyResult<Bound<'py, PyAny>> {
    static STEP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    const FIELDS: &[&str] = &["planes", "mask", "player", "rewards", "terminated", "truncated"];
    let class = STEP.import(py, "pieceworks._step", "Step")?;
    let games = shape.planes[0];
    let mut outputs = Outputs::new(py, out, FIELDS)?;
    fill(StepSlices {
        planes: outputs.next(shape.planes)?.as_slice_mut()?,
        mask: outputs.next(&[games, shape.actions])?.as_slice_mut()?,
        player: outputs.next(&[games])?.as_slice_mut()?,
        rewards: outputs.next(&[games, shape.players])?.as_slice_mut()?,
        terminated: outputs.next(&[games])?.as_slice_mut()?,
        truncated: outputs.next(&[games])?.as_slice_mut()?,
    })?;
    outputs.finish(class)
}

/// A `num_envs` argument.
pub fn game_count(num_envs: Int, most: usize) -> PyResult<usize> {
    if num_envs.0 > most as i128 {
        return Err(LimitError::new_err(format!(
            "num_envs must be at most {most}, not {num_envs}"
        )));
    }
    num_envs.within("num_envs", 1..=most)
}

/// One of `count` games. A negative `i` counts from the end.
pub fn game_index(i: Int, count: usize) -> PyResult<usize> {
    let count = count as i128;
    if !(-count..count).contains(&i.0) {
        return Err(PyIndexError::new_err(format!("there is no game {i} among {count}")));
    }
    Ok(i.0.rem_euclid(count) as usize)
}

/// An `ActionError` about one game of many, with its `index`.
pub fn game_error(py: Python<'_>, index: usize, cause: impl std::fmt::Display) -> PyErr {
    let error = ActionError::new_err(format!("game {index}: {cause}"));
    error.value(py).setattr("index", index).err().unwrap_or(error)
}

/// Reads one whole number for each game, from an array or any ordered iterable. `convert` gets the
/// game's index and its number. Nothing stays borrowed, so `actions` may share memory with `out`.
pub fn read_actions<A>(
    actions: &Bound<'_, PyAny>,
    games: usize,
    convert: impl Fn(usize, Int) -> PyResult<A>,
) -> PyResult<Vec<A>> {
    survive_exit();
    let miscounted = |found: String| {
        ActionError::new_err(format!("expected one action for each of {games} games, not {found}"))
    };
    if let Ok(array) = actions.cast::<PyUntypedArray>() {
        if array.shape() != [games] {
            return Err(miscounted(format!("an array of shape {}", actions.getattr("shape")?)));
        }
        // Any integer type but uint64 widens to int64 without loss.
        if matches!((array.dtype().kind(), array.dtype().itemsize()), (b'i', _) | (b'u', ..8)) {
            let wide = match actions.cast::<PyArray1<i64>>() {
                Ok(wide) if wide.is_contiguous() && wide.is_aligned() => wide.clone(),
                _ => actions.call_method1("astype", ("int64", "C"))?.cast_into()?,
            };
            let numbers = wide.try_readonly()?;
            let numbers = numbers.as_slice()?.iter().enumerate();
            return numbers.map(|(index, &number)| convert(index, Int(number.into()))).collect();
        }
    }
    let not_numbers = |found: &Bound<'_, PyAny>| {
        let found = found.get_type().name()?;
        Err(PyTypeError::new_err(format!("actions must be a sequence of integers, not {found}")))
    };
    let is_text = actions.is_instance_of::<PyString>()
        || actions.is_instance_of::<PyBytes>()
        || actions.is_instance_of::<PyByteArray>();
    let is_unordered = actions.is_instance_of::<PyDict>()
        || actions.is_instance_of::<PySet>()
        || actions.is_instance_of::<PyFrozenSet>();
    let Some(items) = actions.try_iter().ok().filter(|_| !is_text && !is_unordered) else {
        return not_numbers(actions);
    };
    let items = items.take(games + 1).collect::<PyResult<Vec<_>>>()?;
    if items.len() != games {
        let more = items.len() > games;
        return Err(miscounted(if more { "more".into() } else { items.len().to_string() }));
    }
    if let Some(flag) = items.iter().find(|item| item.is_instance_of::<PyBool>()) {
        return not_numbers(flag);
    }
    items.iter().enumerate().map(|(index, item)| convert(index, item.extract()?)).collect()
}
