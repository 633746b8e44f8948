//! Listing, judging and making the moves of a `Board`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::args::{self, Int, Object, Wrap};
use crate::chess::moves::{MoveArg, PendingMove, PyMove, move_list_with};
use crate::chess::shared_board::PyBoard;
use crate::chess::verdict::PyVerdict;
use crate::detach::interruptible;
use crate::errors::{LimitError, OrRaise};
use chess::{Board, Color, MAX_PERFT_DEPTH, Play, PlayKind, Square, Wing};

impl PyBoard {
    #[inline(never)]
    fn push_any(&self, given: &Object<'_>) -> PyResult<PendingMove> {
        let given: MoveArg = given.extract()?;
        self.make(|board| given.play(board))
    }

    /// Makes the play that `choose` finds.
    #[inline]
    fn make(&self, choose: impl FnOnce(&Board) -> PyResult<Play> + Send) -> PyResult<PendingMove> {
        self.with(|board| {
            let play = choose(board)?;
            board.push(play);
            Ok(PendingMove::on(board, play))
        })
    }

    #[inline]
    fn list<'py>(
        &self,
        py: Python<'py>,
        plays: impl FnOnce(&Board) -> Vec<Play> + Send,
    ) -> PyResult<Bound<'py, PyList>> {
        let (plays, by_capture) =
            self.with(|board| (plays(board), board.position().castles_by_capture(board.rules())));
        move_list_with(py, &plays, by_capture)
    }
}

#[pymethods]
impl PyBoard {
    /// The moves played so far, as a new list.
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, Board::plays)
    }

    /// The legal moves, as a new list.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, |board| board.position().legal_plays(board.rules()))
    }

    /// The legal moves of the piece on a square.
    fn moves_from<'py>(&self, py: Python<'py>, sq: Wrap<Square>) -> PyResult<Bound<'py, PyList>> {
        self.ask(|_, rules| sq.on(rules))?;
        self.list(py, |board| {
            let mut plays = board.position().legal_plays(board.rules());
            plays.retain(|play| {
                play.from == sq.get() && board.position().occupied().contains(sq.get())
            });
            plays
        })
    }

    /// Whether the move may be played. `explain` says why not.
    fn is_legal(&self, r#move: MoveArg) -> bool {
        self.with(|board| r#move.resolve(board)).is_some_and(|play| play != Play::PASS)
    }

    /// Whether the move takes a piece, en passant included.
    fn is_capture(&self, r#move: MoveArg) -> PyResult<bool> {
        self.with(|board| Ok(board.position().captured(r#move.intent(board)?).is_some()))
    }

    /// Whether the move is castling.
    fn is_castling(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(self.with(|board| r#move.intent(board))?.castle().is_some())
    }

    /// Whether the move takes en passant.
    fn is_en_passant(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(self.with(|board| r#move.intent(board))?.kind == PlayKind::EnPassant)
    }

    /// Whether a legal move gives check.
    fn gives_check(&self, r#move: MoveArg) -> PyResult<bool> {
        self.with(|board| Ok(board.position().gives_check(board.rules(), r#move.play(board)?)))
    }

    /// A `Verdict` on the move. A bad move raises nothing.
    ///
    /// Text may have what the reader of games takes around a move, as in "4. **Qxf7#**".
    fn explain(&self, r#move: MoveArg) -> PyVerdict {
        self.with(|board| match &r#move {
            MoveArg::Text(text) => PyVerdict::on(board, pgn::explain(board.judge(), text)),
            MoveArg::Move(_) => r#move.explain(board),
        })
    }

    /// A `Verdict` on castling to `side`, "king" or "queen", as if it were `color`'s turn.
    #[pyo3(signature = (side, color=None))]
    fn castling(&self, side: Wrap<Wing>, color: Option<Wrap<Color>>) -> PyVerdict {
        self.with(|board| {
            let color = color.unwrap_or(Wrap(board.position().turn()));
            PyVerdict::on(board, board.judge().castling(color.get(), side.get()))
        })
    }

    /// Plays a `Move`, SAN or UCI and returns the `Move`, or raises `MoveError`.
    fn push(&self, r#move: &Object<'_>) -> PyResult<PendingMove> {
        if let Ok(&PyMove(mv)) = r#move.cast_exact::<PyMove>().map(Bound::get)
            && let Some(made) =
                self.with(|board| board.try_push(mv).map(|play| PendingMove::on(board, play)))
        {
            return Ok(made);
        }
        self.push_any(r#move)
    }

    /// Plays a move in SAN and returns it, or raises `MoveError`. It reads what `parse_san` does.
    fn push_san(&self, text: &Bound<'_, PyString>) -> PyResult<PendingMove> {
        let text = text.to_string_lossy();
        self.make(|board| MoveArg::play_san(&text, board))
    }

    /// Plays a move in UCI and returns it, or raises `MoveError`.
    fn push_uci(&self, text: &Bound<'_, PyString>) -> PyResult<PendingMove> {
        let text = text.to_string_lossy();
        self.make(|board| MoveArg::play_uci(&text, board))
    }

    /// Takes back the last move and returns it.
    fn pop(&self) -> PyResult<PendingMove> {
        self.with(|board| board.pop().map(|play| PendingMove::on(board, play)))
            .ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// A new board with the move played.
    fn after(&self, r#move: MoveArg) -> PyResult<Self> {
        self.with(|board| Ok(board.after(r#move.play(board)?).into()))
    }

    /// The number of move sequences of `depth` plies. Releases the GIL, and stops on Ctrl-C.
    #[pyo3(signature = (depth, *, threads=Some(Int(1))), text_signature = "($self, depth, *, threads=1)")]
    fn perft(slf: &Bound<'_, Self>, depth: Int, threads: Option<Int>) -> PyResult<u64> {
        if depth.0 > MAX_PERFT_DEPTH.into() {
            return Err(LimitError::new_err(format!(
                "the depth is limited to {MAX_PERFT_DEPTH}, not {depth}"
            )));
        }
        let depth = depth.within("the depth", 0..=MAX_PERFT_DEPTH)?;
        let threads = args::threads(threads)?;
        // Counting works on a copy, so other threads may go on using the board.
        let board = slf.get().snapshot();
        interruptible(slf.py(), |stop| board.position().perft(board.rules(), depth, threads, stop))?
            .or_raise()
    }
}
