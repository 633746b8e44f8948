//! Layout names, and positions alone or in columns.

use std::borrow::Cow;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{
    PyByteArray, PyBytes, PyFloat, PyFrozenSet, PyList, PyMapping, PySet, PyString, PyTuple,
};

use super::Object;
use crate::bindings::args::{self, Int, wrong_type};
use crate::bindings::chess::PyBoard;
use crate::bindings::detach::survive_exit;
use crate::bindings::errors::{FenError, PieceworksError, at_index};
use crate::chess::{Board, Position, Rules, Validation};
use crate::ml::chess::{ActionLayout, Encoder, PlaneLayout};
use crate::text::{listed, quoted};

/// The rules of FENs and of games that come with none.
pub fn default_rules() -> &'static Arc<Rules> {
    Rules::standard()
}

fn unknown(argument: &str, name: &str, known: &[&str]) -> PyErr {
    let known = listed(known.iter().map(|name| quoted(name)), "or");
    PieceworksError::new_err(format!("{argument} must be {known}, not {}", quoted(name)))
}

pub fn action_layout(name: &str) -> PyResult<&'static ActionLayout> {
    ActionLayout::named(name).ok_or_else(|| unknown("actions", name, &ActionLayout::NAMES))
}

pub fn plane_layout(name: &str) -> PyResult<PlaneLayout> {
    PlaneLayout::named(name).ok_or_else(|| unknown("planes", name, &PlaneLayout::NAMES))
}

/// The layouts and threads for `rows` positions at a time.
pub fn encoder(
    planes: &str,
    actions: &str,
    threads: Option<Int>,
    rows: usize,
) -> PyResult<Encoder> {
    let (planes, actions) = (plane_layout(planes)?, action_layout(actions)?);
    // Counting the cores costs more than a small batch does.
    let threads = threads.or((rows <= planes.rows_per_job()).then_some(Int(1)));
    Ok(Encoder {
        rules: default_rules().clone(),
        planes,
        actions,
        threads: args::threads(threads)?,
    })
}

/// A `Board`, or a FEN as text or bytes.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack, for one call")]
pub enum PositionArg<'a> {
    Board(Board),
    Fen(Cow<'a, str>),
}

impl<'a> PositionArg<'a> {
    #[inline]
    pub fn read(value: &'a Object<'_>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            Ok(Self::Fen(text.to_str().map_or_else(|_| text.to_string_lossy(), Cow::Borrowed)))
        } else if let Ok(board) = value.cast::<PyBoard>() {
            Ok(Self::Board(board.get().snapshot()))
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            Ok(Self::Fen(String::from_utf8_lossy(bytes.as_bytes())))
        } else {
            let found = value.get_type().fully_qualified_name()?;
            Err(PyTypeError::new_err(format!("expected a pieceworks Board or a FEN, not {found}")))
        }
    }

    /// A FEN is read under `rules`.
    pub fn board(self, rules: &Arc<Rules>) -> PyResult<Board> {
        match self {
            Self::Board(board) => Ok(board),
            Self::Fen(fen) => {
                let position = Position::from_fen(rules, &fen, None, Validation::Reachable)?;
                Ok(Board::new(rules.clone(), position))
            }
        }
    }
}

pub fn is_one_position(value: &Object<'_>) -> bool {
    value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyBoard>()
}

/// Many positions, held so that their text can be read without the GIL.
pub struct Column<'py> {
    items: Vec<Object<'py>>,
    /// Whether None is a missing value of an array, and not merely of the wrong type.
    nullable: bool,
}

impl<'py> Column<'py> {
    /// Takes any ordered iterable, and the arrays of NumPy, pandas, Polars and Arrow.
    pub fn new(positions: &Object<'py>) -> PyResult<Self> {
        const EXPECTED: &str = "a list, an array or a column of boards or FENs";
        survive_exit();
        if positions.is_exact_instance_of::<PyList>() || positions.is_exact_instance_of::<PyTuple>()
        {
            return Self::of(positions, false);
        } else if is_one_position(positions) {
            let message = format!("expected {EXPECTED}: put a single position in a list");
            return Err(PyTypeError::new_err(message));
        } else if positions.is_instance_of::<PyByteArray>()
            || positions.is_instance_of::<PySet>()
            || positions.is_instance_of::<PyFrozenSet>()
            || positions.cast::<PyMapping>().is_ok()
        {
            return Err(wrong_type(EXPECTED, positions));
        } else if let Some(shape) = positions.getattr_opt("shape")?
            && shape.len().is_ok_and(|dimensions| dimensions != 1)
        {
            let found = positions.get_type().name()?;
            let message = format!("expected one column of positions, not {found} of shape {shape}");
            return Err(PyTypeError::new_err(message));
        }
        for method in ["to_pylist", "to_list", "tolist"] {
            if let Some(method) = positions.getattr_opt(method)? {
                return Self::of(&method.call0()?, true);
            }
        }
        let items = positions.try_iter().map_err(|_| wrong_type(EXPECTED, positions))?;
        // Python gathers them, so that an endless iterator ends in a `MemoryError`.
        let (py, gathered) = (positions.py(), PyList::empty(positions.py()));
        for item in items {
            // An iterator may go on to change the board that it has just given.
            let item = item?;
            match item.cast::<PyBoard>() {
                Ok(board) => gathered.append(PyBoard::from(board.get().snapshot()))?,
                Err(_) => gathered.append(item)?,
            }
            py.check_signals()?;
        }
        Self::of(&gathered, false)
    }

    fn of(items: &Object<'py>, nullable: bool) -> PyResult<Self> {
        Ok(Self { items: items.try_iter()?.collect::<PyResult<_>>()?, nullable })
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Converts each position in turn. An error names its place as `noun` and a number.
    #[inline]
    pub fn map<'a, T>(
        &'a self,
        noun: &str,
        convert: impl Fn(PositionArg<'a>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let mut converted = Vec::with_capacity(self.len());
        for (index, item) in self.items.iter().enumerate() {
            let position = PositionArg::read(item).map_err(|error| {
                if self.nullable && is_null(item) {
                    return FenError::new_err(format!("the position is missing (null: {item})"));
                }
                error
            });
            let placed = |error| at_index(item.py(), noun, index, error);
            converted.push(position.and_then(&convert).map_err(placed)?);
        }
        Ok(converted)
    }
}

/// None, NaN or `pandas.NA`.
fn is_null(item: &Object<'_>) -> bool {
    item.is_none()
        || item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan())
        || item.get_type().name().is_ok_and(|name| name == "NAType")
}
