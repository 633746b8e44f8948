//! Comparing a value with text or with python-chess's values, which is always false and nearly always a mistake.

use std::ffi::CString;

use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyString};

use crate::args::Int;
use crate::detach::survive_exit;
use base::text::quoted;

pyo3::import_exception!(pieceworks, PieceworksWarning);

#[inline]
pub fn answer(py: Python<'_>, truth: bool) -> Py<PyAny> {
    PyBool::new(py, truth).to_owned().into_any().unbind()
}

/// `NotImplemented`, with a warning at the caller's line if `other` is text. `advice` is given the
/// text, and says what to write instead. It does not depend on the value that the text was compared
/// with, so that Python shows one warning for a whole search of a list.
#[inline]
pub fn unrelated(
    class: &str,
    other: &Bound<'_, PyAny>,
    op: CompareOp,
    advice: fn(&str) -> String,
) -> PyResult<Py<PyAny>> {
    match other.cast::<PyString>() {
        Ok(text) if matches!(op, CompareOp::Eq | CompareOp::Ne) => {
            let text = text.to_string_lossy();
            never_equal(class, other, &format!("the text {}", quoted(&text)), &advice(&text))
        }
        _ => Ok(other.py().NotImplemented()),
    }
}

/// `NotImplemented`, with a warning at the caller's line.
#[cold]
pub fn never_equal(
    class: &str,
    other: &Bound<'_, PyAny>,
    what: &str,
    advice: &str,
) -> PyResult<Py<PyAny>> {
    survive_exit();
    let (py, message) = (other.py(), format!("a {class} never equals {what}: {advice}"));
    PyErr::warn(py, &py.get_type::<PieceworksWarning>(), &CString::new(message)?, 1)?;
    Ok(py.NotImplemented())
}

pub fn is_from_python_chess(value: &Bound<'_, PyAny>) -> bool {
    !value.is_none() && value.get_type().module().is_ok_and(|module| module == "chess")
}

/// The comparisons of `Color`, which is an `IntEnum`. A method in Python would take five times as
/// long.
#[pyclass(name = "_ColorComparisons", module = "pieceworks._core.chess", frozen, subclass)]
pub struct ColorComparisons;

#[pymethods]
impl ColorComparisons {
    fn __richcmp__(
        slf: &Bound<'_, Self>,
        other: &Bound<'_, PyAny>,
        op: CompareOp,
    ) -> PyResult<Py<PyAny>> {
        // There are two colours, each of which exists once.
        if matches!(op, CompareOp::Eq | CompareOp::Ne) && slf.get_type_ptr() == other.get_type_ptr()
        {
            return Ok(answer(slf.py(), slf.is(other) == matches!(op, CompareOp::Eq)));
        } else if other.is_instance_of::<PyInt>() {
            let (Int(this), Int(that)) = (slf.extract()?, other.extract()?);
            return Ok(answer(slf.py(), op.matches(this.cmp(&that))));
        }
        unrelated("Color", other, op, |text| match &*text.trim().to_lowercase() {
            "white" | "w" => "compare it with Color.WHITE".into(),
            "black" | "b" => "compare it with Color.BLACK".into(),
            _ => "compare it with Color.WHITE or Color.BLACK".into(),
        })
    }
}
