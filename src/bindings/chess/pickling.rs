//! Pickling a value as a call.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// What `__reduce__` returns: a callable and its arguments.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>;

/// Pickles a value as a call of its own class.
pub fn reduce<'py, T: pyo3::PyTypeInfo>(
    py: Python<'py>,
    arguments: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> Reduced<'py> {
    Ok((py.get_type::<T>().into_any(), arguments.into_pyobject(py)?))
}
