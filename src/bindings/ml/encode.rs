//! `encode`.

use pyo3::prelude::*;

use super::args::Layouts;
use crate::args::{Int, Object, Wrap};
use crate::arrays::{Outputs, PlaneArray, TensorArrays};
use crate::chess::{PyBoard, RulesArg};
use crate::detach::interruptible;
use crate::errors::{OrRaise, at_index};
use crate::positions::{Column, PositionArg};
use base::memory;
use chess::{Color, Position};
use ml::chess::Input;

/// The planes and the legal-move masks of many positions, as the named tuple `(planes, mask)`.
///
/// `positions` are boards or FENs, in a list, a NumPy array, a pandas or Polars column or an Arrow
/// array. `planes` is "simple" (uint8, N×19×8×8), "lc0" (uint8, N×112×8×8), "pgx" (float32,
/// N×8×8×119), "searchless" (uint8, N×77), "maia2" (uint8, N×18×8×8), "maia3" (uint8, N×64×96) or
/// "pieces". "lc0", "pgx" and "maia3" show a board's history. `actions` is "lc0" (1858), "pgx"
/// (4672), "pettingzoo" (4672), "searchless" (1968), "maia2" (1880), "maia3" (4352) or "squares",
/// and with None the mask is None.
///
/// Only "pieces" and "squares" serve variants and custom rules. Their sizes come from `rules`, or
/// else from the first board's, and FENs are read under those.
///
/// `out` is an earlier result to refill. A bad position raises an error whose `index` is its row,
/// and leaves `out` as it was.
#[pyfunction]
#[pyo3(signature = (positions, *, planes = "simple", actions = Some("lc0"), rules = None, out = None, threads = None), text_signature = "(positions, *, planes='simple', actions='lc0', rules=None, out=None, threads=None)")]
pub fn encode<'py>(
    positions: &Object<'py>,
    planes: &str,
    actions: Option<&str>,
    rules: Option<RulesArg>,
    out: Option<&Object<'py>>,
    threads: Option<Int>,
) -> PyResult<Object<'py>> {
    let py = positions.py();
    let column = Column::new(positions)?;
    let rows = column.len();
    let class = class!(py, ml.Encoded)?;
    let layouts = Layouts::named(planes, actions)?;
    let encoder = layouts.encoder(layouts.rules(rules, || column.first_rules()), threads, rows)?;
    let mut outputs = Outputs::new(py, out, &["planes", "mask"])?;
    let mut arrays = TensorArrays::next(&mut outputs, encoder.shape(), rows)?;
    let inputs = column.map("row", |position| match position {
        PositionArg::Fen(fen) => Ok(Input::Fen(fen)),
        PositionArg::Board(board) => Ok(encoder.copy_of(&board).or_raise()?),
    })?;
    // Every row is read before any is written.
    memory::check_room::<Position>(rows).or_raise()?;
    let tensors = arrays.tensors()?;
    interruptible(py, |stop| encoder.encode(&inputs, tensors, stop))?
        .or_raise()?
        .map_err(|(row, error)| at_index(py, "row", row, error))?;
    outputs.finish(class)
}

/// The planes of one board from either side, whoever is to move: PettingZoo asks for both.
#[pyfunction]
pub fn planes_seen_by<'py>(
    board: PyRef<'py, PyBoard>,
    viewer: Wrap<Color>,
    planes: &str,
) -> PyResult<Object<'py>> {
    let mut outputs = Outputs::new(board.py(), None, &["planes"])?;
    let board = board.snapshot();
    let encoder = Layouts::named(planes, None)?.encoder(board.rules().clone(), None, 1)?;
    let shape = encoder.shape();
    let mut array = PlaneArray::next(&mut outputs, shape.planes, shape.element)?;
    encoder.write_board(array.planes()?, &board, viewer.get());
    Ok(array.object().clone())
}
