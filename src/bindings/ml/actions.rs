//! `move_to_action` and `action_to_move`.

use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::args::action_layout;
use crate::bindings::args::{Int, Object, wrong_type};
use crate::bindings::chess::{MoveArg, PyVerdict};
use crate::bindings::errors::ActionError;
use crate::bindings::positions::{PositionArg, default_rules};
use crate::chess::{Move, Play};
use crate::ml::chess::{BadAction, check_rules};

/// An `ActionError` that carries the verdict.
impl From<Box<BadAction>> for PyErr {
    #[cold]
    fn from(bad: Box<BadAction>) -> Self {
        let error = ActionError::new_err(bad.to_string());
        let verdict = PyVerdict::on(&bad.board, bad.verdict);
        Python::attach(|py| error.value(py).setattr("verdict", verdict)).err().unwrap_or(error)
    }
}

/// The index of a legal move in the layout `actions`: "lc0", "pgx", "pettingzoo" or "searchless".
///
/// `board` can be a FEN, and `move` text in SAN or UCI. An illegal move raises `MoveError`, and one
/// that the layout cannot express raises `ActionError`.
#[pyfunction]
#[pyo3(signature = (board, r#move, actions = "lc0"), text_signature = "(board, move, actions='lc0')")]
pub fn move_to_action(board: &Object<'_>, r#move: MoveArg, actions: &str) -> PyResult<u16> {
    let (layout, board) = (action_layout(actions)?, PositionArg::read(board)?);
    let board = board.board(default_rules())?;
    check_rules(board.rules())?;
    let play = r#move.play(&board)?;
    if play == Play::PASS {
        return Err(ActionError::new_err("no layout has an index for the null move"));
    }
    layout.admit_play(play)?;
    Ok(layout.index(board.position().turn(), play))
}

/// The legal move that `index` stands for in the layout `actions`. `board` can be a FEN.
///
/// Any other index raises `ActionError`, whose `verdict` says what is wrong with it.
#[pyfunction]
#[pyo3(signature = (board, index, actions = "lc0"))]
pub fn action_to_move(board: &Object<'_>, index: &Object<'_>, actions: &str) -> PyResult<Move> {
    let (layout, board) = (action_layout(actions)?, PositionArg::read(board)?);
    if index.is_instance_of::<PyBool>() {
        return Err(wrong_type("an action's index", index));
    }
    let board = board.board(default_rules())?;
    check_rules(board.rules())?;
    let play = layout.play(board.rules(), board.position(), index.extract::<Int>()?)?;
    Ok(board.position().to_move(board.rules(), play))
}
