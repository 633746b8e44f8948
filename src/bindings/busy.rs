//! Borrowing an object that another thread, or a call that is calling back, may be using.

use pyo3::PyClass;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::False;

#[cold]
fn busy<T: PyClass>() -> PyErr {
    let class = <T as PyClass>::NAME;
    PyRuntimeError::new_err(format!(
        "this {class} is busy with another call, of another thread or one that is calling back: \
         use it once that call has returned"
    ))
}

/// As `Bound::try_borrow`, but with an error that says what to do.
pub fn borrow<'py, T: PyClass>(object: &Bound<'py, T>) -> PyResult<PyRef<'py, T>> {
    object.try_borrow().map_err(|_| busy::<T>())
}

/// As [`borrow`], to change the object.
pub fn borrow_mut<'py, T: PyClass<Frozen = False>>(
    object: &Bound<'py, T>,
) -> PyResult<PyRefMut<'py, T>> {
    object.try_borrow_mut().map_err(|_| busy::<T>())
}
