//! Positions as arguments, alone or in columns.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{
    PyByteArray, PyBytes, PyFloat, PyFrozenSet, PyList, PyMapping, PySet, PyString, PyTuple,
};

use crate::args::{Object, wrong_type};
use crate::arrow::arrow_stream;
use crate::chess::{MoveArg, PyBoard};
use crate::detach::{interruptible, survive_exit};
use crate::errors::{FenError, OrRaise, PieceworksError, Raise, at_index};
use base::memory;
use base::parallel::Stop;
use chess::{Board, Position, Rules, Validation};
use frame::{Style, cells, lossy};
use input::ReadError;
use tables::positions::{PositionFault, PositionRows, positions_of};

/// The rules of FENs and of games that come with none.
pub fn default_rules() -> &'static Arc<Rules> {
    Rules::standard()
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
            Err(wrong_type("a pieceworks Board or a FEN", value))
        }
    }

    /// Those of a board.
    pub fn rules(&self) -> Option<Arc<Rules>> {
        if let Self::Board(board) = self { Some(board.rules().clone()) } else { None }
    }

    /// A FEN is read under `rules`.
    pub fn board(self, rules: &Arc<Rules>) -> PyResult<Board> {
        match self {
            Self::Board(board) => Ok(board),
            Self::Fen(fen) => {
                let position =
                    Position::from_fen(rules, &fen, None, Validation::Reachable).or_raise()?;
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

/// Many positions or moves, held so that their text can be read without the GIL.
pub enum Column<'py> {
    Objects {
        items: Vec<Object<'py>>,
        /// Whether None is a missing value of an array, and not merely of the wrong type.
        nullable: bool,
    },
    Texts(Python<'py>, Texts),
}

/// The text of an Arrow column, and where each row is in it unless it is null.
#[derive(Default)]
pub struct Texts(Vec<u8>, Vec<Option<Range<usize>>>);

impl Texts {
    fn read(
        stream: impl Iterator<Item = Result<PositionRows, ReadError>>,
        stop: &Stop,
    ) -> PyResult<Self> {
        let Self(mut text, mut rows) = Self::default();
        let mut cell = Vec::new();
        for positions in stream {
            let fens = positions.or_raise()?.fens;
            let cells = cells(&fens, Style::Pgn).expect("it holds text");
            memory::reserve(&mut rows, fens.len()).or_raise()?;
            for row in 0..fens.len() {
                cell.clear();
                let start = text.len();
                let is_present = cells(row, &mut cell);
                memory::append(&mut text, &cell).or_raise()?;
                rows.push(is_present.then_some(start..text.len()));
            }
            stop.check().or_raise()?;
        }
        Ok(Self(text, rows))
    }
}

/// Whether a column of pandas or Polars holds Python objects, which Arrow cannot carry.
#[pyfunction]
pub fn holds_objects(column: &Object<'_>) -> PyResult<bool> {
    let Some(dtype) = column.getattr_opt("dtype")? else { return Ok(false) };
    Ok(dtype.str()?.to_string_lossy().eq_ignore_ascii_case("object"))
}

impl<'py> Column<'py> {
    /// Takes any ordered iterable, and the arrays of NumPy, pandas, Polars and Arrow.
    pub fn new(positions: &Object<'py>) -> PyResult<Self> {
        Self::read(positions, "position", "a list, an array or a column of boards or FENs")
    }

    /// The same for moves, which [`Self::move_at`] gives.
    pub fn of_moves(moves: &Object<'py>) -> PyResult<Self> {
        Self::read(moves, "move", "a list, an array or a column of moves")
    }

    fn read(positions: &Object<'py>, noun: &str, expected: &str) -> PyResult<Self> {
        survive_exit();
        if positions.is_exact_instance_of::<PyList>() || positions.is_exact_instance_of::<PyTuple>()
        {
            return Self::of(positions, false);
        } else if is_one_position(positions) {
            let message = format!("expected {expected}: put a single {noun} in a list");
            return Err(PyTypeError::new_err(message));
        } else if positions.is_instance_of::<PyByteArray>()
            || positions.is_instance_of::<PySet>()
            || positions.is_instance_of::<PyFrozenSet>()
            || positions.cast::<PyMapping>().is_ok()
        {
            return Err(wrong_type(expected, positions));
        } else if let Some(shape) = positions.getattr_opt("shape")?
            && shape.len().is_ok_and(|dimensions| dimensions != 1)
        {
            let found = positions.get_type().name()?;
            let message = format!("expected one column of {noun}s, not {found} of shape {shape}");
            return Err(PyTypeError::new_err(message));
        }
        let py = positions.py();
        let mut as_list = None;
        for method in ["tolist", "to_list", "to_pylist"] {
            as_list = positions.getattr_opt(method)?.or(as_list);
        }
        let stream = if holds_objects(positions)? {
            Ok(None)
        } else {
            arrow_stream(positions, &format!("the {noun}s"))
        };
        match (stream.and_then(|stream| stream.map(positions_of).transpose().or_raise()), as_list) {
            (Ok(Some(stream)), _) => {
                return Ok(Self::Texts(py, interruptible(py, |stop| Texts::read(stream, stop))??));
            }
            // pandas needs pyarrow for that, and a column that is not text has its first row at fault.
            (Err(error), Some(_)) if !error.is_instance_of::<PyException>(py) => return Err(error),
            (_, Some(as_list)) => return Self::of(&as_list.call0()?, true),
            (other, None) => drop(other?),
        }
        let items = positions.try_iter().map_err(|_| wrong_type(expected, positions))?;
        let items = crate::args::collect(items.map(|item| -> PyResult<_> {
            let item = item?;
            py.check_signals()?;
            // An iterator may go on to change the board that it has just given.
            match item.cast::<PyBoard>() {
                Ok(board) => Ok(Bound::new(py, PyBoard::from(board.get().snapshot()))?.into_any()),
                Err(_) => Ok(item),
            }
        }))?;
        Ok(Self::Objects { items, nullable: false })
    }

    fn of(items: &Object<'py>, nullable: bool) -> PyResult<Self> {
        Ok(Self::Objects { items: crate::args::collect(items.try_iter()?)?, nullable })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Objects { items, .. } => items.len(),
            Self::Texts(_, Texts(_, rows)) => rows.len(),
        }
    }

    /// The rules of the first board, if there is one.
    pub fn first_rules(&self) -> Option<Arc<Rules>> {
        let Self::Objects { items, .. } = self else { return None };
        let board = items.iter().find_map(|item| item.cast::<PyBoard>().ok())?;
        Some(board.get().snapshot().rules().clone())
    }

    pub fn move_at(&self, row: usize) -> PyResult<MoveArg<'_>> {
        let missing = || PieceworksError::new_err("the move is missing (null)");
        match self {
            Self::Objects { items, nullable: true } if is_null(&items[row]) => Err(missing()),
            Self::Objects { items, .. } => items[row].extract(),
            Self::Texts(_, Texts(text, rows)) => {
                Ok(MoveArg::Text(lossy(&text[rows[row].clone().ok_or_else(missing)?])))
            }
        }
    }

    /// Converts each position in turn. An error names its place as `noun` and a number.
    #[inline]
    pub fn map<'a, T>(
        &'a self,
        noun: &str,
        mut convert: impl FnMut(PositionArg<'a>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let mut converted = Vec::new();
        memory::reserve(&mut converted, self.len()).or_raise()?;
        let (items, nullable) = match self {
            Self::Objects { items, nullable } => (items, *nullable),
            Self::Texts(py, Texts(text, rows)) => {
                for (index, row) in rows.iter().cloned().enumerate() {
                    let fen = row.map(|row| PositionArg::Fen(lossy(&text[row])));
                    let position =
                        fen.ok_or_else(|| PositionFault::Missing.raised()).and_then(&mut convert);
                    converted.push(position.map_err(|error| at_index(*py, noun, index, error))?);
                    may_go_on(*py, index)?;
                }
                return Ok(converted);
            }
        };
        for (index, item) in items.iter().enumerate() {
            let position = PositionArg::read(item).map_err(|error| {
                if nullable && is_null(item) {
                    return FenError::new_err(format!("the position is missing (null: {item})"));
                }
                error
            });
            let placed = |error| at_index(item.py(), noun, index, error);
            converted.push(position.and_then(&mut convert).map_err(placed)?);
            may_go_on(item.py(), index)?;
        }
        Ok(converted)
    }
}

/// Lets Ctrl-C or a lack of memory end a long loop.
#[inline]
fn may_go_on(py: Python<'_>, row: usize) -> PyResult<()> {
    memory::check_kept(row + 1).or_raise()?;
    if row % 4096 == 4095 { py.check_signals() } else { Ok(()) }
}

/// None, NaN or `pandas.NA`.
pub fn is_null(item: &Object<'_>) -> bool {
    item.is_none()
        || item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan())
        || item.get_type().name().is_ok_and(|name| name == "NAType")
}
