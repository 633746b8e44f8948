//! The ways in which a `Board` comes to be: from a FEN, from pieces, and from a pickle.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::bindings::args::check_version;
use crate::bindings::chess::moves::MoveArg;
use crate::bindings::chess::pieces::PyPiece;
use crate::bindings::chess::rules::{PyRules, RulesArg};
use crate::bindings::detach::survive_exit;
use crate::bindings::errors::FenError;
use crate::chess::{
    Board, Color, Edit, FenFault, Piece, Position, Rules, Setup, Square, Validation,
};

const PICKLE_VERSION: u32 = 1;

/// An argument that may be left out, but not be None: a missing FEN must not become the start.
pub fn given_text<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
    Ok(Some(value.cast::<PyString>()?.clone()))
}

#[inline]
pub fn validation(validate: bool) -> Validation {
    if validate { Validation::Reachable } else { Validation::None }
}

#[inline]
pub fn from_fen(
    rules: Option<RulesArg>,
    fen: Option<&str>,
    chess960: Option<bool>,
    validate: bool,
) -> PyResult<Board> {
    let rules = RulesArg::or_standard(rules);
    let validation = validation(validate);
    let position = match fen {
        Some(fen) => Position::from_fen(&rules, fen, chess960, validation)?,
        None if chess960.is_none() && rules.start().validate(&rules, validation).is_ok() => {
            rules.start()
        }
        None => {
            Position::from_fen(&rules, rules.start().fen(&rules).as_str(), chess960, validation)?
        }
    };
    Ok(Board::new(rules, position))
}

pub fn from_pieces(
    rules: Option<RulesArg>,
    pieces: &Bound<'_, PyMapping>,
    turn: Color,
    validate: bool,
) -> PyResult<Board> {
    let rules = RulesArg::or_standard(rules);
    let edit =
        Edit { pieces: &placed(&rules, pieces, false)?, turn: Some(turn), ..Edit::default() };
    let empty = Setup::empty().build(&rules, None, Validation::None).map_err(FenFault::from)?;
    let position = empty.edited(&rules, edit, validate)?;
    Ok(Board::new(rules, position))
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
        let (square, piece): (Square, Bound<'_, PyAny>) = item.extract()?;
        if placed.iter().any(|(other, _)| *other == square) {
            return Err(FenError::new_err(format!("the square {square} is given twice")));
        }
        let is_empty = may_empty && piece.is_none();
        placed
            .push((square, (!is_empty).then(|| PyPiece::read(rules, square, &piece)).transpose()?));
    }
    Ok(placed)
}

/// The arguments of [`restore`].
pub fn state(board: &Board) -> (u32, String, bool, Option<PyRules>, String) {
    let (rules, root) = (board.rules(), board.root());
    let moves = board.moves().map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ");
    let fen = root.fen_with_passed(rules);
    (PICKLE_VERSION, fen, root.is_chess960(), PyRules::unless_standard(rules), moves)
}

pub fn restore(
    version: u32,
    fen: &str,
    chess960: bool,
    rules: Option<RulesArg>,
    moves: &str,
) -> PyResult<Board> {
    check_version("Board", version, PICKLE_VERSION)?;
    let mut board = from_fen(rules, Some(fen), Some(chess960), false)?;
    for uci in moves.split_whitespace() {
        board.push(MoveArg::play_uci(uci, &board)?);
    }
    Ok(board)
}
