//! Long work without the GIL, stoppable by Ctrl-C.

use std::sync::Mutex;

use pyo3::prelude::*;

use crate::parallel::{Stop, lock};

/// Runs `work` with the GIL released. If a signal handler raises meanwhile, the `Stop` fires and
/// that exception is returned in place of the result.
pub fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let raised = Mutex::new(None);
    let signalled = || {
        let error = Python::attach(|py| py.check_signals()).err();
        error.map(|error| *lock(&raised) = Some(error)).is_some()
    };
    let result = py.detach(|| work(&Stop::polling(&signalled)));
    lock(&raised).take().map_or(Ok(result), Err)
}
