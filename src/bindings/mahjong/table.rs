//! `Table` and `greedy_action`.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};

use super::svg::picture;
use super::{action, args, records};
use crate::bindings::args::{Int, Object};
use crate::bindings::arrays::zeros;
use crate::bindings::errors::PieceworksError;
use crate::mahjong::planes::{ROWS, write_planes};
use crate::mahjong::table::Phase;
use crate::mahjong::wall::portable_seed;
use crate::mahjong::{
    Action, ActionError, Hand, KINDS, Mode, Table, TableRules, Tile, Wall, greedy,
};
use crate::parallel::lock;

/// One deal of Sichuan mahjong, played a decision at a time.
///
/// Give a `seed` (0 to 2**64 - 1) or a `wall` (every tile of the set, in order); with neither, a
/// seed is picked. The dealer takes the first 14 tiles, each later seat the next 13, and draws
/// follow. Only `step` changes a table. It shows everything: hand a player `observe(seat)` instead.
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
    fn now(&self) -> Arc<Table> {
        lock(&self.0).clone()
    }

    fn seat(&self, seat: Int) -> PyResult<usize> {
        seat.within("seat", 0..=self.now().seats() - 1)
    }

    fn action(&self, action: &Object<'_>) -> PyResult<Action> {
        action::read(action, |text| self.now().parse_action(text))
    }
}

/// Forked processes share the standard library's hash keys, so the process and the time go in too.
fn fresh_seed() -> u64 {
    portable_seed(RandomState::new().hash_one((std::process::id(), std::time::SystemTime::now())))
}

#[pymethods]
impl PyTable {
    #[new]
    #[pyo3(
        signature = (
            mode = Mode::FourPlayer, *, seed = None, wall = None, dealer = Int(0), rules = None,
        ),
        text_signature = "(mode=..., *, seed=None, wall=None, dealer=0, rules=None)"
    )]
    fn new(
        mode: Mode,
        seed: Option<Int>,
        wall: Option<&Object<'_>>,
        dealer: Int,
        rules: Option<TableRules>,
    ) -> PyResult<Self> {
        let wall = match (seed, wall) {
            (None, None) => Wall::shuffled(mode, fresh_seed()),
            (Some(seed), None) => Wall::shuffled(mode, seed.seed()?),
            (None, Some(wall)) => Wall::new(mode, args::tiles(wall)?)?,
            (Some(_), Some(_)) => {
                return Err(PieceworksError::new_err("give a seed or a wall, not both"));
            }
        };
        let dealer = dealer.within("dealer", 0..=mode.seats() - 1)?;
        Ok(Table::new(wall, dealer, rules.unwrap_or_default()).into())
    }

    /// Four players or three.
    #[getter]
    fn mode(&self) -> Mode {
        self.now().mode()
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
    fn wall(&self) -> Vec<Tile> {
        self.now().wall().tiles().to_vec()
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
    fn phase(&self) -> Phase {
        self.now().phase()
    }

    /// What that seat may do, in order of index. Empty when the deal is over.
    #[getter]
    fn legal_actions(&self) -> Vec<Action> {
        self.now().legal_actions().iter().collect()
    }

    /// What lies open at each seat: melds, discards, void suit, winning tile and score.
    #[getter]
    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let table = self.now();
        records::seats(py, &table, table.public())
    }

    /// Each seat's gain or loss so far. They sum to zero.
    #[getter]
    fn scores(&self) -> Vec<i32> {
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
    fn history(&self) -> Vec<(u8, Action)> {
        self.now().history().to_vec()
    }

    /// Whether only one player is left, or the wall has run out and all is settled.
    fn is_over(&self) -> bool {
        self.now().is_over()
    }

    /// A seat's hand. A winner's includes the winning tile, even one shared with another winner.
    fn hand(&self, seat: Int) -> PyResult<Hand> {
        Ok(self.now().hand(self.seat(seat)?))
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
    /// A bare verb such as `"pung"` will do when it fits only one legal action. An illegal action
    /// raises `ActionError`, which says why, and changes nothing.
    fn step(&self, action: &Object<'_>) -> PyResult<()> {
        let action = self.action(action)?;
        Ok(Arc::make_mut(&mut lock(&self.0)).step(action)?)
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
        let table = match (args::text(text), text.cast::<PyBytes>()) {
            (Some(text), _) => Table::from_json(text.as_bytes()),
            (_, Ok(bytes)) => Table::from_json(bytes.as_bytes()),
            _ => return Err(args::wrong_type("JSON as str or bytes", text)),
        };
        Ok(table?.into())
    }

    /// A picture of the table, as SVG text.
    #[pyo3(signature = (**options))]
    fn svg<'py>(
        slf: &Bound<'py, Self>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        picture("table_svg", slf, options)
    }

    fn _repr_svg_<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        Self::svg(slf, None)
    }

    fn __repr__(&self) -> String {
        let state = self.now().player().map_or("over".into(), |seat| format!("seat {seat} to act"));
        let (seats, left, scores) = (self.now().seats(), self.tiles_left(), self.scores());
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

/// A baseline's choice for the table's `player`, made from what that seat knows.
///
/// It takes every win, melds when that helps, and discards as `Hand.discards` ranks. It never
/// defends.
#[pyfunction]
pub fn greedy_action(table: &PyTable) -> PyResult<Action> {
    let action =
        table.now().player().and_then(|seat| greedy::greedy_action(&table.now().view(seat)));
    Ok(action.ok_or(ActionError::Over)?)
}
