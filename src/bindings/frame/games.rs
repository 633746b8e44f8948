//! The tables of games and of moves.

use pyo3::prelude::*;

use super::table::PyTable;
use crate::args::Int;
use crate::errors::OrRaise;
use crate::pgn::PyInput;
use tables::{GameTable, RowPer};

/// A table with a row for each game of `input`, or for each of their moves.
#[pyfunction]
pub fn games_table(
    input: Py<PyInput>,
    moves: bool,
    columns: Option<Vec<String>>,
    threads: Option<Int>,
) -> PyResult<PyTable> {
    let table = GameTable::new(if moves { RowPer::Move } else { RowPer::Game }, columns);
    let table = table.or_raise()?;
    let reads_tags = table.reads_tags();
    PyTable::of_pass(table, threads, move || input.get().scan_for(reads_tags))
}
