//! `ChessEnv`.

use pyo3::prelude::*;

use super::Object;
use super::actions::action_error;
use super::args::{Column, PositionArg, at_index, encoder, is_one_position};
use crate::bindings::args::Int;
use crate::bindings::arrays::{
    StepShape, StepSlices, fill_step, game_count, game_index, read_actions, zeros,
};
use crate::bindings::chess::PyBoard;
use crate::bindings::errors::PieceworksError;
use crate::chess::STARTING_FEN;
use crate::ml::env::{Env, MAX_GAMES, Output, Start};
use crate::ml::{ActionLayout, PlaneLayout, Planes, Tensors};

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
pub struct PyEnv(Env);

fn output<'a, P>(slices: StepSlices<'a, P>, wrap: fn(&'a mut [P]) -> Planes<'a>) -> Output<'a> {
    let StepSlices { planes, mask, player, rewards, terminated, truncated } = slices;
    let (tensors, rewards) = (Tensors { planes: wrap(planes), mask }, rewards.as_chunks_mut().0);
    Output { tensors, player, rewards, terminated, truncated }
}

fn read_starts(start: Option<&Object<'_>>, actions: &ActionLayout) -> PyResult<Vec<Start>> {
    let read = |position: PositionArg| Ok(Start::new(position.board()?.into_owned(), actions)?);
    let starts = match start {
        None => vec![read(PositionArg::Fen(STARTING_FEN.into()))?],
        Some(one) if is_one_position(one) => vec![read(PositionArg::read(one)?)?],
        Some(many) => Column::new(many)?.map("start", read)?,
    };
    if starts.is_empty() {
        return Err(PieceworksError::new_err("start must hold at least one position"));
    }
    Ok(starts)
}

impl PyEnv {
    /// Runs `work` without the GIL, on the arrays of a new result or of `out`.
    fn fill<'py>(
        &mut self,
        py: Python<'py>,
        out: Option<&Object<'py>>,
        work: impl FnOnce(&mut Env, Output) + Send,
    ) -> PyResult<Object<'py>> {
        let encoder = self.0.encoder();
        let planes = &encoder.planes.shape(self.0.count());
        let shape = &StepShape { planes, actions: encoder.actions.size(), players: 2 };
        let run = |output: Output| {
            py.detach(|| work(&mut self.0, output));
            Ok(())
        };
        match encoder.planes {
            PlaneLayout::Simple => {
                fill_step(py, shape, out, |step| run(output(step, Planes::Simple)))
            }
            PlaneLayout::Pgx => fill_step(py, shape, out, |step| run(output(step, Planes::Pgx))),
        }
    }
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
        let count = game_count(num_envs, MAX_GAMES)?;
        let encoder = encoder(planes, actions, threads, count)?;
        let max_plies =
            max_plies.map_or(Ok(usize::MAX), |max| max.within("max_plies", 1..=usize::MAX))?;
        let (starts, seed) = (read_starts(start, encoder.actions)?, seed.seed()?);
        Ok(Self(Env::new(count, encoder, starts, max_plies, seed)))
    }

    /// The number of games.
    #[getter]
    fn num_envs(&self) -> usize {
        self.0.count()
    }

    /// The size of the action layout.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.encoder().actions.size()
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
        let seed = seed.map(Int::seed).transpose()?;
        self.fill(py, out, |env, output| env.reset(seed, output))
    }

    /// Plays one action index in each game. `rewards[i, color]` is 1 for a mate given, -1 for one
    /// suffered, and otherwise 0.
    ///
    /// An illegal action raises `ActionError`, with the game as `index` and the reason as `verdict`,
    /// and no game is stepped. `out` is an earlier result to refill. Without it, the arrays are new.
    #[pyo3(signature = (actions, *, out = None))]
    fn step<'py>(
        &mut self,
        actions: &Object<'py>,
        out: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let py = actions.py();
        let plays = read_actions(actions, self.0.count(), |index, action| {
            self.0
                .play(index, action)
                .map_err(|bad| at_index(py, "game", index, action_error(py, &bad)))
        })?;
        self.fill(py, out, |env, output| env.step(&plays, output))
    }

    /// A random legal action for each game, as int64.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut actions = zeros(py, &[self.0.count()])?;
        self.0.sample_actions(actions.as_slice_mut()?);
        Ok(actions.as_any().clone())
    }

    /// A copy of game `i`, with its history.
    fn board(&self, i: Int) -> PyResult<PyBoard> {
        Ok(PyBoard(self.0.board(game_index(i, self.0.count())?)))
    }

    /// The game that last ended in place `i`, with its history. None if none has since `reset`.
    fn finished_board(&self, i: Int) -> PyResult<Option<PyBoard>> {
        Ok(self.0.finished_board(game_index(i, self.0.count())?).map(PyBoard))
    }

    fn __repr__(&self) -> String {
        let (count, encoder) = (self.0.count(), self.0.encoder());
        let (planes, actions) = (encoder.planes.name(), encoder.actions.name());
        format!("<ChessEnv of {count} games with {planes} planes and {actions} actions>")
    }
}
