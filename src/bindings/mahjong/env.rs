//! `MahjongEnv`.

use pyo3::prelude::*;

use pyo3::types::PyTuple;

use super::table::{PyTable, read_table};
use super::{args, records};
use crate::bindings::args::{Int, Object, check_version, threads};
use crate::bindings::arrays::zeros;
use crate::bindings::detach::{interruptible, survive_exit};
use crate::bindings::env;
use crate::bindings::errors::{LimitError, PieceworksError, at_index};
use crate::mahjong::{Action, ActionError, Mode, Table, TableRules};
use crate::ml::mahjong::{Deal, Mahjong};
use crate::ml::{Env, Game};

/// Many deals of mahjong, stepped together for training.
///
/// Each step takes one of 113 actions in every game, for that game's `player`. A deal that ends is
/// replaced within the same step: `terminated` and `rewards` are the old deal's, and `planes`,
/// `mask` and `player` the new one's. The deals depend only on `seed` and the game's index.
///
/// `start` is a table or a log, or many, to play on from in place of shuffled walls: game `i` takes
/// starts `i`, `i + num_envs` and so on, round and round. They bring their own mode and rules.
#[pyclass(name = "MahjongEnv", module = "pieceworks.mahjong")]
pub struct PyEnv(Env<Mahjong>);

const MAX_STARTS: usize = 1 << 20;

/// `mode` and `rules`, where given, are those that every start must have.
fn game(
    mode: Option<Mode>,
    rules: Option<TableRules>,
    start: Option<&Object<'_>>,
) -> PyResult<Mahjong> {
    let Some(start) = start else {
        return Ok(Mahjong::new(mode.unwrap_or_default(), rules.unwrap_or_default()));
    };
    let py = start.py();
    let is_one = start.is_instance_of::<PyTable>() || args::json(start).is_some();
    let items = if is_one {
        vec![start.clone()]
    } else {
        args::items(start, MAX_STARTS, "a Table, a log, or a list of them")?
    };
    if items.len() > MAX_STARTS {
        return Err(LimitError::new_err(format!("start may hold at most {MAX_STARTS} deals")));
    }
    let mut starts: Vec<Table> = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let table = read_table(item).and_then(|table| {
            let seats = mode.or(starts.first().map(Table::mode)).unwrap_or(table.mode()).seats();
            match table.seats() {
                _ if table.is_over() => Err(ActionError::Over.into()),
                found if found != seats => Err(PieceworksError::new_err(format!(
                    "it is for {found} players, but the environment is for {seats}"
                ))),
                _ if rules.is_some_and(|rules| rules != *table.rules()) => Err(PieceworksError::new_err(
                    "its rules are not those given: leave rules out, and each start keeps its own",
                )),
                _ => Ok(table),
            }
        });
        starts.push(table.map_err(|error| at_index(py, "start", index, error))?);
        py.check_signals()?;
    }
    let first = starts
        .first()
        .ok_or_else(|| PieceworksError::new_err("start must hold at least one deal"))?;
    Ok(Mahjong { mode: first.mode(), rules: *first.rules(), starts })
}

#[pymethods]
impl PyEnv {
    #[new]
    #[pyo3(
        signature = (
            num_envs, mode = None, *, seed = Int(0), rules = None, start = None, threads = None,
        ),
        text_signature = "(num_envs, mode=..., *, seed=0, rules=None, start=None, threads=None)"
    )]
    fn new(
        py: Python<'_>,
        num_envs: Int,
        mode: Option<Mode>,
        seed: Int,
        rules: Option<TableRules>,
        start: Option<&Object<'_>>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let count = env::game_count::<Mahjong>(num_envs)?;
        survive_exit();
        // The numpy crate panics if its own import of NumPy fails or is interrupted.
        py.import("numpy")?;
        let (seed, threads) = (seed.seed()?, self::threads(threads)?);
        let game = game(mode, rules, start)?;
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
    /// `active` has a flag for each game: the others stay as they are, whatever their actions.
    #[pyo3(signature = (actions, *, active = None, out = None))]
    fn step<'py>(
        &mut self,
        actions: &Object<'py>,
        active: Option<&Object<'py>>,
        out: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        env::play(&mut self.0, actions, active, out)
    }

    /// Moves the chosen places on to their next deals.
    fn _restart<'py>(&mut self, chosen: &Object<'py>) -> PyResult<Object<'py>> {
        env::restart(&mut self.0, chosen)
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

    /// A copy of the last deal to end in place `i` since the last reset, or None.
    fn finished_table(&self, i: Int) -> PyResult<Option<PyTable>> {
        Ok(env::state(&self.0, i)?.finished.as_deref().cloned().map(PyTable::from))
    }

    #[staticmethod]
    fn _restore(
        py: Python<'_>,
        version: u32,
        mode: Mode,
        rules: TableRules,
        start: Option<&Object<'_>>,
        saved: &[u8],
    ) -> PyResult<Self> {
        check_version("MahjongEnv", version, 1)?;
        let game = game(Some(mode), Some(rules).filter(|_| start.is_none()), start)?;
        Ok(Self(env::load(py, game, saved)?))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Object<'py>, Bound<'py, PyTuple>)> {
        let (py, this) = (slf.py(), slf.try_borrow()?);
        let Mahjong { mode, rules, starts } = this.0.game();
        let logs = (!starts.is_empty()).then(|| Vec::from_iter(starts.iter().map(Table::to_json)));
        let state = (1, mode.seats(), records::rules(py, rules)?, logs, env::save(py, &this.0)?);
        Ok((slf.get_type().getattr("_restore")?, state.into_pyobject(py)?))
    }

    fn __repr__(&self) -> String {
        format!("<MahjongEnv of {} games for {} players>", self.0.count(), self.0.game().players())
    }
}
