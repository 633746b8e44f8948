//! Tables, handed over through the Arrow C stream interface.

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule};

use crate::args::Int;
use crate::detach::{attached, survive_exit};
use crate::errors::{OrRaise, PieceworksError, Raise};
use crate::input::Reading;
use frame::{Merger, TableOf, csv_header, csv_rows};
use input::{Pass, Subject};

/// One pass over whatever a table is made from.
pub trait Rounds: Send {
    /// Gives `out` the next batches, perhaps none. False at the end.
    fn round(&mut self, py: Python<'_>, out: &mut dyn FnMut(RecordBatch)) -> PyResult<bool>;

    /// Called once no more is wanted, or there is no more. It gives any warning.
    fn close(&mut self, py: Python<'_>) -> PyResult<()>;
}

struct Scanning<S: Subject, T> {
    reading: Reading<S>,
    table: Arc<T>,
}

impl<S: Subject<Fault: Raise>, T: TableOf<S, Error: Raise>> Rounds for Scanning<S, T> {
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

/// Begins a pass, which reports to a progress bar if it is given one.
type Opener = dyn Fn(Python<'_>, Option<Py<PyAny>>) -> PyResult<Box<dyn Rounds>> + Send + Sync;

/// A table that has not been read yet.
#[pyclass(name = "Table", module = "pieceworks._core.frame", frozen)]
pub struct PyTable {
    schema: SchemaRef,
    open: Arc<Opener>,
    most_rows: usize,
}

impl PyTable {
    pub fn new(
        schema: SchemaRef,
        open: impl Fn(Python<'_>, Option<Py<PyAny>>) -> PyResult<Box<dyn Rounds>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self { schema, open: Arc::new(open), most_rows: usize::MAX }
    }

    /// One that is made in a new `pass` each time that it is read.
    pub fn of_pass<S: Subject<Fault: Raise>>(
        table: impl TableOf<S, Error: Raise>,
        threads: Option<Int>,
        pass: impl Fn() -> Pass<S> + Send + Sync + 'static,
    ) -> PyResult<Self> {
        let table = Arc::new(table);
        let threads = crate::args::threads(threads)?;
        Ok(Self::new(table.schema().clone(), move |_, progress| {
            let reading = Reading::new(pass(), table.kept(), threads, progress);
            Ok(Box::new(Scanning { reading, table: table.clone() }))
        }))
    }

    fn rows(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Rows> {
        survive_exit();
        let rounds = (self.most_rows > 0).then(|| (self.open)(py, progress)).transpose()?;
        Ok(Rows { rounds, wanted: self.most_rows, ready: Merger::default(), failure: None })
    }
}

#[pymethods]
impl PyTable {
    fn head(&self, n: Int) -> PyResult<Self> {
        let most_rows = Int(n.0.min(self.most_rows as i128)).within("n", 0..=usize::MAX)?;
        Ok(Self { schema: self.schema.clone(), open: self.open.clone(), most_rows })
    }

    fn columns(&self) -> Vec<String> {
        self.schema.fields().iter().map(|field| field.name().clone()).collect()
    }

    fn schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(self.schema.as_ref());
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
        let mut rows = self.rows(py, progress)?;
        let mut pull = move |py: Python<'_>| {
            rows.next(py).map_err(|error| {
                // The C interface carries messages as C strings.
                let message = error.to_string().replace('\0', "\\0");
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    // Raised again once the consumer has returned to Python. Any call into Python
                    // from here on, even for the message, would use it up.
                    let _ = py
                        .import("_thread")
                        .and_then(|thread| thread.call_method0("interrupt_main"));
                }
                ArrowError::ExternalError(message.into())
            })
        };
        let batches = std::iter::from_fn(move || {
            attached(|py| Ok(pull(py))).unwrap_or_else(|error| Err(error.into())).transpose()
        });
        export(py, &self.schema, batches)
    }

    /// Reads now, and gives `sink` each run of at least `size` bytes, then the rest. With no size,
    /// `sink` is called once with everything.
    fn read(
        &self,
        sink: &Bound<'_, PyAny>,
        size: Option<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let (mut source, mut run) = (self.rows(sink.py(), progress)?, Vec::new());
        let mut bytes = 0;
        let hand_over = |batches| sink.call1((Batches { schema: self.schema.clone(), batches },));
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

    /// Reads now, gives `write` the table as CSV, a piece at a time, and returns the number of rows.
    fn write_csv(&self, write: &Bound<'_, PyAny>, progress: Option<Py<PyAny>>) -> PyResult<usize> {
        let (py, mut rows) = (write.py(), 0);
        let mut source = self.rows(py, progress)?;
        write.call1((PyBytes::new(py, &csv_header(&self.schema)),))?;
        while let Some(batch) = source.next(py)? {
            write.call1((PyBytes::new(py, &py.detach(|| csv_rows(&batch))),))?;
            rows += batch.num_rows();
            py.check_signals()?;
        }
        Ok(rows)
    }
}

struct Rows {
    /// `None` after the end or an error.
    rounds: Option<Box<dyn Rounds>>,
    wanted: usize,
    ready: Merger,
    /// To be raised once the rows before it are out.
    failure: Option<PyErr>,
}

impl Rows {
    /// The next batch, which has rows.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        loop {
            if let Some(batch) = self.ready.pop() {
                return Ok(Some(batch));
            }
            let Some(rounds) = &mut self.rounds else {
                return self.failure.take().map_or(Ok(None), Err);
            };
            let goes_on = rounds.round(py, &mut |batch| {
                let rows = batch.num_rows().min(self.wanted);
                self.wanted -= rows;
                self.ready.push(batch.slice(0, rows));
            });
            if self.wanted == 0 || !matches!(goes_on, Ok(true)) {
                // A fault in the input is no matter if it lies beyond the rows that are wanted.
                let ending = goes_on.map(drop).or_else(|error| {
                    let is_beyond = self.wanted == 0 && error.is_instance_of::<PieceworksError>(py);
                    if is_beyond { Ok(()) } else { Err(error) }
                });
                let closing = rounds.close(py);
                (self.rounds, self.failure) = (None, ending.and(closing).err());
                self.ready.flush();
            }
        }
    }
}

/// Rows that are in memory.
#[pyclass(module = "pieceworks._core.frame", frozen)]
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
        // Only our own conversions see this class, and they request nothing.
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
