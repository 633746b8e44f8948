//! `ChessEnv`.

use std::sync::Arc;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use super::args::Layouts;
use super::stored::{
    StoredBoard, StoredEncoder, restore_board, restore_encoder, store_board, store_encoder,
};
use crate::args::{Int, Object, check_version};
use crate::busy::{borrow, borrow_mut};
use crate::chess::{PyBoard, RulesArg};
use crate::detach::survive_exit;
use crate::env::{self, env_methods};
use crate::errors::{OrRaise, PieceworksError};
use crate::pickling::{Reduced, by_method, reduce};
use crate::positions::{Column, PositionArg, is_one_position};
use ::chess::{Board, Rules};
use ml::Env;
use ml::chess::{self, Chess, Encoder, Start};

const PICKLE_VERSION: u32 = 1;

/// Many games of chess, stepped together for self-play. `planes`, `actions` and `rules` are as for
/// `encode`. A pickled copy carries on exactly.
///
/// A game is terminated when `Board.is_game_over()` would say so, and truncated after `max_plies`.
/// It is replaced within the same step: `rewards`, `terminated` and `truncated` are the old game's,
/// and `planes`, `mask` and `player` the new one's. `player` and the columns of `rewards` go by
/// `Color`, so White is 1.
///
/// `start` is a board or a FEN, or many: game `i` then takes starts `i`, `i + num_envs` and so on,
/// round and round. `seed` is for `sample_actions`.
#[pyclass(name = "ChessEnv", module = "pieceworks.ml")]
pub struct PyEnv(Env<Chess>);

/// A `start` argument.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack, for one call")]
enum Starts<'a, 'py> {
    Usual,
    One(PositionArg<'a>),
    Many(Column<'py>),
}

impl<'a, 'py> Starts<'a, 'py> {
    fn read(start: Option<&'a Object<'py>>) -> PyResult<Self> {
        match start {
            None => Ok(Self::Usual),
            Some(one) if is_one_position(one) => PositionArg::read(one).map(Self::One),
            Some(many) => Column::new(many).map(Self::Many),
        }
    }

    fn rules(&self) -> Option<Arc<Rules>> {
        match self {
            Self::Usual => None,
            Self::One(position) => position.rules(),
            Self::Many(column) => column.first_rules(),
        }
    }

    fn under(self, encoder: &Encoder) -> PyResult<Vec<Start>> {
        let rules = &encoder.rules;
        let read = |position: PositionArg| Start::new(position.board(rules)?, encoder).or_raise();
        match self {
            Self::Usual => {
                Ok(vec![Start::new(Board::new(rules.clone(), rules.start()), encoder).or_raise()?])
            }
            Self::One(position) => Ok(vec![read(position)?]),
            Self::Many(column) => column.map("start", read),
        }
    }
}

fn game(encoder: Encoder, starts: Vec<Start>, max_plies: Option<Int>) -> PyResult<Chess> {
    if starts.is_empty() {
        return Err(PieceworksError::new_err("start must hold at least one position"));
    }
    let max_plies =
        max_plies.map_or(Ok(usize::MAX), |max| max.within("max_plies", 1..=usize::MAX))?;
    Ok(Chess { encoder, starts, max_plies })
}

env_methods! {
    PyEnv;

    /// Starts every game anew. With a `seed`, starts over as if made with that seed.
    ///
    /// `out` is an earlier result to refill. Without it, the arrays are new.
    reset;

    /// Plays one action index in each game. `rewards[i, color]` is 1 for a win, -1 for a loss, and
    /// otherwise 0. A game that is not `active`, a bool for each, ignores its action and stays as it is.
    ///
    /// An illegal action raises `ActionError`, with the game as `index` and the reason as `verdict`,
    /// and no game is stepped. `out` is an earlier result to refill. Without it, the arrays are new.
    step;

    /// A random legal action for each game, as int64.
    sample_actions;
}

#[pymethods]
impl PyEnv {
    #[new]
    #[pyo3(
        signature = (num_envs, *, planes = "simple", actions = "lc0", rules = None, seed = Int(0), max_plies = Some(Int(512)), start = None, threads = None),
        text_signature = "(num_envs, *, planes='simple', actions='lc0', rules=None, seed=0, max_plies=512, start=None, threads=None)"
    )]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        num_envs: Int,
        planes: &str,
        actions: &str,
        rules: Option<RulesArg>,
        seed: Int,
        max_plies: Option<Int>,
        start: Option<&Object<'_>>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let count = env::game_count::<Chess>(num_envs)?;
        let layouts = Layouts::named(planes, Some(actions))?;
        let start = Starts::read(start)?;
        let encoder = layouts.encoder(layouts.rules(rules, || start.rules()), threads, count)?;
        let starts = start.under(&encoder)?;
        let threads = encoder.threads;
        let env = Env::new(game(encoder, starts, max_plies)?, count, seed.seed()?, threads);
        env.map(Self).map_err(|_| PyMemoryError::new_err("not enough memory for so many games"))
    }

    /// The size of the action layout.
    #[getter]
    fn num_actions(slf: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(borrow(slf)?.0.game().encoder.actions.size())
    }

    /// A copy of game `i`, with its history.
    fn board(slf: &Bound<'_, Self>, i: Int) -> PyResult<PyBoard> {
        let this = borrow(slf)?;
        Ok(PyBoard::from(this.0.game().board(env::state(&this.0, i)?)))
    }

    /// The game that last ended in place `i`, with its history. None if none has since `reset`.
    fn finished_board(slf: &Bound<'_, Self>, i: Int) -> PyResult<Option<PyBoard>> {
        let this = borrow(slf)?;
        Ok(this.0.game().finished_board(env::state(&this.0, i)?).map(PyBoard::from))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let this = borrow(slf)?;
        let count = this.0.count();
        let encoder = &this.0.game().encoder;
        let planes = encoder.planes.name();
        let actions = encoder.actions.name();
        Ok(format!("<ChessEnv of {count} games with {planes} planes and {actions} actions>"))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> Reduced<'py> {
        let this = borrow(slf)?;
        survive_exit();
        let Chess { encoder, starts, max_plies } = this.0.game();
        let starts = starts.iter().map(|start| store_board(start.board(), encoder));
        let state = (
            PICKLE_VERSION,
            store_encoder(encoder),
            starts.collect::<Vec<_>>(),
            (*max_plies < usize::MAX).then_some(max_plies),
            env::save(py, &this.0)?,
        );
        by_method(reduce::<Self>(py, state), "_restore")
    }

    #[staticmethod]
    fn _restore(
        py: Python<'_>,
        version: u32,
        encoder: StoredEncoder<RulesArg>,
        starts: Vec<StoredBoard<RulesArg>>,
        max_plies: Option<Int>,
        games: &[u8],
    ) -> PyResult<Self> {
        check_version("ChessEnv", version, PICKLE_VERSION)?;
        let encoder = restore_encoder(encoder)?;
        let start = |board| Start::new(restore_board(board, &encoder)?, &encoder).or_raise();
        let starts = starts.into_iter().map(start).collect::<PyResult<_>>()?;
        env::load(py, game(encoder, starts, max_plies)?, games).map(Self)
    }
}

/// What `ChessEnv` gives each colour for reaching this board. Black is first.
#[pyfunction]
pub fn rewards(board: PyRef<'_, PyBoard>) -> [f32; 2] {
    chess::rewards(board.snapshot().outcome(false))
}
