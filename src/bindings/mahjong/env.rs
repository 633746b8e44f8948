//! `MahjongEnv`.

use pyo3::prelude::*;

use super::table::PyTable;
use super::{Object, action};
use crate::bindings::args::{Int, threads};
use crate::bindings::arrays::{
    StepShape, StepSlices, fill_step, game_count, game_error, game_index, read_actions, zeros,
};
use crate::bindings::detach::interruptible;
use crate::mahjong::env::{Env, MAX_GAMES, Output};
use crate::mahjong::planes::ROWS;
use crate::mahjong::{Action, ActionError, KINDS, Mode, TableRules};

/// Many deals of mahjong, stepped together for training.
///
/// Each step takes one of 113 actions in every game, for that game's `player`. A deal that ends is
/// replaced within the same step: `terminated` and `rewards` are the old deal's, and `planes`,
/// `mask` and `player` the new one's. The deals depend only on `seed` and the game's index.
#[pyclass(name = "MahjongEnv", module = "pieceworks.mahjong")]
pub struct PyEnv(Env);

impl PyEnv {
    /// Runs `work` without the GIL, on the arrays of a new result or of `out`.
    fn fill<'py>(
        &mut self,
        py: Python<'py>,
        out: Option<&Object<'py>>,
        work: impl FnOnce(&mut Env, Output) -> Result<(), (usize, ActionError)> + Send,
    ) -> PyResult<Object<'py>> {
        let (planes, players) = (&[self.0.count(), ROWS, KINDS], self.0.table(0).seats());
        fill_step(py, &StepShape { planes, actions: Action::COUNT, players }, out, |slices| {
            let StepSlices { planes, mask, player, rewards, terminated, truncated } = slices;
            py.detach(|| work(&mut self.0, Output { planes, mask, player, rewards, terminated }))
                .map_err(|(index, cause)| game_error(py, index, cause))?;
            truncated.fill(false);
            Ok(())
        })
    }
}

#[pymethods]
impl PyEnv {
    #[new]
    #[pyo3(
        signature = (
            num_envs, mode = Mode::FourPlayer, *, seed = Int(0), rules = None, threads = None,
        ),
        text_signature = "(num_envs, mode=..., *, seed=0, rules=None, threads=None)"
    )]
    fn new(
        py: Python<'_>,
        num_envs: Int,
        mode: Mode,
        seed: Int,
        rules: Option<TableRules>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let count = game_count(num_envs, MAX_GAMES)?;
        // The numpy crate panics if its own import of NumPy fails or is interrupted.
        py.import("numpy")?;
        let (seed, threads) = (seed.seed()?, self::threads(threads)?);
        Ok(Self(py.detach(|| Env::new(count, mode, rules.unwrap_or_default(), seed, threads))))
    }

    /// The number of games.
    #[getter]
    fn num_envs(&self) -> usize {
        self.0.count()
    }

    /// The size of the action space, which is the same in every mode.
    #[getter]
    fn num_actions(&self) -> usize {
        Action::COUNT
    }

    /// Starts a new deal in every game. With a `seed`, starts over as if made with that seed.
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
        self.fill(py, out, |env, output| {
            env.reset(seed, output);
            Ok(())
        })
    }

    /// Plays one action index in each game. `rewards[i, seat]` is the seat's gain from this step.
    ///
    /// An illegal action raises `ActionError`, whose `index` is the game, and no game is stepped.
    /// `out` is an earlier result to refill. Without it, the arrays are new.
    #[pyo3(signature = (actions, *, out = None))]
    fn step<'py>(
        &mut self,
        actions: &Object<'py>,
        out: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let py = actions.py();
        let actions = read_actions(actions, self.0.count(), |index, number| {
            action::from_index(number).map_err(|cause| game_error(py, index, cause))
        })?;
        self.fill(py, out, |env, output| env.step(&actions, output))
    }

    /// A random legal action for each game, as int64. The deals do not depend on these calls.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut actions = zeros(py, &[self.0.count()])?;
        self.0.sample_actions(actions.as_slice_mut()?);
        Ok(actions.as_any().clone())
    }

    /// The choice of `greedy_action` in each game, as int64.
    fn greedy_actions<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut actions = zeros(py, &[self.0.count()])?;
        let slice = actions.as_slice_mut()?;
        interruptible(py, |stop| self.0.greedy_actions(slice, stop))??;
        Ok(actions.as_any().clone())
    }

    /// A copy of game `i`, with its history.
    fn table(&self, i: Int) -> PyResult<PyTable> {
        Ok(PyTable::from(self.0.table(game_index(i, self.0.count())?).clone()))
    }

    fn __repr__(&self) -> String {
        format!("<MahjongEnv of {} games for {} players>", self.0.count(), self.0.table(0).seats())
    }
}
