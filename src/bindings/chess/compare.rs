//! Comparing a value with something that names one, such as text. The two cannot hash alike, so
//! they cannot be equal, and to say that they differ would mislead: it is a `TypeError`.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyString};

use crate::args::{Int, Object};
use crate::detach::survive_exit;

#[inline]
pub fn answer(py: Python<'_>, truth: bool) -> Py<PyAny> {
    PyBool::new(py, truth).to_owned().into_any().unbind()
}

pub fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The result of a comparison with a value of another class. `advice` says what to write instead if
/// `other` names a value of this `class`. Otherwise the two are unrelated, and so unequal.
#[cold]
pub fn mismatch(class: &str, other: &Object<'_>, advice: Option<String>) -> PyResult<Py<PyAny>> {
    let Some(advice) = advice else { return Ok(other.py().NotImplemented()) };
    survive_exit();
    let owner = if is_from(other, "chess") { "python-chess's " } else { "" };
    let message = format!("cannot compare {class} with {owner}{}: {advice}", other.repr()?);
    Err(PyTypeError::new_err(message))
}

/// The value as text, if it is a `str`. Lone surrogates become characters that no parser takes.
pub fn text<'a>(value: &'a Object<'_>) -> Option<Cow<'a, str>> {
    value.cast::<PyString>().ok().map(|text| text.to_string_lossy())
}

fn is_from(value: &Object<'_>, package: &str) -> bool {
    let module = value.get_type().module();
    module.is_ok_and(|module| module.to_string_lossy().split('.').next() == Some(package))
}

/// Whether the value is python-chess's, and the name of its class ends so.
pub fn is_python_chess(value: &Object<'_>, class: &str) -> bool {
    !value.is_none()
        && is_from(value, "chess")
        && value.get_type().name().is_ok_and(|name| name.to_string_lossy().ends_with(class))
}

/// An integer that is nothing more: no bool, and none of our values that have an index.
pub fn number(value: &Object<'_>) -> Option<i128> {
    let is_other = || value.is_none() || value.is_instance_of::<PyBool>();
    if !value.is_exact_instance_of::<PyInt>() && (is_other() || is_from(value, "pieceworks")) {
        return None;
    }
    value.extract().ok().map(|Int(number)| number)
}

/// The comparisons of an `IntEnum` whose `_missing_` reads the names of its members. A method in
/// Python would take five times as long.
#[pyclass(name = "_NamedInt", module = "pieceworks._core.chess", frozen, subclass)]
pub struct NamedInt;

#[pymethods]
impl NamedInt {
    fn __richcmp__(
        slf: &Bound<'_, Self>,
        other: &Object<'_>,
        op: CompareOp,
    ) -> PyResult<Py<PyAny>> {
        // Each member exists once.
        if matches!(op, CompareOp::Eq | CompareOp::Ne) && slf.get_type_ptr() == other.get_type_ptr()
        {
            return Ok(answer(slf.py(), slf.is(other) == matches!(op, CompareOp::Eq)));
        } else if other.is_instance_of::<PyInt>() {
            let Int(this) = slf.extract()?;
            let Int(that) = other.extract()?;
            return Ok(answer(slf.py(), op.matches(this.cmp(&that))));
        } else if !other.is_instance_of::<PyString>() {
            return Ok(slf.py().NotImplemented());
        }
        survive_exit();
        let named: Option<Object> = slf.call_method1("_missing_", (other,))?.extract()?;
        let advice = named.map(|member| format!("write {member:?}"));
        mismatch(&format!("a {}", slf.get_type().name()?), other, advice)
    }
}
