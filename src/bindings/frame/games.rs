//! The tables of games and of moves.

use std::sync::Arc;

use arrow_array::RecordBatch;
use pyo3::prelude::*;

use super::table::{PyTable, Rounds};
use crate::args::{self, Int};
use crate::errors::OrRaise;
use crate::pgn::{PyInput, Reading};
use tables::{Kind, Table};

struct Scanning {
    reading: Reading,
    table: Arc<Table>,
}

impl Rounds for Scanning {
    fn round(&mut self, py: Python<'_>, out: &mut dyn FnMut(RecordBatch)) -> PyResult<bool> {
        let batches = self.reading.round(py, || self.table.collector())?;
        let goes_on = !batches.is_empty();
        for batch in batches {
            out(batch.or_raise()?);
        }
        Ok(goes_on)
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.reading.close(py)
    }
}

/// A table with a row for each game of `input`, or for each of their moves.
#[pyfunction]
pub fn games_table(
    input: Py<PyInput>,
    moves: bool,
    columns: Option<Vec<String>>,
    threads: Option<Int>,
) -> PyResult<PyTable> {
    let table =
        Arc::new(Table::new(if moves { Kind::Moves } else { Kind::Games }, columns).or_raise()?);
    let threads = args::threads(threads)?;
    Ok(PyTable::new(table.schema().clone(), move |_, progress| {
        let reading = Reading::new(input.get(), threads, progress);
        Ok(Box::new(Scanning { reading, table: table.clone() }))
    }))
}
