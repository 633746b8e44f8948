//! The enums, which are real Python enums.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyBool;

use super::compare;
use super::squares::PySquare;
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::detach::survive_exit;
use crate::errors::PieceworksError;
use chess::{Color, MoveType, Wing};

/// Calls the package's `class`. For an enum, that gives the member with this value.
pub fn member<'py>(
    py: Python<'py>,
    class: &str,
    value: impl IntoPyObject<'py>,
) -> PyResult<Object<'py>> {
    survive_exit();
    py.import("pieceworks")?.call_method1(class, (value,))
}

returned_as!(Color => PyAny, |color, py| {
    static MEMBERS: [PyOnceLock<Py<PyAny>>; 2] = [const { PyOnceLock::new() }; 2];
    let cached = MEMBERS[color as usize]
        .get_or_try_init(py, || member(py, "Color", color as u8).map(Bound::unbind))?;
    Ok(cached.bind(py).clone())
});

/// The lower-case text of a `str` argument.
fn word(value: &Object<'_>) -> Option<String> {
    compare::text(value).map(|text| text.trim().to_lowercase())
}

fn not_one_of<T>(what: &str, choices: &str, value: &Object<'_>) -> PyResult<T> {
    Err(PieceworksError::new_err(format!("{what} must be {choices}, not {}", value.repr()?)))
}

impl FromPyObject<'_, '_> for Wrap<Color> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let white = if let Ok(flag) = value.cast::<PyBool>() {
            Some(flag.is_true())
        } else if let Some(word) = word(&value) {
            ["b", "w", "black", "white"]
                .iter()
                .position(|name| *name == word)
                .map(|index| index % 2 == 1)
        } else if !value.is_exact_instance_of::<PySquare>()
            && let Ok(Int(number)) = value.extract()
        {
            (0..2).contains(&number).then_some(number == 1)
        } else {
            Some(value.extract().map_err(|_| wrong_type("a Color, 'white' or 'black'", &value))?)
        };
        white.map_or_else(
            || not_one_of("a colour", "'white' or 'black'", &value),
            |white| Ok(Wrap(Color::from_white(white))),
        )
    }
}

impl FromPyObject<'_, '_> for Wrap<MoveType> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match word(&value).ok_or_else(|| wrong_type("a MoveType", &value))?.as_str() {
            "move" => Ok(Wrap(MoveType::Move)),
            "attack" => Ok(Wrap(MoveType::Attack)),
            _ => not_one_of("a move type", "'move' or 'attack'", &value),
        }
    }
}

impl FromPyObject<'_, '_> for Wrap<Wing> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match word(&value).ok_or_else(|| wrong_type("'king' or 'queen'", &value))?.as_str() {
            "king" | "kingside" => Ok(Wrap(Wing::King)),
            "queen" | "queenside" => Ok(Wrap(Wing::Queen)),
            _ => not_one_of("the side", "'king' or 'queen'", &value),
        }
    }
}
