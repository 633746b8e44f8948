//! Pickling a value as a call.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// What `__reduce__` returns: a callable and its arguments.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>;

/// Pickles a value as a call of its own class.
pub fn reduce<'py, T: PyTypeInfo>(
    py: Python<'py>,
    arguments: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> Reduced<'py> {
    Ok((py.get_type::<T>().into_any(), arguments.into_pyobject(py)?))
}

/// The same call, but of a static `method` of the class.
pub fn by_method<'py>(call: Reduced<'py>, method: &str) -> Reduced<'py> {
    let (class, arguments) = call?;
    Ok((class.getattr(method)?, arguments))
}

/// The same call with `keywords`. Pickle's own way refuses those below protocol 2.
pub fn with_keywords<'py>(call: Reduced<'py>, keywords: Bound<'py, PyDict>) -> Reduced<'py> {
    let py = keywords.py();
    let (class, arguments) = call?;
    let make = py.import("copyreg")?.getattr("__newobj_ex__")?;
    Ok((make, (class, arguments, keywords).into_pyobject(py)?))
}
