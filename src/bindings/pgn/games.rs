//! Whole games, and counts of them.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use super::{PyInput, Reading};
use crate::bindings::args::{self, Int};
use crate::bindings::chess::{PyBoard, move_list};
use crate::bindings::errors::game_fault;
use crate::chess::{Board, Position, Rules};
use crate::pgn::{self, Eval, GameResult, Record, Records, Tally};

/// One pass over an `Input`.
#[pyclass(module = "pieceworks._core.pgn")]
pub struct Reader(std::sync::Mutex<Reading>);

type Counts = (u64, Vec<(&'static str, u64)>, Vec<PyErr>);

#[pymethods]
impl Reader {
    #[new]
    fn new(input: &PyInput, threads: Option<Int>, progress: Option<Py<PyAny>>) -> PyResult<Self> {
        Ok(Self(Reading::new(input, args::threads(threads)?, progress).into()))
    }

    /// The next games, perhaps none, or None at the end.
    fn records(&mut self, py: Python<'_>) -> PyResult<Option<Vec<PyRecord>>> {
        let round = self.reading().round(py, Records::default)?;
        Ok((!round.is_empty()).then(|| round.into_iter().flatten().map(PyRecord).collect()))
    }

    /// The plies, results and errors of the next chunks. Empty at the end.
    fn counts(&mut self, py: Python<'_>) -> PyResult<Vec<Counts>> {
        let counts = |Tally { plies, results, errors }| {
            let results =
                GameResult::ALL.map(GameResult::as_str).into_iter().zip(results).collect();
            (plies, results, errors.iter().map(|error| game_fault(py, error)).collect())
        };
        Ok(self.reading().round(py, Tally::default)?.into_iter().map(counts).collect())
    }
}

impl Reader {
    fn reading(&mut self) -> &mut Reading {
        self.0.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

/// A parsed game, from which `Game` takes each attribute when it is first asked for.
#[pyclass(name = "Record", module = "pieceworks._core.pgn", frozen)]
pub struct PyRecord(Record);

type Line<'py> = (Option<(usize, usize)>, PyBoard, Bound<'py, PyList>, Vec<String>, Vec<Vec<u32>>);

fn board(position: Position) -> PyBoard {
    PyBoard::from(Board::new(Rules::standard().clone(), position))
}

#[pymethods]
impl PyRecord {
    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.tags().iter().into_py_dict(py)
    }

    fn result(&self) -> &'static str {
        self.0.result.as_str()
    }

    fn error(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.0.error.as_ref().map(|error| game_fault(py, error).into_value(py).into_any())
    }

    fn start(&self) -> Option<PyBoard> {
        self.0.start.map(board)
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        move_list(
            py,
            Rules::standard(),
            &self.0.start.unwrap_or_else(Position::start),
            &self.0.plays,
        )
    }

    /// The main line and each variation: where it branches, start, moves, comments and NAGs.
    fn lines<'py>(&self, py: Python<'py>) -> PyResult<Vec<Line<'py>>> {
        let line = |line: pgn::Line| {
            let moves = move_list(py, Rules::standard(), &line.start, &line.plays)?;
            Ok((line.parent, board(line.start), moves, line.comments, line.nags))
        };
        self.0.lines().into_iter().map(line).collect()
    }
}

/// The seconds in each comment.
#[pyfunction]
pub fn clocks(comments: Vec<String>) -> Vec<Option<f64>> {
    comments.iter().map(|comment| pgn::clock(comment.as_bytes())).collect()
}

/// The centipawns and the moves to mate in each comment.
#[pyfunction]
pub fn evals(comments: Vec<String>) -> Vec<Option<(Option<i32>, Option<i32>)>> {
    let pair = |eval| match eval {
        Eval::Centipawns(score) => (Some(score), None),
        Eval::Mate(moves) => (None, Some(moves)),
    };
    comments.iter().map(|comment| pgn::eval(comment.as_bytes()).map(pair)).collect()
}
