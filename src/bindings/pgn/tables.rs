//! Tables, handed over through the Arrow C stream interface.

use std::collections::VecDeque;
use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{PyInput, Reading};
use crate::bindings::args::{self, Int};
use crate::bindings::errors::PieceworksError;
use crate::frame::{Kind, Table};

/// A table that has not been read yet.
#[pyclass(name = "Table", module = "pieceworks._core.pgn", frozen)]
pub struct PyTable {
    input: Py<PyInput>,
    table: Arc<Table>,
    threads: usize,
}

#[pymethods]
impl PyTable {
    #[new]
    fn new(
        input: Py<PyInput>,
        moves: bool,
        columns: Option<Vec<String>>,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let table = Table::new(if moves { Kind::Moves } else { Kind::Games }, columns)?;
        Ok(Self { input, table: Arc::new(table), threads: args::threads(threads)? })
    }

    fn columns(&self) -> Vec<String> {
        self.table.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(self.table.schema().as_ref());
        PyCapsule::new_with_value(
            py,
            schema.map_err(|error| PieceworksError::new_err(error.to_string()))?,
            c"arrow_schema",
        )
    }

    /// Reads as the consumer pulls. An exception can reach it only as text.
    fn stream<'py>(
        &self,
        py: Python<'py>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let mut rows = self.rows(progress);
        let pull = move |py: Python<'_>| {
            rows.next(py).map_err(|error| {
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    // Raised again once the consumer has returned to Python.
                    let _ = py
                        .import("_thread")
                        .and_then(|thread| thread.call_method0("interrupt_main"));
                }
                // The C interface carries messages as C strings.
                ArrowError::ExternalError(error.to_string().replace('\0', "\\0").into())
            })
        };
        let mut pull = Box::new(pull);
        let batches = std::iter::from_fn(move || {
            Python::try_attach(&mut pull).unwrap_or_else(|| Err(shut_down())).transpose()
        });
        export(py, self.table.schema(), batches)
    }

    /// Reads now, and gives `sink` each run of at least `size` bytes, then the rest. With no size,
    /// `sink` is called once with everything.
    fn read(
        &self,
        sink: &Bound<'_, PyAny>,
        size: Option<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let (mut source, mut run) = (self.rows(progress), Vec::new());
        let mut bytes = 0;
        let hand_over =
            |batches| sink.call1((Batches { schema: self.table.schema().clone(), batches },));
        while let Some(batch) = source.next(sink.py())? {
            bytes += batch.get_array_memory_size();
            run.push(batch);
            if size.is_some_and(|size| bytes >= size) {
                hand_over(std::mem::take(&mut run))?;
                bytes = 0;
            }
        }
        hand_over(run).map(drop)
    }
}

fn shut_down() -> ArrowError {
    ArrowError::ExternalError("the interpreter is shutting down".into())
}

impl PyTable {
    fn rows(&self, progress: Option<Py<PyAny>>) -> Rows {
        let reading = Reading::new(self.input.get(), self.threads, progress);
        Rows { reading, table: self.table.clone(), ready: VecDeque::new() }
    }
}

struct Rows {
    reading: Reading,
    table: Arc<Table>,
    ready: VecDeque<Result<RecordBatch, crate::pgn::ScanError>>,
}

impl Rows {
    /// The next batch that has rows.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        loop {
            if self.ready.is_empty() {
                self.ready = self.reading.round(py, || self.table.collector())?.into();
            }
            match self.ready.pop_front().transpose()? {
                Some(batch) if batch.num_rows() == 0 => {}
                other => return Ok(other),
            }
        }
    }
}

/// Rows that are in memory.
#[pyclass(module = "pieceworks._core.pgn", frozen)]
pub struct Batches {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

#[pymethods]
impl Batches {
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol leaves casting to the consumer.
        drop(requested_schema);
        export(py, &self.schema, self.batches.clone().into_iter().map(Ok))
    }
}

fn export<'py>(
    py: Python<'py>,
    schema: &SchemaRef,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
) -> PyResult<Bound<'py, PyCapsule>> {
    let reader = RecordBatchIterator::new(batches, schema.clone());
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(reader)),
        c"arrow_array_stream",
    )
}
