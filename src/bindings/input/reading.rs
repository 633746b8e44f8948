//! A pass as Python drives it: without the GIL, with progress, and with one warning at the end.

use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;

use crate::args::unknown_name;
use crate::callbacks::callback;
use crate::detach::{attached, interruptible};
use crate::errors::{OrRaise, Raise};
use input::{Collector, OnError, Pass, Subject};

/// An `errors` argument.
pub fn on_error(errors: &str) -> PyResult<OnError> {
    match errors {
        "keep" => Ok(OnError::Keep),
        "skip" => Ok(OnError::Skip),
        "raise" => Ok(OnError::Raise),
        other => Err(unknown_name("errors", other, &["keep", "skip", "raise"])),
    }
}

/// One that is dropped before its end warns of the faults that it had met.
pub struct Reading<S: Subject> {
    /// `None` after the end or an error.
    pass: Option<Pass<S>>,
    threads: usize,
    /// Called with the bytes read so far, and with None at the end.
    progress: Option<Py<PyAny>>,
    /// What becomes of a bad record that is not left out.
    kept: &'static str,
}

impl<S: Subject> Reading<S> {
    pub fn new(
        pass: Pass<S>,
        kept: &'static str,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> Self {
        Self { pass: Some(pass), threads, progress, kept }
    }

    /// The next results, one for each job. Empty at the end.
    pub fn round<C: Collector<S>>(
        &mut self,
        py: Python<'_>,
        collector: impl Fn() -> C + Sync,
    ) -> PyResult<Vec<C::Output>>
    where
        S::Fault: Raise,
    {
        let Some(mut pass) = self.pass.take() else { return Ok(Vec::new()) };
        let outputs = py.check_signals().and_then(|()| {
            interruptible(py, |stop| pass.round(self.threads, stop, &collector))?.or_raise()
        });
        let bytes = pass.meter().bytes.load(Relaxed);
        self.pass = outputs.is_ok().then_some(pass);
        let goes_on = outputs.as_ref().is_ok_and(|outputs| !outputs.is_empty());
        if !goes_on {
            self.close(py)?;
        } else if let Some(progress) = &self.progress {
            progress.call1(py, (bytes,))?;
        }
        outputs
    }

    /// Ends it, as if there were no more to read.
    pub fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        let warning = self.pass.take().and_then(|pass| pass.warning(self.kept));
        if let Some(progress) = self.progress.take() {
            progress.call1(py, (py.None(),))?;
        }
        warning.map_or(Ok(()), |message| callback(py, "warn", (message,)).map(drop))
    }
}

impl<S: Subject> Drop for Reading<S> {
    /// On any thread, and perhaps as an exception passes. Once Python is exiting there is nobody to tell.
    fn drop(&mut self) {
        if self.pass.is_some() {
            let _ = attached(|py| {
                let passing = PyErr::take(py);
                if let Err(error) = self.close(py) {
                    error.write_unraisable(py, None);
                }
                passing.into_iter().for_each(|error| error.restore(py));
                Ok(())
            });
        }
    }
}
