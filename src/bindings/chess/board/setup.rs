//! The ways in which a `Board` comes to be: from a FEN, from pieces, and from a pickle.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::args::Wrap;
use crate::args::{check_version, wrong_type};
use crate::chess::moves::MoveArg;
use crate::chess::pieces::PyPiece;
use crate::chess::rules::{PyRules, RulesArg};
use crate::detach::survive_exit;
use crate::errors::FenError;
use crate::errors::OrRaise;
use chess::{Board, Color, Edit, FenFault, Piece, Position, Rules, Setup, Square, Validation};

const PICKLE_VERSION: u32 = 1;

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

pub fn from_pieces(
    rules: Option<RulesArg>,
    pieces: &Bound<'_, PyMapping>,
    turn: Color,
    validate: bool,
) -> PyResult<Board> {
    let rules = RulesArg::or_standard(rules);
    let edit =
        Edit { pieces: &placed(&rules, pieces, false)?, turn: Some(turn), ..Edit::default() };
    let empty =
        Setup::empty().build(&rules, None, Validation::None).map_err(FenFault::from).or_raise()?;
    let position = empty.edited(&rules, edit, validate).or_raise()?;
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
        let (Wrap(square), piece): (Wrap<Square>, Bound<'_, PyAny>) = item.extract()?;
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
    let rules = board.rules();
    let root = board.root();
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
    let mut board = Board::empty(RulesArg::or_standard(rules));
    board.fill_from_fen(fen, Some(chess960), Validation::None).or_raise()?;
    for uci in moves.split_whitespace() {
        board.push(MoveArg::play_uci(uci, &board)?);
    }
    Ok(board)
}
