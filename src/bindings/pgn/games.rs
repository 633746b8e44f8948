//! Whole games, one at a time.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use super::input::PyInput;
use super::tree::PyTree;
use super::writing::{Text, text_of};
use crate::busy::borrow_mut;
use crate::chess::{PyBoard, move_list};
use crate::detach::interruptible;
use crate::errors::{OrRaise, game_fault};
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

    fn __next__(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<Option<PyRecord>> {
        let stream = &borrow_mut(slf)?.stream;
        loop {
            if let Some(record) = lock(stream).take().or_raise()? {
                return Ok(Some(PyRecord(record)));
            }
            py.check_signals()?;
            if !interruptible(py, |stop| lock(stream).read(stop))?.or_raise()? {
                return Ok(None);
            }
        }
    }

    /// What to tell the user of the games since the last call, if anything.
    fn warning(slf: &Bound<'_, Self>) -> PyResult<Option<String>> {
        Ok(lock(&borrow_mut(slf)?.stream).take_warning())
    }
}

/// A parsed game, from which `Game` takes each attribute when it is first asked for.
#[pyclass(name = "Record", module = "pieceworks._core.pgn", frozen)]
pub struct PyRecord(Record);

#[pymethods]
impl PyRecord {
    fn id(&self) -> i64 {
        self.0.id
    }

    fn text(&self) -> Option<String> {
        Some(decode(&self.0.text()).into_owned()).filter(|text| !text.is_empty())
    }

    fn is_cut(&self) -> bool {
        self.0.is_cut
    }

    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.tags().iter().into_py_dict(py)
    }

    fn result(&self) -> &'static str {
        self.0.result.as_str()
    }

    /// The result, unless a tag gives it.
    fn ending(&self) -> &'static str {
        let tagged = self.0.tags().result().and_then(GameResult::decided);
        tagged.map_or(self.0.result, |_| GameResult::Unknown).as_str()
    }

    fn error(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.0.error.as_ref().map(|error| game_fault(py, error).into_value(py).into_any())
    }

    fn notices(&self) -> Vec<String> {
        self.0.notices.iter().map(ToString::to_string).collect()
    }

    fn size(&self) -> usize {
        self.0.plays.len()
    }

    fn board(&self, plies: usize) -> Option<PyBoard> {
        self.0.board(plies).map(PyBoard::from)
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let Record { rules, plays, .. } = &self.0;
        let Some(start) = &self.0.start() else { return Ok(PyList::empty(py)) };
        move_list(py, rules, start, plays)
    }

    fn tree(&self) -> PyTree {
        self.0.tree().into()
    }

    /// The game as it was read, perhaps with other tags.
    fn pgn(&self, tags: Option<TagList>, result: &str) -> PyResult<Text> {
        let own =
            || self.0.tags().iter().map(|(name, value)| (name.into(), value.into())).collect();
        text_of(&self.0.tree(), Tree::MAIN, tags.unwrap_or_else(own), result).or_raise()
    }
}
