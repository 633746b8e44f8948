//! What `scan_deals`, `read_deals` and `batches` pull from.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::table::PyTable;
use crate::args::{self, Int};
use crate::arrays::{Order, column, interruption, new_batch};
use crate::detach::interruptible;
use crate::errors::OrRaise;
use crate::errors::Raise;
use crate::errors::{LimitError, PieceworksError};
use crate::frame::{self, Rounds};
use crate::pgn::{DETECTED, Segment, on_error, warn, warn_in_passing};
use base::parallel::lock;
use base::text::quoted;
use ml::Split;
use ml::mahjong::{BatchError, Batches, Mahjong, Sample};
use pgn::OnError;
use tables::deals::{DealTable, Fault, Faults, Kind, Logs, ReadError};

/// Any key can name a column of notes, and each such column reads the notes again.
const MAX_COLUMNS: usize = 256;

impl Raise for ReadError {
    fn raised(self) -> PyErr {
        match self {
            ReadError::Format { .. } => PieceworksError::new_err(self.to_string()),
            ReadError::Source(error) => error.raised(),
        }
    }
}

impl Raise for BatchError {
    fn raised(self) -> PyErr {
        match self {
            BatchError::Memory(_) => PyMemoryError::new_err(self.to_string()),
            BatchError::Stopped(stopped) => stopped.raised(),
        }
    }
}

/// What `Table.from_json` would raise, with the place in its message and as attributes.
fn raised(py: Python<'_>, fault: Fault) -> PyErr {
    let (message, error) = (fault.to_string(), fault.cause.raised());
    let value = error.value(py);
    let placed = (value.setattr("args", (message,)))
        .and_then(|()| value.setattr("line", fault.place.line))
        .and_then(|()| value.setattr("deal", fault.place.deal));
    placed.err().unwrap_or(error)
}

fn logs(segments: &[Segment], threads: usize, share: (u64, u64)) -> Logs {
    Logs::new(segments.iter().map(Segment::source).collect(), DETECTED, threads, share)
}

struct Scanning {
    table: Arc<DealTable>,
    logs: Logs,
    faults: Faults,
    progress: Option<Py<PyAny>>,
}

impl Scanning {
    fn warning(&mut self) -> Option<String> {
        let fate = if self.table.keeps_bad_logs() { "kept with the error" } else { "left out" };
        self.faults.warning(fate)
    }
}

impl Rounds for Scanning {
    fn round(&mut self, py: Python<'_>, out: &mut dyn FnMut(RecordBatch)) -> PyResult<bool> {
        py.check_signals()?;
        let (batches, ending) =
            interruptible(py, |stop| self.table.round(&mut self.logs, stop))?.or_raise()?;
        for (batch, faults) in batches {
            out(batch);
            self.faults.add(faults);
            if let Some(fault) =
                self.faults.first.take_if(|_| self.table.on_error() == OnError::Raise)
            {
                return Err(raised(py, fault));
            }
        }
        if let Some(progress) = &self.progress {
            progress.call1(py, (self.logs.bytes_read(),))?;
        }
        Ok(ending.transpose().or_raise()?.is_none())
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Some(progress) = self.progress.take() {
            progress.call1(py, (py.None(),))?;
        }
        self.warning().map_or(Ok(()), |message| warn(py, message))
    }
}

impl Drop for Scanning {
    fn drop(&mut self) {
        warn_in_passing(self.warning());
    }
}

#[pyfunction]
pub fn deals_table(
    segments: Vec<Segment>,
    table: &str,
    columns: Option<Vec<String>>,
    errors: &str,
    threads: Option<Int>,
) -> PyResult<frame::PyTable> {
    let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.name() == table) else {
        let message =
            format!("table must be 'deals', 'actions' or 'payments', not {}", quoted(table));
        return Err(PieceworksError::new_err(message));
    };
    if let Some(count) = columns.as_ref().map(Vec::len).filter(|&count| count > MAX_COLUMNS) {
        let message = format!("a table of deals has at most {MAX_COLUMNS} columns, not {count}");
        return Err(LimitError::new_err(message));
    }
    let (table, threads) = (
        Arc::new(DealTable::new(kind, columns, on_error(errors)?).or_raise()?),
        args::threads(threads)?,
    );
    Ok(frame::PyTable::new(table.schema().clone(), move |_, progress| {
        let (table, logs) = (table.clone(), logs(&segments, threads, (0, 1)));
        Ok(Box::new(Scanning { table, logs, faults: Faults::default(), progress }))
    }))
}

/// One pass over some logs, as tables.
#[pyclass(module = "pieceworks._core.mahjong")]
pub struct Reader {
    /// Never contended. It makes the class `Sync`, which readers are not. None after the end.
    logs: Mutex<Option<Logs>>,
    raises: bool,
    faults: Faults,
    /// The sources of the bad logs since they were last asked for.
    damaged: HashSet<String>,
    /// To be raised once the tables before it are out.
    failure: Option<PyErr>,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(segments: Vec<Segment>, errors: &str, threads: Option<Int>) -> PyResult<Self> {
        if !matches!(errors, "skip" | "raise") {
            let message = format!("errors must be 'skip' or 'raise', not {}", quoted(errors));
            return Err(PieceworksError::new_err(message));
        }
        let logs = Some(logs(&segments, args::threads(threads)?, (0, 1))).into();
        let (faults, damaged) = Default::default();
        Ok(Self { logs, raises: errors == "raise", faults, damaged, failure: None })
    }

    /// The next few, perhaps none. None at the end.
    fn tables(&mut self, py: Python<'_>) -> PyResult<Option<Vec<PyTable>>> {
        let Some(mut logs) = lock(&self.logs).take() else {
            return self.failure.take().map_or(Ok(None), Err);
        };
        let (jobs, ending) =
            interruptible(py, |stop| logs.round(stop, |logs| Vec::from_iter(logs)))?.or_raise()?;
        let mut tables = Vec::new();
        for log in jobs.into_iter().flatten() {
            if let Some(fault) = log.fault().filter(|_| self.raises) {
                self.failure = Some(raised(py, fault));
                return Ok(Some(tables));
            }
            self.faults.count(&log);
            match log.table {
                Ok(table) => tables.push(table.into()),
                Err(_) => _ = self.damaged.insert(log.place.source.to_string()),
            }
        }
        match ending {
            Some(ending) => self.failure = ending.err().map(Raise::raised),
            None => *lock(&self.logs) = Some(logs),
        }
        Ok(Some(tables))
    }

    /// The names of the sources from which a log has been left out since the last call.
    fn damaged(&mut self) -> HashSet<String> {
        std::mem::take(&mut self.damaged)
    }

    /// What was left out, if anything.
    fn warning(&mut self) -> Option<String> {
        self.faults.warning("left out")
    }
}

/// One pass over some logs, as training batches.
#[pyclass(module = "pieceworks._core.mahjong")]
pub struct Batcher {
    /// As in `Reader`.
    batches: Mutex<Batches>,
    size: usize,
}

fn arrays<'py>(py: Python<'py>, samples: &[Sample]) -> PyResult<Bound<'py, PyDict>> {
    let batch = new_batch(py, Mahjong::SHAPE, samples.len(), |mut tensors| {
        samples.iter().for_each(|sample| sample.show(&mut tensors));
        Ok(())
    })?;
    batch.set_item("action", column(py, samples, |sample| sample.action.index() as i64)?)?;
    batch.set_item("value", column(py, samples, |sample| sample.value)?)?;
    batch.set_item("seat", column(py, samples, |sample| sample.seat as i8)?)?;
    batch.set_item("deal", column(py, samples, |sample| sample.deal as i64)?)?;
    batch.set_item("step", column(py, samples, |sample| i32::from(sample.step))?)?;
    Ok(batch)
}

#[pymethods]
impl Batcher {
    #[new]
    fn new(
        segments: Vec<Segment>,
        batch_size: Int,
        split: Option<(f64, f64)>,
        shuffle: Int,
        seed: Int,
        worker: (Int, Int),
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let order = Order::new(batch_size, shuffle, seed, worker)?;
        let split = split.map(Split::new).transpose().or_raise()?;
        let logs = logs(&segments, args::threads(threads)?, order.worker);
        let batches = Batches::new(logs, split, order.shuffle, order.rng);
        Ok(Self { batches: batches.into(), size: order.batch_size })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let samples =
            interruptible(py, |stop| lock(&self.batches).next(self.size, stop))?.or_raise()?;
        let is_due = |failure: &mut ReadError| match failure {
            ReadError::Source(failure) if interruption(py, failure).is_some() => true,
            _ => samples.is_empty(),
        };
        if let Some(failure) = lock(&self.batches).failure.take_if(is_due) {
            return Err(failure.raised());
        }
        (!samples.is_empty()).then(|| arrays(py, &samples)).transpose()
    }

    /// What was left out, if anything.
    fn warning(&self) -> Option<String> {
        lock(&self.batches).faults.warning("left out")
    }
}
