//! What the core needs of the package's Python code, which hands it over on import.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::detach::survive_exit;

static CALLBACKS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

#[pyfunction]
pub fn connect(callbacks: Bound<'_, PyAny>) {
    CALLBACKS.get_or_init(callbacks.py(), || callbacks.clone().unbind());
}

pub fn callback<'py>(
    py: Python<'py>,
    name: &str,
    args: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    survive_exit();
    CALLBACKS.get(py).expect("the package has been imported").bind(py).call_method1(name, args)
}

/// Calls `function(object, **options)`, among the `pictures` of one game.
pub fn picture<'py>(
    pictures: &str,
    function: &str,
    object: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    callback(object.py(), pictures, ())?.call_method(function, (object,), options)
}
