//! `MahjongEnv`.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::table::{PyTable, read_table};
use super::{args, records};
use crate::args::{Int, Object, Wrap, check_version, threads};
use crate::arrays::{import_numpy, zeros};
use crate::busy::{borrow, borrow_mut};
use crate::detach::interruptible;
use crate::env::{self, env_methods};
use crate::errors::{LimitError, OrRaise, PieceworksError, Raise, at_index};
use crate::pickling::{Reduced, by_method, reduce};
use base::memory::{self, OutOfMemory};
use mahjong::{Action, ActionError, Mode, Table, TableRules};
use ml::mahjong::{Deal, Mahjong};
use ml::{Env, Game};

/// Many deals of mahjong, stepped together for training.
///
/// Each step takes one of 113 actions in every game, for that game's `player`. A deal that ends is
/// replaced within the same step: `terminated` and `rewards` are the old deal's, and `planes`,
/// `mask` and `player` the new one's. The deals depend only on `seed` and the game's index.
///
/// `start` is a table or a log, or many, to play on from in place of shuffled walls: game `i` takes
/// starts `i`, `i + num_envs` and so on, round and round. They bring their own mode and rules.
///
/// A pickled copy carries on exactly.
#[pyclass(name = "MahjongEnv", module = "pieceworks.mahjong")]
pub struct PyEnv(Env<Mahjong>);

const PICKLE_VERSION: u32 = 1;
const MAX_STARTS: usize = 1 << 20;

fn out_of_memory(_: OutOfMemory) -> PyErr {
    PyMemoryError::new_err("not enough memory for so many deals")
}

/// A start, which must be for so many `seats` and have these `rules`, where they are given.
fn read_start(
    start: &Object<'_>,
    seats: Option<usize>,
    rules: Option<TableRules>,
) -> PyResult<Table> {
    let table = read_table(start)?;
    let fault = if table.is_over() {
        return Err(ActionError::Over.raised());
    } else if let Some(seats) = seats.filter(|&seats| seats != table.seats()) {
        format!("it is for {} players, but the environment is for {seats}", table.seats())
    } else if rules.is_some_and(|rules| rules != *table.rules()) {
        "its rules are not those given: leave rules out, and each start keeps its own".into()
    } else {
        return Ok(table);
    };
    Err(PieceworksError::new_err(fault))
}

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
    let items = if is_one { PyTuple::new(py, [start])?.into_any() } else { start.clone() };
    let too_many = || LimitError::new_err(format!("start may hold at most {MAX_STARTS} deals"));
    if items.len().is_ok_and(|count| count > MAX_STARTS) {
        return Err(too_many());
    }
    let mut starts: Vec<Table> = Vec::new();
    // Each is copied as it comes, since a generator may go on to step the table that it has given.
    for (index, item) in args::iterate(&items, "a Table, a log, or a list of them")?.enumerate() {
        let item = item?;
        let seats = mode.or(starts.first().map(Table::mode)).map(Mode::seats);
        if index == MAX_STARTS {
            return Err(too_many());
        }
        let start =
            read_start(&item, seats, rules).map_err(|bad| at_index(py, "start", index, bad))?;
        memory::push(&mut starts, start).map_err(out_of_memory)?;
        py.check_signals()?;
    }
    let first = starts
        .first()
        .ok_or_else(|| PieceworksError::new_err("start must hold at least one deal"))?;
    Ok(Mahjong { mode: first.mode(), rules: *first.rules(), starts })
}

fn choices<'py>(
    env: &Bound<'py, PyEnv>,
    policy: impl Fn(&Deal) -> usize + Send + Sync,
) -> PyResult<Object<'py>> {
    let this = &*borrow(env)?;
    let mut actions = zeros(env.py(), &[this.0.count()])?;
    let slice = actions.as_slice_mut()?;
    interruptible(env.py(), |stop| this.0.choose_actions(policy, slice, stop))?.or_raise()?;
    Ok(actions.as_any().clone())
}

env_methods! {
    PyEnv;

    /// Starts a new deal in every game. With a `seed`, starts over as if made with that seed.
    ///
    /// `out` is an earlier result to refill. Without it, the arrays are new.
    reset;

    /// Plays one action index in each game. `rewards[i, seat]` is the seat's gain from this step.
    ///
    /// An illegal action raises `ActionError`, whose `index` is the game, and no game is stepped.
    /// `out` is an earlier result to refill. Without it, the arrays are new.
    /// `active` has a flag for each game: the others stay as they are, whatever their actions.
    step;

    /// A random legal action for each game, as int64. The deals do not depend on these calls.
    sample_actions;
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
        mode: Option<Wrap<Mode>>,
        seed: Int,
        rules: Option<Wrap<TableRules>>,
        start: Option<&Object<'_>>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let count = env::game_count::<Mahjong>(num_envs)?;
        import_numpy(py)?;
        let seed = seed.seed()?;
        let threads = self::threads(threads)?;
        let game = game(mode.map(Wrap::get), rules.map(Wrap::get), start)?;
        py.detach(|| Env::new(game, count, seed, threads)).map(Self).map_err(out_of_memory)
    }

    /// The size of the action space, which is the same in every mode.
    #[getter]
    fn num_actions(_slf: &Bound<'_, Self>) -> usize {
        Action::COUNT
    }

    /// The choice of `greedy_action` in each game, as int64.
    fn greedy_actions<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        choices(slf, Deal::greedy_action)
    }

    /// The choice of `expert_action` in each game, as int64.
    fn expert_actions<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        choices(slf, Deal::expert_action)
    }

    /// A copy of game `i`, with its history.
    fn table(slf: &Bound<'_, Self>, i: Int) -> PyResult<PyTable> {
        Ok(PyTable::from(env::state(&borrow(slf)?.0, i)?.table.clone()))
    }

    /// A copy of the last deal to end in place `i` since the last reset, or None.
    fn finished_table(slf: &Bound<'_, Self>, i: Int) -> PyResult<Option<PyTable>> {
        Ok(env::state(&borrow(slf)?.0, i)?.finished.as_deref().cloned().map(PyTable::from))
    }

    #[staticmethod]
    fn _restore(
        py: Python<'_>,
        version: u32,
        mode: Wrap<Mode>,
        rules: Wrap<TableRules>,
        start: Option<&Object<'_>>,
        saved: &[u8],
    ) -> PyResult<Self> {
        check_version("MahjongEnv", version, PICKLE_VERSION)?;
        let rules = start.is_none().then_some(rules.get());
        env::load(py, game(Some(mode.get()), rules, start)?, saved).map(Self)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> Reduced<'py> {
        let this = borrow(slf)?;
        let Mahjong { mode, rules, starts } = this.0.game();
        let logs = (!starts.is_empty()).then(|| Vec::from_iter(starts.iter().map(Table::to_json)));
        let rules = records::rules(py, rules)?;
        let state = (PICKLE_VERSION, mode.seats(), rules, logs, env::save(py, &this.0)?);
        by_method(reduce::<Self>(py, state), "_restore")
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let this = borrow(slf)?;
        let players = this.0.game().players();
        Ok(format!("<MahjongEnv of {} games for {players} players>", this.0.count()))
    }
}
