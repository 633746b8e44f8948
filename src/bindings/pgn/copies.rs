//! The work behind `copy_games`.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::input::PyInput;
use super::reading::Reading;
use crate::args::{self, Int};
use pgn::{Copier, Scan, Strip};

/// Gives `write` the text of the games of `input`, and returns how many those were. `strip` is for
/// comments, NAGs and variations.
#[pyfunction]
pub fn copy_games(
    input: &PyInput,
    write: &Bound<'_, PyAny>,
    unique: bool,
    strip: [bool; 3],
    threads: Option<Int>,
    progress: Option<Py<PyAny>>,
) -> PyResult<u64> {
    let (py, [comments, nags, variations]) = (write.py(), strip);
    let mut copier = Copier::new(Strip { comments, nags, variations }, unique);
    let mut reading = Reading::new(input, args::threads(threads)?, progress);
    reading.warning = Scan::copying_warning;
    loop {
        let chunks = reading.round(py, || copier.collector())?;
        if chunks.is_empty() {
            return Ok(copier.games);
        }
        for chunk in chunks {
            let text = copier.take(chunk).map_err(|_| {
                PyMemoryError::new_err(
                    "there is not enough memory to remember the games for unique",
                )
            })?;
            write.call1((PyBytes::new(py, &text),))?;
        }
    }
}
