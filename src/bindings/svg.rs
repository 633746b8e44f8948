//! Pictures are drawn in Python, by modules that load on first use.

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Calls `module.function(object, **options)`, where `module` is a full dotted name.
pub fn forward_svg<'py>(
    module: &str,
    function: &str,
    object: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    super::detach::survive_exit();
    object.py().import(module)?.call_method(function, (object,), options)
}
