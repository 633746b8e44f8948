//! `MahjongEnv`.

use pyo3::prelude::*;

use super::table::PyTable;
use crate::bindings::args::{Int, Object, threads};
use crate::bindings::arrays::zeros;
use crate::bindings::detach::{interruptible, survive_exit};
use crate::bindings::env;
use crate::mahjong::{Action, Mode, TableRules};
use crate::ml::mahjong::{Deal, Mahjong};
use crate::ml::{Env, Game};

/// Many deals of mahjong, stepped together for training.
///
/// Each step takes one of 113 actions in every game, for that game's `player`. A deal that ends is
/// replaced within the same step: `terminated` and `rewards` are the old deal's, and `planes`,
/// `mask` and `player` the new one's. The deals depend only on `seed` and the game's index.
#[pyclass(name = "MahjongEnv", module = "pieceworks.mahjong")]
pub struct PyEnv(Env<Mahjong>);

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
        let count = env::game_count::<Mahjong>(num_envs)?;
        survive_exit();
        // The numpy crate panics if its own import of NumPy fails or is interrupted.
        py.import("numpy")?;
        let (seed, threads) = (seed.seed()?, self::threads(threads)?);
        let game = Mahjong { mode, rules: rules.unwrap_or_default() };
        Ok(Self(py.detach(|| Env::new(game, count, seed, threads))))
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
        env::reset(py, &mut self.0, seed, out)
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
        env::step(&mut self.0, actions, out)
    }

    /// A random legal action for each game, as int64. The deals do not depend on these calls.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        env::sample_actions(py, &mut self.0)
    }

    /// The choice of `greedy_action` in each game, as int64.
    fn greedy_actions<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mut actions = zeros(py, &[self.0.count()])?;
        let slice = actions.as_slice_mut()?;
        interruptible(py, |stop| self.0.choose_actions(Deal::greedy_action, slice, stop))??;
        Ok(actions.as_any().clone())
    }

    /// A copy of game `i`, with its history.
    fn table(&self, i: Int) -> PyResult<PyTable> {
        Ok(PyTable::from(env::state(&self.0, i)?.table.clone()))
    }

    fn __repr__(&self) -> String {
        format!("<MahjongEnv of {} games for {} players>", self.0.count(), self.0.game().players())
    }
}
