//! Moves to indices and back, singly or by the column.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::args::{Layouts, numbering};
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::arrays::{column, read_actions};
use crate::chess::{MoveArg, PyVerdict, RulesArg};
use crate::errors::{ActionError, OrRaise, PieceworksError, Raise};
use crate::positions::{Column, PositionArg};
use chess::{Board, Move, Rules};
use ml::chess::{BadAction, Encoder, PlaneLayout};

/// An `ActionError` that carries the verdict.
impl Raise for Box<BadAction> {
    #[cold]
    fn raised(self) -> PyErr {
        let error = ActionError::new_err(self.to_string());
        let verdict = PyVerdict::on(&self.board, self.verdict);
        Python::attach(|py| error.value(py).setattr("verdict", verdict)).err().unwrap_or(error)
    }
}

/// One action layout under some rules.
struct Translator(Encoder);

impl Translator {
    fn new(
        actions: &str,
        rules: Option<RulesArg>,
        first: impl FnOnce() -> Option<Arc<Rules>>,
    ) -> PyResult<Self> {
        let layouts = Layouts { planes: PlaneLayout::Pieces, actions: Some(numbering(actions)?) };
        layouts.encoder(layouts.rules(rules, first), None, 0).map(Self)
    }

    fn board(&self, position: PositionArg) -> PyResult<Board> {
        let board = position.board(&self.0.rules)?;
        self.0.admit_rules(board.rules()).or_raise()?;
        Ok(board)
    }

    fn action(&self, position: PositionArg, mv: &MoveArg) -> PyResult<u16> {
        let board = self.board(position)?;
        let play = mv.play(&board)?;
        self.0.actions.admit_play(play).or_raise()?;
        Ok(self.0.actions.index(board.position().turn(), play))
    }

    fn mv(&self, position: PositionArg, index: Int) -> PyResult<Move> {
        let board = self.board(position)?;
        let play = self.0.actions.play(board.rules(), board.position(), index).or_raise()?;
        Ok(board.position().to_move(board.rules(), play))
    }
}

/// The index of a legal move in the layout `actions`: "lc0", "pgx", "pettingzoo", "searchless",
/// "maia2", "maia3" or "squares".
///
/// `board` can be a FEN, which is read under `rules`, and `move` text in SAN or UCI. An illegal move
/// raises `MoveError`, and one that the layout cannot express raises `ActionError`.
#[pyfunction]
#[pyo3(
    signature = (board, r#move, actions = "lc0", *, rules = None),
    text_signature = "(board, move, actions='lc0', *, rules=None)"
)]
pub fn move_to_action(
    board: &Object<'_>,
    r#move: MoveArg,
    actions: &str,
    rules: Option<RulesArg>,
) -> PyResult<u16> {
    let board = PositionArg::read(board)?;
    Translator::new(actions, rules, || board.rules())?.action(board, &r#move)
}

/// The legal move that `index` stands for in the layout `actions`. `board` can be a FEN.
///
/// Any other index raises `ActionError`, whose `verdict` says what is wrong with it.
#[pyfunction]
#[pyo3(signature = (board, index, actions = "lc0", *, rules = None))]
pub fn action_to_move(
    board: &Object<'_>,
    index: &Object<'_>,
    actions: &str,
    rules: Option<RulesArg>,
) -> PyResult<Wrap<Move>> {
    let board = PositionArg::read(board)?;
    if index.is_instance_of::<PyBool>() {
        return Err(wrong_type("an action's index", index));
    }
    Translator::new(actions, rules, || board.rules())?.mv(board, index.extract()?).map(Wrap)
}

/// `move_to_action` for a column of positions and one of moves, as an int64 array.
///
/// The columns are as for `encode`. An error has its row as `index`.
#[pyfunction]
#[pyo3(signature = (positions, moves, actions = "lc0", *, rules = None))]
pub fn moves_to_actions<'py>(
    positions: &Object<'py>,
    moves: &Object<'py>,
    actions: &str,
    rules: Option<RulesArg>,
) -> PyResult<Object<'py>> {
    let py = moves.py();
    let positions = Column::new(positions)?;
    let moves = Column::of_moves(moves)?;
    let translator = Translator::new(actions, rules, || positions.first_rules())?;
    let rows = positions.len();
    let found = moves.len();
    if rows != found {
        let message = format!("expected one move for each of {rows} positions, not {found}");
        return Err(PieceworksError::new_err(message));
    }
    let mut row = 0..rows;
    let indices = positions.map("row", |position| {
        translator.action(position, &moves.move_at(row.next().unwrap_or(0))?)
    })?;
    column(py, &indices, |&index| i64::from(index))
}

/// `action_to_move` for a column of positions and one of indices, as a list.
///
/// An error has its row as `index`.
#[pyfunction]
#[pyo3(signature = (positions, indices, actions = "lc0", *, rules = None))]
pub fn actions_to_moves(
    positions: &Object<'_>,
    indices: &Object<'_>,
    actions: &str,
    rules: Option<RulesArg>,
) -> PyResult<Vec<Wrap<Move>>> {
    let positions = Column::new(positions)?;
    let translator = Translator::new(actions, rules, || positions.first_rules())?;
    let mut indices = read_actions(indices, positions.len(), "positions")?.into_iter();
    positions
        .map("row", |position| translator.mv(position, indices.next().unwrap_or(Int(-1))).map(Wrap))
}

/// What each index of a layout stands for when White is to move, in UCI. One that is never legal
/// because it names no move, as a step off the board does, has None.
#[pyfunction]
#[pyo3(signature = (actions = "lc0", *, rules = None))]
pub fn action_names(actions: &str, rules: Option<RulesArg>) -> PyResult<Vec<Option<String>>> {
    let Translator(encoder) = Translator::new(actions, rules, || None)?;
    Ok(encoder.actions.moves().iter().map(|mv| mv.map(|mv| mv.to_string())).collect())
}
