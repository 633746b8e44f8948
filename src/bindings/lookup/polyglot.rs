//! Polyglot books. The public interface over this is `pieceworks.polyglot`.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};

use crate::args::{self, Int, Object, Wrap};
use crate::detach::interruptible;
use crate::errors::{OrRaise, RulesError};
use crate::input::Reading;
use crate::pgn::PyInput;
use crate::positions::{PositionArg, default_rules};
use base::memory;
use base::parallel::lock;
use chess::{Move, Position};
use lookup::polyglot::{Book, BookWriter, Entry, choose};

/// A look-up reads a few pages at most, so it keeps the GIL, and the lock is never found taken.
#[pyclass(name = "Book", module = "pieceworks._core.lookup", frozen)]
pub struct PyBook {
    book: Mutex<Book>,
    /// The named tuple of an entry, and `tuple.__new__`, which makes one without running Python.
    entry: Py<PyAny>,
    new_tuple: Py<PyAny>,
}

impl PyBook {
    fn find(&self, board: &Object<'_>) -> PyResult<(Position, Vec<Entry>)> {
        let board = PositionArg::read(board)?.board(default_rules())?;
        if !board.rules().is_standard() {
            let name = board.rules().name();
            return Err(RulesError::new_err(format!(
                "a Polyglot book is for standard chess and Chess960, not {name}"
            )));
        }
        let entries = lock(&self.book).entries(board.position());
        Ok((*board.position(), entries.or_raise()?))
    }
}

#[pymethods]
impl PyBook {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, entry: Py<PyAny>) -> PyResult<Self> {
        let new_tuple = py.get_type::<PyTuple>().getattr("__new__")?.unbind();
        Ok(Self { book: Book::open(&path).or_raise()?.into(), entry, new_tuple })
    }

    fn records(&self) -> u64 {
        lock(&self.book).records()
    }

    fn entries<'py>(&self, board: &Object<'py>) -> PyResult<Bound<'py, PyList>> {
        let new_tuple = self.new_tuple.bind(board.py());
        let list = PyList::empty(board.py());
        for Entry { mv, weight } in self.find(board)?.1 {
            list.append(new_tuple.call1((&self.entry, (Wrap(mv), weight)))?)?;
        }
        Ok(list)
    }

    fn choose(&self, board: &Object<'_>, seed: Int) -> PyResult<Option<Wrap<Move>>> {
        let (position, entries) = self.find(board)?;
        Ok(choose(&entries, &position, seed.seed()?).map(Wrap))
    }
}

/// Gives `write` the book of the games of `input`, and returns the number of its entries.
#[pyfunction]
pub fn write_book(
    input: &PyInput,
    write: &Object<'_>,
    max_plies: Int,
    min_games: Int,
    threads: Option<Int>,
    progress: Option<Py<PyAny>>,
) -> PyResult<usize> {
    let py = write.py();
    let min_games = min_games.within("min_games", 1..=u32::MAX)?;
    let mut writer = BookWriter::new(max_plies.within("max_plies", 1..=u32::MAX as usize)?);
    let mut reading =
        Reading::new(input.scan(), pgn::Games::KEPT, args::threads(threads)?, progress);
    let too_large =
        || PyMemoryError::new_err("there is not enough memory for the book: lower max_plies");
    loop {
        memory::check_spare().map_err(|_| too_large())?;
        let chunks = reading.round(py, || writer.collector())?;
        if chunks.is_empty() {
            break;
        }
        interruptible(py, |_| chunks.into_iter().try_for_each(|chunk| writer.add(chunk)))?
            .map_err(|_| too_large())?;
    }
    let mut pieces = writer.finish(min_games.into());
    let mut size = 0;
    while let Some(piece) = interruptible(py, |_| pieces.next())? {
        size += piece.len();
        write.call1((PyBytes::new(py, &piece),))?;
        py.check_signals()?;
    }
    Ok(size / 16)
}
