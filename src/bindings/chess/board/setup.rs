//! The ways in which a `Board` comes to be: from the start, from pieces, and from a pickle.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::args::{Object, Wrap, wrong_type};
use crate::chess::moves::MoveArg;
use crate::chess::pieces::PyPiece;
use crate::detach::survive_exit;
use crate::errors::{FenError, OrRaise};
use chess::{Board, Piece, Position, Rules, Square, Validation};

/// An argument that may be left out, but not be None: a missing FEN must not become the start.
pub struct FenArg<'a, 'py>(pub Option<Borrowed<'a, 'py, PyString>>);

impl<'a, 'py> FromPyObject<'a, 'py> for FenArg<'a, 'py> {
    type Error = PyErr;

    #[inline(always)]
    fn extract(value: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(Some(value.cast().map_err(|_| wrong_type("a FEN as a str", &value))?)))
    }
}

#[inline]
pub fn validation(validate: bool) -> Validation {
    if validate { Validation::Reachable } else { Validation::None }
}

/// The start of the rules, or the FEN of that if the other arguments could make a difference.
pub fn start(rules: &Rules, chess960: Option<bool>, validation: Validation) -> PyResult<Position> {
    let start = rules.start();
    if chess960.is_none() && (rules.is_standard() || start.validate(rules, validation).is_ok()) {
        return Ok(start);
    }
    Position::from_fen(rules, start.fen(rules).as_str(), chess960, validation).or_raise()
}

/// A mapping from squares to pieces, or with `may_empty` also to None.
pub fn placed(
    rules: &Rules,
    pieces: &Bound<'_, PyMapping>,
    may_empty: bool,
) -> PyResult<Vec<(Square, Option<Piece>)>> {
    survive_exit();
    let mut placed: Vec<(Square, _)> = Vec::new();
    for item in pieces.items()? {
        let (square, piece): (Wrap<Square>, Object<'_>) = item.extract()?;
        let square = square.on(rules)?;
        if placed.iter().any(|(other, _)| *other == square) {
            return Err(FenError::new_err(format!("the square {square} is given twice")));
        }
        let is_empty = may_empty && piece.is_none();
        let piece = if is_empty { None } else { Some(PyPiece::read(rules, square, &piece)?) };
        placed.push((square, piece));
    }
    Ok(placed)
}

/// What a pickle keeps of a game: its first FEN, whether it is Chess960, and its moves.
pub fn record_of(board: &Board) -> (String, bool, String) {
    let root = board.root();
    let moves: Vec<_> = board.moves().map(|mv| mv.to_string()).collect();
    (root.fen_with_passed(board.rules()), root.is_chess960(), moves.join(" "))
}

/// The board that [`record_of`] was given.
pub fn replayed(rules: Arc<Rules>, fen: &str, chess960: bool, moves: &str) -> PyResult<Board> {
    let mut board = Board::empty(rules);
    board.fill_from_fen(fen, Some(chess960), Validation::None).or_raise()?;
    for uci in moves.split_whitespace() {
        board.push(MoveArg::play_uci(uci, &board)?);
    }
    Ok(board)
}
