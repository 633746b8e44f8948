//! `ChessEnv`.

use pyo3::prelude::*;

use super::args::encoder;
use crate::bindings::args::{Int, Object};
use crate::bindings::chess::PyBoard;
use crate::bindings::env;
use crate::bindings::errors::PieceworksError;
use crate::bindings::positions::{Column, PositionArg, is_one_position};
use crate::chess::Board;
use crate::ml::Env;
use crate::ml::chess::{self, Chess, Encoder, Start};

/// Many games of chess, stepped together for self-play. `planes` and `actions` are as for `encode`.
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

fn read_starts(start: Option<&Object<'_>>, encoder: &Encoder) -> PyResult<Vec<Start>> {
    let rules = &encoder.rules;
    let read = |position: PositionArg| Ok(Start::new(position.board(rules)?, encoder)?);
    let starts = match start {
        None => vec![read(PositionArg::Board(Board::new(rules.clone(), rules.start())))?],
        Some(one) if is_one_position(one) => vec![read(PositionArg::read(one)?)?],
        Some(many) => Column::new(many)?.map("start", read)?,
    };
    if starts.is_empty() {
        return Err(PieceworksError::new_err("start must hold at least one position"));
    }
    Ok(starts)
}

#[pymethods]
impl PyEnv {
    #[new]
    #[pyo3(
        signature = (num_envs, *, planes = "simple", actions = "lc0", seed = Int(0), max_plies = Some(Int(512)), start = None, threads = None),
        text_signature = "(num_envs, *, planes='simple', actions='lc0', seed=0, max_plies=512, start=None, threads=None)"
    )]
    fn new(
        num_envs: Int,
        planes: &str,
        actions: &str,
        seed: Int,
        max_plies: Option<Int>,
        start: Option<&Object<'_>>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let count = env::game_count::<Chess>(num_envs)?;
        let encoder = encoder(planes, actions, threads, count)?;
        let max_plies =
            max_plies.map_or(Ok(usize::MAX), |max| max.within("max_plies", 1..=usize::MAX))?;
        let (starts, seed) = (read_starts(start, &encoder)?, seed.seed()?);
        let threads = encoder.threads;
        Ok(Self(Env::new(Chess { encoder, starts, max_plies }, count, seed, threads)))
    }

    /// The number of games.
    #[getter]
    fn num_envs(&self) -> usize {
        self.0.count()
    }

    /// The size of the action layout.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.game().encoder.actions.size()
    }

    /// Starts every game anew. With a `seed`, starts over as if made with that seed.
    ///
    /// `out` is an earlier result to refill. Without it, the arrays are new.
    #[pyo3(signature = (*, seed = None, out = None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<Int>,
        out: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        env::reset(py, &mut self.0, seed, out)
    }

    /// Plays one action index in each game. `rewards[i, color]` is 1 for a mate given, -1 for one
    /// suffered, and otherwise 0.
    ///
    /// An illegal action raises `ActionError`, with the game as `index` and the reason as `verdict`,
    /// and no game is stepped. `out` is an earlier result to refill. Without it, the arrays are new.
    #[pyo3(signature = (actions, *, active = None, out = None))]
    fn step<'py>(
        &mut self,
        actions: &Object<'py>,
        active: Option<&Object<'py>>,
        out: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        env::play(&mut self.0, actions, active, out)
    }

    /// Moves the `chosen` places on to their next games.
    fn _restart<'py>(&mut self, chosen: &Object<'py>) -> PyResult<Object<'py>> {
        env::restart(&mut self.0, chosen)
    }

    /// A random legal action for each game, as int64.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        env::sample_actions(py, &mut self.0)
    }

    /// A copy of game `i`, with its history.
    fn board(&self, i: Int) -> PyResult<PyBoard> {
        Ok(PyBoard::from(self.0.game().board(env::state(&self.0, i)?)))
    }

    /// The game that last ended in place `i`, with its history. None if none has since `reset`.
    fn finished_board(&self, i: Int) -> PyResult<Option<PyBoard>> {
        Ok(self.0.game().finished_board(env::state(&self.0, i)?).map(PyBoard::from))
    }

    fn __repr__(&self) -> String {
        let (count, encoder) = (self.0.count(), &self.0.game().encoder);
        let (planes, actions) = (encoder.planes.name(), encoder.actions.name());
        format!("<ChessEnv of {count} games with {planes} planes and {actions} actions>")
    }
}

/// What `ChessEnv` gives each colour for reaching this board. Black is first.
#[pyfunction]
pub fn rewards(board: PyRef<'_, PyBoard>) -> [f32; 2] {
    chess::rewards(board.snapshot().outcome(false))
}
