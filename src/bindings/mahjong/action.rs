//! `Action`.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::args;
use crate::args::{Int, Object, Wrap};
use crate::chess::compare::{self, answer, mismatch};
use crate::errors::OrRaise;
use mahjong::{Action, ActionError, Kind, Mode, Suit, Table, TableRules, Wall};

/// Something that a player does, from its text, such as `"discard 5p"`, or its index.
///
/// It works as an integer wherever an index is wanted, as in `mask[action]`, and equals that index.
#[pyclass(name = "Action", module = "pieceworks.mahjong", frozen)]
pub struct PyAction(Action);

// Each action is made once, because lists of them are common.
returned_as!(Action => PyAction, |action, py| {
    static ALL: PyOnceLock<Vec<Py<PyAction>>> = PyOnceLock::new();
    let make = || Action::all().map(|action| Py::new(py, PyAction(action))).collect();
    Ok(ALL.get_or_try_init(py, make)?[action.index()].bind(py).clone())
});

#[inline]
fn from_index(index: Int) -> Result<Action, ActionError> {
    let action = usize::try_from(index.0).ok().and_then(Action::from_index);
    action.ok_or_else(|| ActionError::Index(index.to_string()))
}

/// An `Action`, its index or its text.
pub fn read(value: &Object<'_>) -> PyResult<Action> {
    if let Ok(action) = value.cast_exact::<PyAction>() {
        return Ok(action.get().0);
    }
    match args::text(value) {
        Some(text) => text.parse().or_raise(),
        None => from_index(args::integer(value, "an Action, its text or its index")?).or_raise(),
    }
}

/// What to write in place of a comparison with `text`, if `Table.step` can read that.
fn advice(text: &str) -> Option<String> {
    if let Ok(action) = text.parse::<Action>() {
        return Some(format!("write Action('{action}')"));
    }
    let mut table = Table::new(Wall::shuffled(Mode::FourPlayer, 0), 0, TableRules::default());
    let is_readable = !matches!(table.step_text(text), Err(ActionError::Unreadable(_)));
    is_readable.then(|| "write it in full, as Action('pung 5p'), or use its .kind or .tile".into())
}

#[pymethods]
impl PyAction {
    #[new]
    fn new(action: &Object<'_>) -> PyResult<Self> {
        read(action).map(Self)
    }

    /// What is done: discard, pung, kong, give, void, win or pass.
    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        class!(py, mahjong.ActionKind)?.call1((self.0.verb(),))
    }

    /// The tile that is discarded, punged, konged or given; otherwise None.
    #[getter]
    fn tile(&self) -> Option<Wrap<Kind>> {
        self.0.kind().map(Wrap)
    }

    /// The suit that is chosen as void; otherwise None.
    #[getter]
    fn suit(&self) -> Option<Wrap<Suit>> {
        if let Action::Void(suit) = self.0 { Some(Wrap(suit)) } else { None }
    }

    /// Its place in the fixed action space, from 0 to 112.
    #[getter]
    fn index(&self) -> usize {
        self.0.index()
    }

    fn __index__(&self) -> usize {
        self.0.index()
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        } else if let Some(index) = compare::number(other) {
            return Ok(answer(other.py(), index == self.0.index() as i128));
        }
        mismatch("an Action", other, args::text(other).and_then(|text| advice(&text)))
    }

    fn __hash__(&self) -> usize {
        self.0.index()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Action('{}')", self.0)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Object<'py>, (String,)) {
        (slf.get_type().into_any(), (slf.get().__str__(),))
    }
}
