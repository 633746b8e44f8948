//! The work behind `copy_games`.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::input::PyInput;
use crate::args::{self, Int, Object};
use crate::errors::Raise;
use crate::input::Reading;
use pgn::{Copier, CopyError, Strip, Unique};

/// Gives `write` the text of the games of `input`, and returns how many those were. `strip` is for
/// comments, NAGs and variations.
#[pyfunction]
pub fn copy_games(
    input: &PyInput,
    write: &Object<'_>,
    unique: Option<&str>,
    strip: [bool; 3],
    threads: Option<Int>,
    progress: Option<Py<PyAny>>,
) -> PyResult<u64> {
    let py = write.py();
    let [comments, nags, variations] = strip;
    let unique = unique.map(|name| if name == "moves" { Unique::Moves } else { Unique::Games });
    let mut copier = Copier::new(Strip { comments, nags, variations }, unique);
    let mut reading =
        Reading::new(input.scan(), "copied whole if chosen", args::threads(threads)?, progress);
    loop {
        let chunks = reading.round(py, || copier.collector())?;
        if chunks.is_empty() {
            return Ok(copier.games);
        }
        for chunk in chunks {
            let text = copier.take(chunk).map_err(|error| match error {
                CopyError::Memory(_) => PyMemoryError::new_err(error.to_string()),
                CopyError::TooLong(fault) => fault.raised(),
            })?;
            write.call1((PyBytes::new(py, &text),))?;
        }
    }
}
