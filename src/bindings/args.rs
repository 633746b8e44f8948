//! Arguments that many calls share.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;

use crate::errors::{OrRaise, PieceworksError};
use base::parallel;
use base::text::{listed, quoted};

pub type Object<'py> = Bound<'py, PyAny>;

/// A value of the core, as an argument or a result. Only a type of this crate can have pyo3's traits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Wrap<T>(pub T);

impl<T> Wrap<T> {
    #[inline(always)]
    pub fn get(self) -> T {
        self.0
    }
}

/// Any Python integer. One too large for `i128` saturates, so that the range check that follows
/// gives our own error instead of an `OverflowError`.
#[derive(Clone, Copy)]
pub struct Int(pub i128);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let overflowed = |error: &PyErr| error.is_instance_of::<PyOverflowError>(value.py());
        match value.extract::<i64>() {
            Ok(small) => Ok(Self(small.into())),
            Err(error) if !overflowed(&error) => Err(error),
            Err(_) => match value.extract::<i128>() {
                Err(error) if overflowed(&error) => {
                    Ok(Self(if value.lt(0)? { i128::MIN } else { i128::MAX }))
                }
                other => other.map(Self),
            },
        }
    }
}

impl Display for Int {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            i128::MIN | i128::MAX => f.write_str("a number that large"),
            value => value.fmt(f),
        }
    }
}

impl TryFrom<Int> for usize {
    type Error = std::num::TryFromIntError;

    fn try_from(value: Int) -> Result<Self, Self::Error> {
        value.0.try_into()
    }
}

impl Int {
    /// A `seed` argument.
    pub fn seed(self) -> PyResult<u64> {
        self.within("seed", 0..=u64::MAX)
    }

    /// A place among `count` things, counted from the end if it is negative.
    pub fn index(self, noun: &str, count: usize) -> PyResult<usize> {
        let count = count as i128;
        if !(-count..count).contains(&self.0) {
            return Err(PyIndexError::new_err(format!("there is no {noun} {self} among {count}")));
        }
        Ok(self.0.rem_euclid(count) as usize)
    }

    /// The value, or a `PieceworksError` that names the argument and its range.
    pub fn within<T>(self, name: &str, range: RangeInclusive<T>) -> PyResult<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        T::try_from(self.0).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high) = range.into_inner();
            PieceworksError::new_err(format!("{name} must be from {low} to {high}, not {self}"))
        })
    }
}

/// A `threads` argument: `None` takes every core.
pub fn threads(requested: Option<Int>) -> PyResult<usize> {
    match requested {
        None => Ok(parallel::default_threads()),
        Some(Int(count @ 1..)) => Ok(count.min(parallel::MAX_THREADS as i128) as usize),
        Some(count) => {
            Err(PieceworksError::new_err(format!("threads must be at least 1, not {count}")))
        }
    }
}

/// The error for an `argument` that is none of the `known` names.
pub fn unknown_name(argument: &str, name: &str, known: &[&str]) -> PyErr {
    let known = listed(known.iter().map(|name| quoted(name)), "or");
    PieceworksError::new_err(format!("{argument} must be {known}, not {}", quoted(name)))
}

/// The `TypeError` for an argument that is not what was `expected`.
pub fn wrong_type(expected: &str, value: &Object<'_>) -> PyErr {
    type_name(value).map_or_else(
        |error| error,
        |name| PyTypeError::new_err(format!("expected {expected}, not {name}")),
    )
}

/// A value's type as a message names it: with its module, since other libraries have a `Move` too.
#[pyfunction]
pub fn type_name(value: &Object<'_>) -> PyResult<String> {
    let name = value.get_type().fully_qualified_name()?.to_string();
    let is_convertible =
        name == "chess.Board" || name.starts_with("chess.variant.") && name.ends_with("Board");
    Ok(if is_convertible { name + " (see Board.from_python_chess)" } else { name })
}

/// Refuses pickled state of a version that this release does not know.
#[pyfunction]
pub fn check_version(name: &str, found: u32, known: u32) -> PyResult<()> {
    if (1..=known).contains(&found) {
        return Ok(());
    }
    Err(PieceworksError::new_err(format!(
        "this {name} was pickled in format {found}, but this release reads format {known}: upgrade pieceworks"
    )))
}

/// Collects Python's items, with a `MemoryError` where there is no room for them.
pub fn collect<T>(items: impl Iterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    let mut rows = Vec::new();
    base::memory::reserve(&mut rows, items.size_hint().0).or_raise()?;
    for item in items {
        base::memory::push(&mut rows, item?).or_raise()?;
    }
    Ok(rows)
}
