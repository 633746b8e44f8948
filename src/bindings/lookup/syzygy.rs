//! Syzygy tables. The public interface over this is `pieceworks.syzygy`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use crate::args::{Object, Wrap};
use crate::detach::interruptible;
use crate::errors::OrRaise;
use crate::positions::{PositionArg, default_rules};
use chess::{Board, Move};
use lookup::syzygy::{Miss, Prober, Tablebase};

#[pyclass(name = "Tablebase", module = "pieceworks._core.lookup", frozen)]
pub struct PyTablebase {
    pub tablebase: Arc<Tablebase>,
    /// How many tables each folder has.
    #[pyo3(get)]
    counts: Vec<usize>,
}

impl PyTablebase {
    /// The GIL is let go only for the disk: taking it back can cost more than a thousand answers.
    fn ask<T: Send>(
        &self,
        board: &Object<'_>,
        question: impl Fn(Prober, &Board) -> Result<T, Miss> + Sync,
    ) -> PyResult<Option<T>> {
        let py = board.py();
        let board = PositionArg::read(board)?.board(default_rules())?;
        let ask = |may_wait| question(Prober { tablebase: &self.tablebase, may_wait }, &board);
        let answer = match ask(false) {
            Err(Miss::WouldWait) => interruptible(py, |_| ask(true))?,
            answer => answer,
        };
        Miss::as_none(answer).or_raise()
    }
}

#[pymethods]
impl PyTablebase {
    #[new]
    fn new(py: Python<'_>, folders: Vec<PathBuf>) -> PyResult<Self> {
        let mut tablebase = Tablebase::default();
        let counts = interruptible(py, |_| {
            folders.iter().map(|folder| tablebase.add_folder(folder)).collect::<Result<_, _>>()
        })?
        .or_raise()?;
        Ok(Self { tablebase: tablebase.into(), counts })
    }

    fn max_pieces(&self) -> usize {
        self.tablebase.most_pieces()
    }

    fn wdl(&self, board: &Object<'_>) -> PyResult<Option<i8>> {
        self.ask(board, |prober, board| prober.wdl(board.rules(), board.position()))
    }

    fn dtz(&self, board: &Object<'_>) -> PyResult<Option<i32>> {
        self.ask(board, |prober, board| prober.dtz(board.rules(), board.position()))
    }

    fn best_moves(&self, board: &Object<'_>) -> PyResult<Option<Vec<Wrap<Move>>>> {
        self.ask(board, |prober, board| {
            let plays = prober.best_plays(board)?.into_iter();
            Ok(plays.map(|play| board.position().to_move(board.rules(), play)).map(Wrap).collect())
        })
    }
}
