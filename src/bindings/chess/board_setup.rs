//! The ways in which a `Board` comes to be: from a FEN, from pieces, and from a pickle.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use super::moves::MoveArg;
use super::pieces::PyPiece;
use super::rules::{PyRules, RulesArg};
use crate::bindings::args::check_version;
use crate::bindings::detach::survive_exit;
use crate::bindings::errors::FenError;
use crate::chess::{Board, Color, FenFault, Position, Setup, Square, Validation};

const PICKLE_VERSION: u32 = 1;

/// An argument that may be left out, but not be None: a missing FEN must not become the start.
pub fn given_text<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
    Ok(Some(value.cast::<PyString>()?.clone()))
}

#[inline]
pub fn from_fen(
    rules: Option<RulesArg>,
    fen: Option<&str>,
    chess960: Option<bool>,
    validate: bool,
) -> PyResult<Board> {
    let rules = RulesArg::or_standard(rules);
    let validation = if validate { Validation::Reachable } else { Validation::None };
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
    survive_exit();
    let (rules, mut grid, mut setup) = (RulesArg::or_standard(rules), [None; 64], Setup::empty());
    for item in pieces.items()? {
        let (square, piece): (Square, Bound<'_, PyAny>) = item.extract()?;
        if grid[square.index()].replace(PyPiece::read(&rules, square, &piece)?).is_some() {
            return Err(FenError::new_err(format!("the square {square} is given twice")));
        }
    }
    setup.place(&rules, grid);
    setup.turn = turn;
    let two_sided =
        Color::ALL.iter().all(|&color| grid.iter().flatten().any(|piece| piece.color() == color));
    let validation = match (validate, two_sided) {
        (false, _) => Validation::None,
        (true, false) => Validation::Study,
        (true, true) => Validation::Reachable,
    };
    let position = setup.build(&rules, None, validation).map_err(FenFault::from)?;
    Ok(Board::new(rules, position))
}

/// The arguments of [`restore`].
pub fn state(board: &Board) -> (u32, String, bool, Option<PyRules>, String) {
    let (rules, root) = (board.rules(), board.root());
    let moves = board.moves().map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ");
    let fen = root.fen(rules).to_string();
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
