//! `Table`.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use super::{action, args, notes, records};
use crate::args::{Int, Object, Wrap};
use crate::arrays::zeros;
use crate::callbacks::callback;
use crate::detach::interruptible;
use crate::errors::{OrRaise, PieceworksError};
use base::parallel::lock;
use base::rng::Rng;
use mahjong::planes::{ROWS, write_planes};
use mahjong::table::Phase;
use mahjong::wall::portable_seed;
use mahjong::worlds::{NoWorld, Worlds};
use mahjong::{Action, Hand, KINDS, Mode, Table, TableRules, Tile, Wall};

/// One deal of Sichuan mahjong, played a decision at a time.
///
/// Give a `seed` (0 to `2**64 - 1`) or a `wall` (every tile of the set, in order); with neither, a
/// seed is picked. The dealer takes the first 14 tiles, each later seat the next 13, and draws
/// follow. Only `step` changes the deal. A table shows everything: hand a player `observe(seat)`
/// instead. `players` and `notes` go into the log, and have no effect on play.
#[pyclass(name = "Table", module = "pieceworks.mahjong", frozen, eq)]
pub struct PyTable(Mutex<Arc<Table>>);

impl From<Table> for PyTable {
    fn from(table: Table) -> Self {
        Self(Mutex::new(Arc::new(table)))
    }
}

impl PartialEq for PyTable {
    fn eq(&self, other: &Self) -> bool {
        self.now() == other.now()
    }
}

impl PyTable {
    /// Queries work on a snapshot. They run Python code, during which another thread may step.
    pub fn now(&self) -> Arc<Table> {
        lock(&self.0).clone()
    }

    pub fn seat(&self, seat: Int) -> PyResult<usize> {
        seat.within("seat", 0..=self.now().seats() - 1)
    }

    /// Changes the table in place. `change` must run no Python code.
    fn change<T>(&self, change: impl FnOnce(&mut Table) -> T) -> T {
        change(Arc::make_mut(&mut lock(&self.0)))
    }
}

raised_as!(PieceworksError: NoWorld);

/// A `Table` or its log.
pub fn read_table(value: &Object<'_>) -> PyResult<Table> {
    match (value.cast::<PyTable>(), args::json(value)) {
        (Ok(table), _) => Ok(Table::clone(&table.get().now())),
        (_, Some(json)) => Table::from_json(&json).or_raise(),
        _ => Err(args::wrong_type("a Table or its log", value)),
    }
}

/// Forked processes share the standard library's hash keys, so the process and the time go in too.
fn fresh_seed() -> u64 {
    portable_seed(RandomState::new().hash_one((std::process::id(), std::time::SystemTime::now())))
}

svg_methods! {
    /// A picture of the table, as SVG text. It shows every hand, or with `seat` only what that seat
    /// knows. `size` and `numerals` are as for `Tile.svg`.
    PyTable => mahjong_pictures.table_svg
}

#[pymethods]
impl PyTable {
    #[new]
    #[pyo3(
        signature = (
            mode = Wrap(Mode::FourPlayer), *, seed = None, wall = None, dealer = Int(0), rules = None,
            players = None, notes = None,
        ),
        text_signature = "(mode=..., *, seed=None, wall=None, dealer=0, rules=None, players=None, notes=None)"
    )]
    fn new(
        mode: Wrap<Mode>,
        seed: Option<Int>,
        wall: Option<&Object<'_>>,
        dealer: Int,
        rules: Option<Wrap<TableRules>>,
        players: Option<&Object<'_>>,
        notes: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let wall = match (seed, wall) {
            (None, None) => Wall::shuffled(mode.get(), fresh_seed()),
            (Some(seed), None) => Wall::shuffled(mode.get(), seed.seed()?),
            (None, Some(wall)) => Wall::new(mode.get(), args::tiles(wall)?).or_raise()?,
            (Some(_), Some(_)) => {
                return Err(PieceworksError::new_err("give a seed or a wall, not both"));
            }
        };
        let dealer = dealer.within("dealer", 0..=mode.get().seats() - 1)?;
        let mut table = Table::new(wall, dealer, rules.unwrap_or_default().get());
        if players.is_some() || notes.is_some() {
            let players = notes::names(players)?;
            let json = notes::json(notes)?;
            notes::set(&mut table, players, json.as_deref())?;
        }
        Ok(table.into())
    }

    /// The name at each seat, or None. It can be assigned.
    #[getter]
    fn players<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.now().notes().players().map(|names| PyTuple::new(py, names)).transpose()
    }

    #[setter]
    fn set_players(&self, players: Option<&Object<'_>>) -> PyResult<()> {
        let players = notes::names(players)?;
        self.change(|table| notes::set(table, players, table.notes().clone().json()))
    }

    /// Anything else that the log should carry, as a mapping that JSON can hold. To change it,
    /// assign a new one.
    #[getter]
    fn notes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        notes::mapping(py, self.now().notes())
    }

    #[setter]
    fn set_notes(&self, notes: Option<&Object<'_>>) -> PyResult<()> {
        let json = notes::json(notes)?;
        self.change(|table| {
            notes::set(table, table.notes().players().map(<[_]>::to_vec), json.as_deref())
        })
    }

    /// Four players or three.
    #[getter]
    fn mode(&self) -> Wrap<Mode> {
        Wrap(self.now().mode())
    }

    /// The options in play.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        records::rules(py, self.now().rules())
    }

    /// The seed that deals this wall, or None if the wall was given.
    #[getter]
    fn seed(&self) -> Option<u64> {
        self.now().wall().seed()
    }

    /// The whole wall as it was before the deal. Its last `tiles_left` tiles are still to be drawn.
    #[getter]
    fn wall(&self) -> Vec<Wrap<Tile>> {
        self.now().wall().tiles().iter().copied().map(Wrap).collect()
    }

    /// How many tiles are still to be drawn.
    #[getter]
    fn tiles_left(&self) -> usize {
        self.now().public().tiles_left
    }

    /// The seat that was dealt 14 tiles.
    #[getter]
    fn dealer(&self) -> usize {
        self.now().dealer()
    }

    /// Who deals next: the first winner, or the discarder if several won first together.
    /// It is the present dealer for as long as nobody has won.
    #[getter]
    fn next_dealer(&self) -> usize {
        self.now().next_dealer()
    }

    /// The seat that has to decide, or None when the deal is over.
    #[getter]
    fn player(&self) -> Option<usize> {
        self.now().player()
    }

    /// What that seat is being asked.
    #[getter]
    fn phase(&self) -> Wrap<Phase> {
        Wrap(self.now().phase())
    }

    /// What that seat may do, in order of index. Empty when the deal is over.
    #[getter]
    fn legal_actions(&self) -> Vec<Wrap<Action>> {
        self.now().legal_actions().iter().map(Wrap).collect()
    }

    /// What lies open at each seat: melds, discards, void suit, winning tile and score.
    #[getter]
    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let table = self.now();
        records::seats(py, &table, table.public())
    }

    /// Each seat's gain or loss so far. They sum to zero.
    #[getter]
    fn scores(&self) -> Vec<i64> {
        self.now().public().seats[..self.now().seats()].iter().map(|seat| seat.score).collect()
    }

    /// Who has paid whom, and why, in order.
    #[getter]
    fn payments<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        records::payments(py, self.now().payments())
    }

    /// The wins so far, in order.
    #[getter]
    fn wins<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.now().wins().iter().map(|win| records::win(py, win, self.now().rules())).collect()
    }

    /// Every `(seat, action)` so far.
    #[getter]
    fn history(&self) -> Vec<(u8, Wrap<Action>)> {
        self.now().history().iter().map(|&(seat, action)| (seat, Wrap(action))).collect()
    }

    /// All that has taken effect so far, in order, with every seat's draws.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.now().events().into_iter().map(|event| records::event(py, event)).collect()
    }

    /// A new table, as this one was after its first `n` actions.
    fn at(&self, n: Int) -> PyResult<Self> {
        let table = self.now();
        let earlier = table.at(n.within("n", 0..=table.history().len())?);
        Ok(earlier.into())
    }

    /// A table that `seat` cannot tell from this one, with the tiles that it has not seen dealt again.
    ///
    /// It depends only on what the seat knows, and on `seed`. It has a wall and a history of its own.
    #[pyo3(signature = (seat, *, seed = Int(0)), text_signature = "($self, seat, *, seed=0)")]
    fn resample(&self, py: Python<'_>, seat: Int, seed: Int) -> PyResult<Self> {
        let table = self.now();
        let seat = self.seat(seat)?;
        let mut rng = Rng::stream(seed.seed()?, 0);
        let mut world =
            interruptible(py, |_| Worlds::new(&table, seat).deal(&mut rng))?.or_raise()?;
        mahjong::worlds::copy_notes(&table, seat, &mut world);
        Ok(world.into())
    }

    /// Whether only one player is left, or the wall has run out and all is settled.
    fn is_over(&self) -> bool {
        self.now().is_over()
    }

    /// A seat's hand. A winner's includes the winning tile, even one shared with another winner,
    /// except in blood river, where that is set aside.
    fn hand(&self, seat: Int) -> PyResult<Wrap<Hand>> {
        Ok(Wrap(self.now().hand(self.seat(seat)?)))
    }

    /// Everything that a seat knows, and nothing else.
    fn observe<'py>(&self, py: Python<'py>, seat: Int) -> PyResult<Object<'py>> {
        records::observation(py, &self.now(), self.seat(seat)?)
    }

    /// What a seat knows as a 41×27 uint8 array, laid out as in `MahjongEnv`.
    fn planes<'py>(&self, py: Python<'py>, seat: Int) -> PyResult<Object<'py>> {
        let mut planes = [[0; KINDS]; ROWS];
        write_planes(&self.now().view(self.seat(seat)?), &mut planes);
        let mut array = zeros(py, &[ROWS, KINDS])?;
        array.as_slice_mut()?.copy_from_slice(planes.as_flattened());
        Ok(array.as_any().clone())
    }

    /// Plays an `Action`, its text or its index, for `player`.
    ///
    /// Text may be short wherever that leaves one meaning: `"3s"`, `"pung"`, `"碰 3条"`, `"m"` for a
    /// void suit, or `"give 1s 2s 3s"`. An illegal action raises `ActionError`, which says why, and
    /// changes nothing.
    fn step(&self, action: &Object<'_>) -> PyResult<()> {
        if action.is_instance_of::<PyString>()
            && let Some(text) = args::text(action)
        {
            return self.change(|table| table.step_text(&text)).or_raise();
        }
        let action = action::read(action)?;
        self.change(|table| table.step(action)).or_raise()
    }

    /// A new table with the action played.
    fn after(&self, action: &Object<'_>) -> PyResult<Self> {
        let table = self.copy();
        table.step(action)?;
        Ok(table)
    }

    /// An independent table in the same state, with the same history.
    fn copy(&self) -> Self {
        Self(Mutex::new(self.now()))
    }

    /// The versioned log of the deal so far. It holds the wall, so it shows every hand.
    fn to_json(&self) -> String {
        self.now().to_json()
    }

    /// Replays a log from `to_json`, checking every action.
    #[classmethod]
    fn from_json(_class: &Bound<'_, PyType>, text: &Object<'_>) -> PyResult<Self> {
        let json =
            args::json(text).ok_or_else(|| args::wrong_type("JSON as str or bytes", text))?;
        Ok(Table::from_json(&json).or_raise()?.into())
    }

    fn __str__<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        callback(slf.py(), "mahjong_text", ())?.call_method1("table_text", (slf.get().copy(),))
    }

    fn __repr__(&self) -> String {
        let state = self.now().player().map_or("over".into(), |seat| format!("seat {seat} to act"));
        let seats = self.now().seats();
        let left = self.tiles_left();
        let scores = self.scores();
        format!("<Table of {seats}: {state}, {left} tiles left, scores {scores:?}>")
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Object<'_>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Object<'py>, (String,))> {
        Ok((slf.get_type().getattr("from_json")?, (slf.get().to_json(),)))
    }
}
