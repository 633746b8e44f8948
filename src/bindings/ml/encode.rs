//! `encode`.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::args::{encoder, plane_layout};
use crate::bindings::args::{Int, Object};
use crate::bindings::arrays::{Outputs, PlaneArray, TensorArrays};
use crate::bindings::chess::PyBoard;
use crate::bindings::detach::interruptible;
use crate::bindings::errors::at_index;
use crate::bindings::positions::{Column, PositionArg};
use crate::chess::Color;
use crate::ml::chess::Input;

/// The planes and the legal-move masks of many positions, as the named tuple `(planes, mask)`.
///
/// `positions` are boards or FENs, in a list, a NumPy array, a pandas or Polars column or an Arrow
/// array. `planes` is "simple" (uint8, N×19×8×8) or "pgx" (float32, N×8×8×119, which shows a board's
/// history). `actions` is "lc0" (1858), "pgx" (4672), "pettingzoo" (4672) or "searchless" (1968).
///
/// `out` is an earlier result to refill. A bad position raises an error whose `index` is its row,
/// and leaves `out` as it was.
#[pyfunction]
#[pyo3(signature = (positions, *, planes = "simple", actions = "lc0", out = None, threads = None))]
pub fn encode<'py>(
    positions: &Object<'py>,
    planes: &str,
    actions: &str,
    out: Option<&Object<'py>>,
    threads: Option<Int>,
) -> PyResult<Object<'py>> {
    static ENCODED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let (py, column) = (positions.py(), Column::new(positions)?);
    let (rows, class) = (column.len(), ENCODED.import(py, "pieceworks._step", "Encoded")?);
    let encoder = encoder(planes, actions, threads, rows)?;
    let mut outputs = Outputs::new(py, out, &["planes", "mask"])?;
    let mut arrays = TensorArrays::next(&mut outputs, encoder.shape(), rows)?;
    let inputs = column.map("row", |position| match position {
        PositionArg::Fen(fen) => Ok(Input::Fen(fen)),
        PositionArg::Board(board) => Ok(encoder.copy_of(&board)?),
    })?;
    let tensors = arrays.tensors()?;
    interruptible(py, |stop| encoder.encode(&inputs, tensors, stop))??
        .map_err(|(row, error)| at_index(py, "row", row, error))?;
    outputs.finish(class)
}

/// The planes of one board from either side, whoever is to move: PettingZoo asks for both.
#[pyfunction]
pub fn planes_seen_by<'py>(
    board: PyRef<'py, PyBoard>,
    viewer: Color,
    planes: &str,
) -> PyResult<Object<'py>> {
    let mut outputs = Outputs::new(board.py(), None, &["planes"])?;
    let layout = plane_layout(planes)?;
    let (shape, element) = layout.shape();
    let mut array = PlaneArray::next(&mut outputs, shape, element)?;
    layout.write_board(array.planes()?, &board.snapshot(), viewer)?;
    Ok(array.object().clone())
}
