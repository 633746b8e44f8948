//! Forced wins on a `Board`.

use pyo3::prelude::*;

use crate::args::{Int, Wrap};
use crate::chess::shared_board::PyBoard;
use crate::detach::interruptible;
use crate::errors::{LimitError, OrRaise};
use chess::Move;
use engine::MAX_MATE_MOVES;

#[pymethods]
impl PyBoard {
    /// The line of a shortest forced win for the side to move, against the longest defence, or None
    /// if there is none in at most so many of its `moves`.
    ///
    /// It is exact in any rules, and any way to win counts. Games end as `outcome()` says, with no
    /// draw claimed. Each move more takes some tens of times as long, and Ctrl-C stops it.
    fn find_mate(&self, py: Python<'_>, moves: Int) -> PyResult<Option<Vec<Wrap<Move>>>> {
        if moves.0 > MAX_MATE_MOVES.into() {
            return Err(LimitError::new_err(format!(
                "moves is limited to {MAX_MATE_MOVES}, not {moves}"
            )));
        }
        let moves = moves.within("moves", 1..=MAX_MATE_MOVES)?;
        let board = self.snapshot();
        let line = interruptible(py, |stop| engine::find_mate(&board, moves, stop))?.or_raise()?;
        let written = |play| Wrap(board.position().to_move(board.rules(), play));
        Ok(line.map(|plays| plays.into_iter().map(written).collect()))
    }
}
