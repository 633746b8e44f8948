//! The table of an engine's analyses.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use pyo3::prelude::*;

use super::table::{PyTable, Rounds};
use crate::args::Wrap;
use chess::Move;
use tables::{Analysed, analyses_batch};

const ROWS_PER_BATCH: usize = 1 << 14;

struct InMemory(std::vec::IntoIter<RecordBatch>);

impl Rounds for InMemory {
    fn round(&mut self, _: Python<'_>, out: &mut dyn FnMut(RecordBatch)) -> PyResult<bool> {
        Ok(self.0.next().map(out).is_some())
    }

    fn close(&mut self, _: Python<'_>) -> PyResult<()> {
        Ok(())
    }
}

/// A table of batches that have been made.
pub fn in_memory(schema: SchemaRef, batches: Vec<RecordBatch>) -> PyTable {
    PyTable::new(schema, move |_, _| Ok(Box::new(InMemory(batches.clone().into_iter()))))
}

type Row = (Option<i32>, Option<i32>, Option<Vec<Wrap<Move>>>, Option<i32>, Option<String>);

/// A table of rows that each have centipawns, moves to mate, a line, a depth and an error.
#[pyfunction]
pub fn analyses_table(rows: Vec<Row>) -> PyTable {
    let row = |(centipawns, mate, pv, depth, error): Row| {
        let pv = pv.map(|pv| pv.into_iter().map(Wrap::get).collect());
        Analysed { centipawns, mate, pv, depth, error }
    };
    let rows = Vec::from_iter(rows.into_iter().map(row));
    let batches = Vec::from_iter(rows.chunks(ROWS_PER_BATCH).map(analyses_batch));
    in_memory(analyses_batch(&[]).schema(), batches)
}
