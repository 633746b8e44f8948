//! A scan as Python drives it: without the GIL, with progress, and with one warning at the end.

use pyo3::prelude::*;

use super::input::PyInput;
use crate::detach::{attached, interruptible};
use crate::errors::OrRaise;
use pgn::{Collector, Scan};

pub fn warn(py: Python<'_>, message: String) -> PyResult<()> {
    crate::callbacks::callback(py, "warn", (message,)).map(drop)
}

/// For a stream that is dropped before its end: on any thread, and perhaps as an exception passes.
pub fn warn_in_passing(message: Option<String>) {
    let Some(message) = message else { return };
    // Once Python is exiting there is nobody to tell.
    let _ = attached(|py| {
        let passing = PyErr::take(py);
        if let Err(error) = warn(py, message) {
            error.write_unraisable(py, None);
        }
        passing.into_iter().for_each(|error| error.restore(py));
        Ok(())
    });
}

/// One that is dropped before its end warns of the faults that it had met.
pub struct Reading {
    /// `None` after the end or an error.
    scan: Option<Scan>,
    threads: usize,
    /// Called with the bytes read so far, and with None at the end.
    progress: Option<Py<PyAny>>,
    pub warning: fn(&Scan) -> Option<String>,
}

impl Reading {
    pub fn new(input: &PyInput, threads: usize, progress: Option<Py<PyAny>>) -> Self {
        Self { scan: Some(input.scan()), threads, progress, warning: Scan::warning }
    }

    /// The next results, one for each chunk. Empty at the end.
    pub fn round<C: Collector>(
        &mut self,
        py: Python<'_>,
        collector: impl Fn() -> C + Sync,
    ) -> PyResult<Vec<C::Output>> {
        let Some(mut scan) = self.scan.take() else { return Ok(Vec::new()) };
        let (threads, collector) = (self.threads, &collector);
        let outputs = py
            .check_signals()
            .and_then(|()| interruptible(py, |stop| scan.round(threads, stop, collector)))
            .and_then(|outputs| Ok(outputs.or_raise()?));
        let goes_on = outputs.as_ref().is_ok_and(|outputs| !outputs.is_empty());
        if let Some(progress) = &self.progress {
            progress.call1(py, (goes_on.then(|| scan.bytes_read()),))?;
        }
        if goes_on {
            self.scan = Some(scan);
        } else if outputs.is_ok()
            && let Some(message) = (self.warning)(&scan)
        {
            warn(py, message)?;
        }
        outputs
    }

    /// Ends it early, as if there were no more to read.
    pub fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        let Some(scan) = self.scan.take() else { return Ok(()) };
        if let Some(progress) = &self.progress {
            progress.call1(py, (py.None(),))?;
        }
        (self.warning)(&scan).map_or(Ok(()), |message| warn(py, message))
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        warn_in_passing(self.scan.as_ref().and_then(self.warning));
    }
}
