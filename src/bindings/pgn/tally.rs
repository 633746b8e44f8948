//! Counts of games, for `pieceworks replay`.

use std::sync::Mutex;

use pyo3::prelude::*;

use super::input::PyInput;
use crate::args::{self, Int};
use crate::busy::borrow_mut;
use crate::errors::game_fault;
use crate::input::Reading;
use base::parallel::lock;
use pgn::{GameResult, Games, Tally};

/// One pass over an `Input`.
#[pyclass(module = "pieceworks._core.pgn")]
pub struct Counter(Mutex<Reading<Games>>);

type Counts = (u64, Vec<(&'static str, u64)>, Vec<PyErr>);

#[pymethods]
impl Counter {
    #[new]
    fn new(input: &PyInput, threads: Option<Int>, progress: Option<Py<PyAny>>) -> PyResult<Self> {
        Ok(Self(Reading::new(input.scan(), Games::KEPT, args::threads(threads)?, progress).into()))
    }

    /// The plies, results and errors of the next chunks. Empty at the end.
    fn counts(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<Vec<Counts>> {
        let counts = |Tally { plies, results, errors }| {
            let results =
                GameResult::ALL.map(GameResult::as_str).into_iter().zip(results).collect();
            (plies, results, errors.iter().map(|error| game_fault(py, error)).collect())
        };
        let tallies = lock(&borrow_mut(slf)?.0).round(py, Tally::default)?;
        Ok(tallies.into_iter().map(counts).collect())
    }
}
