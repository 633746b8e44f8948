//! What `scan_deals`, `read_deals` and `batches` pull from.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::table::PyTable;
use crate::args::{self, Int, Object, unknown_name};
use crate::arrays::{Order, column, new_batch, samples};
use crate::busy::{borrow, borrow_mut};
use crate::errors::{LimitError, OrRaise, Raise};
use crate::frame;
use crate::input::{Reading, Segment, encoding, on_error};
use base::parallel::{Stop, lock};
use input::{Collector, OnError, Origin, Pass};
use mahjong::Table;
use mahjong::lines::Entries;
use ml::mahjong::{ActionSampler, Mahjong, Sample};
use ml::{Batches, Split};
use tables::deals::{BadLog, DealTable, Entry, JsonLines, Log, LogJob, Logs, RowPer};

/// Any key can name a column of notes, and each such column reads the notes again.
const MAX_COLUMNS: usize = 256;

impl Raise for BadLog {
    /// What `Table.from_json` would raise, with the place in its message and as attributes.
    fn raised(self) -> PyErr {
        let message = self.to_string();
        let error = self.cause.raised();
        let placed = Python::attach(|py| {
            let value = error.value(py);
            value.setattr("args", (message,))?;
            value.setattr("line", self.place.line)?;
            value.setattr("deal", self.place.deal)
        });
        placed.err().unwrap_or(error)
    }
}

/// Converts tables, and texts of whole lines, counting the lines that they would have in a file.
fn given_logs(source: Arc<str>) -> impl FnMut(Vec<Object<'_>>) -> PyResult<LogJob> {
    let mut lines = 0;
    move |items| {
        let mut entries = Vec::new();
        for item in items {
            if let Ok(table) = item.cast::<PyTable>() {
                lines += 1;
                entries.push(Entry::Table(table.get().now(), lines));
                continue;
            }
            let text: &[u8] = item.extract()?;
            let mut logs = Entries::new(text);
            while let Some(mut entry) = logs.read(&Stop::never())? {
                entry.line += lines;
                entries.push(Entry::Text(entry));
            }
            lines += text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        Ok(LogJob { source: source.clone(), entries })
    }
}

fn pass(segments: &[Segment], on_error: OnError, share: (u64, u64)) -> Pass<Logs> {
    let source = |segment: &Segment| {
        let given = segment.records(given_logs(segment.name.as_str().into()));
        given.unwrap_or_else(|| segment.text(&encoding(None), Arc::new(JsonLines)))
    };
    Pass::new(segments.iter().map(source).collect(), Logs { on_error, share })
}

#[pyfunction]
pub fn deals_table(
    segments: Vec<Segment>,
    table: &str,
    columns: Option<Vec<String>>,
    errors: &str,
    threads: Option<Int>,
) -> PyResult<frame::PyTable> {
    let row_per = RowPer::ALL.into_iter().find(|one| one.name() == table);
    let row_per =
        row_per.ok_or_else(|| unknown_name("table", table, &RowPer::ALL.map(RowPer::name)))?;
    if let Some(count) = columns.as_ref().map(Vec::len).filter(|&count| count > MAX_COLUMNS) {
        let message = format!("a table of deals has at most {MAX_COLUMNS} columns, not {count}");
        return Err(LimitError::new_err(message));
    }
    let on_error = on_error(errors)?;
    let table = DealTable::new(row_per, columns).or_raise()?;
    frame::PyTable::of_pass(table, threads, move || pass(&segments, on_error, (0, 1)))
}

#[derive(Default)]
struct Tables(Vec<PyTable>);

impl Collector<Logs> for Tables {
    type Output = Vec<PyTable>;

    fn add(&mut self, log: &Log) {
        self.0.extend(log.table.as_deref().map(|table| Table::clone(table).into()));
    }

    fn finish(self, _: &Origin) -> Vec<PyTable> {
        self.0
    }
}

/// One pass over some logs, as tables.
#[pyclass(module = "pieceworks._core.mahjong")]
pub struct Reader(
    /// Never contended. It makes the class `Sync`, which readers are not.
    Mutex<Reading<Logs>>,
);

#[pymethods]
impl Reader {
    #[new]
    fn new(segments: Vec<Segment>, errors: &str, threads: Option<Int>) -> PyResult<Self> {
        if !matches!(errors, "skip" | "raise") {
            return Err(unknown_name("errors", errors, &["skip", "raise"]));
        }
        let pass = pass(&segments, on_error(errors)?, (0, 1));
        Ok(Self(Reading::new(pass, "", args::threads(threads)?, None).into()))
    }

    /// The tables of the next jobs. Empty at the end.
    fn tables(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<Vec<Vec<PyTable>>> {
        lock(&borrow_mut(slf)?.0).round(py, Tables::default)
    }

    /// Gives the warning, if it has not been given.
    fn close(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<()> {
        lock(&borrow_mut(slf)?.0).close(py)
    }
}

/// One pass over some logs, as training batches.
#[pyclass(module = "pieceworks._core.mahjong")]
pub struct Batcher {
    batches: Mutex<Batches<ActionSampler>>,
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
        let sampler = ActionSampler::new(split, args::threads(threads)?);
        let pass = pass(&segments, OnError::Skip, order.worker);
        let batches = Batches::new(pass, sampler, order.shuffle, order.rng);
        Ok(Self { batches: batches.into(), size: order.batch_size })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let this = borrow_mut(slf)?;
        let samples = samples(py, &this.batches, this.size)?;
        (!samples.is_empty()).then(|| arrays(py, &samples)).transpose()
    }

    /// What was left out, if anything.
    fn warning(slf: &Bound<'_, Self>) -> PyResult<Option<String>> {
        Ok(lock(&borrow(slf)?.batches).warning())
    }
}
