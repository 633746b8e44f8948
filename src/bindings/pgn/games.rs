//! Whole games, one at a time.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use super::input::PyInput;
use super::tree::PyTree;
use super::writing::{Text, text_of};
use crate::chess::{PyBoard, move_list};
use crate::detach::interruptible;
use crate::errors::OrRaise;
use crate::errors::game_fault;
use base::parallel::lock;
use input::decode;
use pgn::{GameResult, GameStream, Record, TagList, Tree};

/// One pass over an `Input`, as an iterator of records.
#[pyclass(module = "pieceworks._core.pgn")]
pub struct Reader {
    /// Never contended. It makes the class `Sync`, which readers are not.
    stream: Mutex<GameStream>,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(input: &PyInput) -> Self {
        Self { stream: GameStream::new(input.scan()).into() }
    }

    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<PyRecord>> {
        loop {
            if let Some(record) = lock(&self.stream).take().or_raise()? {
                return Ok(Some(PyRecord { record }));
            }
            py.check_signals()?;
            if !interruptible(py, |stop| lock(&self.stream).read(stop))?.or_raise()? {
                return Ok(None);
            }
        }
    }

    /// What to tell the user of the games since the last call, if anything.
    fn warning(&mut self) -> Option<String> {
        lock(&self.stream).take_warning()
    }
}

/// A parsed game, from which `Game` takes each attribute when it is first asked for.
#[pyclass(name = "Record", module = "pieceworks._core.pgn", frozen)]
pub struct PyRecord {
    record: Record,
}

#[pymethods]
impl PyRecord {
    fn id(&self) -> i64 {
        self.record.id
    }

    fn text(&self) -> Option<String> {
        Some(decode(&self.record.text()).into_owned()).filter(|text| !text.is_empty())
    }

    fn is_cut(&self) -> bool {
        self.record.is_cut
    }

    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.record.tags().iter().into_py_dict(py)
    }

    fn result(&self) -> &'static str {
        self.record.result.as_str()
    }

    /// The result, unless a tag gives it.
    fn ending(&self) -> &'static str {
        let tagged = self.record.tags().result().and_then(GameResult::decided);
        tagged.map_or(self.record.result, |_| GameResult::Unknown).as_str()
    }

    fn error(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.record.error.as_ref().map(|error| game_fault(py, error).into_value(py).into_any())
    }

    fn notices(&self) -> Vec<String> {
        self.record.notices.iter().map(ToString::to_string).collect()
    }

    fn size(&self) -> usize {
        self.record.plays.len()
    }

    fn board(&self, plies: usize) -> Option<PyBoard> {
        self.record.board(plies).map(PyBoard::from)
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let Record { rules, start, plays, .. } = &self.record;
        start
            .as_ref()
            .map_or_else(|| Ok(PyList::empty(py)), |start| move_list(py, rules, start, plays))
    }

    fn tree(&self) -> PyTree {
        self.record.tree().into()
    }

    /// The game as it was read, perhaps with other tags.
    fn pgn(&self, tags: Option<TagList>, result: &str) -> PyResult<Text> {
        let own =
            || self.record.tags().iter().map(|(name, value)| (name.into(), value.into())).collect();
        text_of(&self.record.tree(), Tree::MAIN, tags.unwrap_or_else(own), result).or_raise()
    }
}
