//! The class `Board`, and how threads share one. Its methods are in `board/`.

use std::sync::Mutex;

use pyo3::prelude::*;

use base::parallel::lock;
use chess::{Board, Position, Rules};

/// A chess position and the moves that led to it.
///
/// Only `push`, `push_san`, `push_uci` and `pop` change a board. They check legality, and a refusal
/// changes nothing. Wherever a move is expected, SAN or UCI text will do.
///
/// `rules` are `Rules` or a variant's name, and without a `fen` the board is at their start.
/// `chess960=None` detects Chess960 from the castling rights. `validate=False` admits set-ups that
/// no game reaches.
#[pyclass(name = "Board", module = "pieceworks", frozen, freelist = 16)]
pub struct PyBoard(Mutex<Board>);

impl From<Board> for PyBoard {
    #[inline]
    fn from(board: Board) -> Self {
        Self(Mutex::new(board))
    }
}

impl PyBoard {
    /// The only way to the board. `work` is `Send`, so it holds no token with which to call Python:
    /// the GIL is never let go while the lock is held, and no thread finds the board busy.
    #[inline]
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Board) -> T + Send) -> T {
        work(&mut lock(&self.0))
    }

    #[inline]
    pub(super) fn ask<T>(&self, question: impl FnOnce(&Position, &Rules) -> T + Send) -> T {
        self.with(|board| question(board.position(), board.rules()))
    }

    /// The board as it stands now.
    pub fn snapshot(&self) -> Board {
        self.with(|board| board.clone())
    }
}
