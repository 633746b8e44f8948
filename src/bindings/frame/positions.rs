//! The table of positions.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::{LargeBinaryArray, RecordBatch};
use arrow_buffer::OffsetBuffer;
use pyo3::prelude::*;

use super::table::{PyTable, Rounds};
use crate::args::{self, Int};
use crate::chess::{PyBoard, RulesArg};
use crate::detach::{interruptible, survive_exit};
use crate::errors::OrRaise;
use crate::errors::at_index;
use crate::lookup::PyTablebase;
use crate::pgn::{DETECTED, Segment, on_error, warn, warn_in_passing};
use crate::positions::{PositionArg, is_null};
use base::memory;
use base::parallel;
use base::text::counted;
use chess::Board;
use pgn::{OnError, ScanError};
use tables::{Described, PositionFault, PositionStream, PositionTable, Positions, Row, Special};

const ROWS_PER_JOB: usize = 4096;

/// Copies what an iterable gives, since it may give that only once, or go on to change it.
fn gather(items: &Bound<'_, PyAny>) -> PyResult<Positions> {
    survive_exit();
    let (mut text, mut ends, mut specials) = (Vec::new(), vec![0], Vec::new());
    for (row, item) in items.try_iter()?.enumerate() {
        let item = item?;
        let special = match PositionArg::read(&item) {
            Ok(PositionArg::Fen(fen)) => {
                memory::append(&mut text, fen.as_bytes()).or_raise()?;
                None
            }
            Ok(PositionArg::Board(board)) => Some(Special::Board(board.into())),
            Err(_) if is_null(&item) => Some(Special::Fault(PositionFault::Missing)),
            Err(error) => {
                Some(Special::Fault(PositionFault::Given(error.value(item.py()).to_string())))
            }
        };
        if let Some(special) = special {
            memory::push(&mut specials, (row, special)).or_raise()?;
        }
        memory::push(&mut ends, text.len() as i64).or_raise()?;
        if row % ROWS_PER_JOB == 0 {
            item.py().check_signals()?;
        }
    }
    let fens = LargeBinaryArray::new(OffsetBuffer::new(ends.into()), text.into(), None);
    Ok(Positions { fens: Arc::new(fens), specials: specials.into() })
}

/// The FENs of some tables, each of which is opened when its turn comes.
fn fens_of(segments: &[Segment], progress: &Arc<AtomicU64>) -> PositionStream {
    let progress = progress.clone();
    let tables =
        segments.iter().filter_map(|segment| Some((segment.table.clone()?, segment.source())));
    Box::new(Vec::from_iter(tables).into_iter().flat_map(
        move |(table, source)| -> PositionStream {
            let positions =
                table.open(source, &DETECTED, progress.clone()).and_then(tables::positions_of);
            positions.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
        },
    ))
}

type Ending = Result<(), ScanError>;

struct Describing {
    table: Arc<PositionTable>,
    inputs: PositionStream,
    /// The input that is being cut into jobs, with its next row.
    current: Option<(Positions, usize)>,
    threads: usize,
    /// How many jobs the next round has. It grows, so that a reader who wants few rows pays for few.
    jobs: usize,
    progress: Option<Py<PyAny>>,
    bytes_read: Arc<AtomicU64>,
    rows: usize,
    bad_rows: usize,
    first_fault: Option<(usize, PositionFault)>,
}

impl Describing {
    /// It is given once.
    fn warning(&mut self) -> Option<String> {
        let (row, fault) = self.first_fault.take()?;
        let bad = counted(self.bad_rows as u64, "bad position");
        let fate = if self.table.on_error() == OnError::Keep { "kept as null" } else { "left out" };
        Some(format!("{bad} of {}, {fate}. The first: row {row}: {fault}", self.rows))
    }

    /// The batches of the next round, and what ended the input, if that has ended.
    fn describe(&mut self, py: Python<'_>) -> PyResult<(Vec<Described>, Option<Ending>)> {
        let Self { table, inputs, current, threads, jobs, rows, .. } = self;
        let mut ending = None;
        let queue = std::iter::from_fn(|| {
            loop {
                if let Some((input, next)) =
                    current.as_mut().filter(|(input, next)| *next < input.fens.len())
                {
                    let range = *next..input.fens.len().min(*next + ROWS_PER_JOB);
                    (*next, *rows) = (range.end, *rows + range.len());
                    return Some((input.clone(), *rows - range.end, range));
                }
                match inputs.next().transpose() {
                    Ok(Some(input)) => *current = Some((input, 0)),
                    other => {
                        ending = Some(other.map(drop));
                        return None;
                    }
                }
            }
        });
        let queue = queue.take(*jobs);
        *jobs = (2 * *jobs).min(16 * *threads);
        let described = interruptible(py, |stop| {
            parallel::map(*threads, stop, queue, |(input, earlier, rows)| {
                table.describe(&input, rows, earlier)
            })
        })?
        .or_raise()?;
        Ok((described.into_iter().collect::<Result<_, _>>().or_raise()?, ending))
    }
}

impl Rounds for Describing {
    fn round(&mut self, py: Python<'_>, out: &mut dyn FnMut(RecordBatch)) -> PyResult<bool> {
        py.check_signals()?;
        let (described, ending) = self.describe(py)?;
        for Described { batch, bad_rows, first_fault } in described {
            out(batch);
            self.bad_rows += bad_rows;
            self.first_fault = self.first_fault.take().or(first_fault);
            if let Some((row, fault)) =
                self.first_fault.take_if(|_| self.table.on_error() == OnError::Raise)
            {
                return Err(at_index(py, "row", row, fault));
            }
        }
        if let Some(progress) = &self.progress {
            progress.call1(py, (self.bytes_read.load(Relaxed),))?;
        }
        Ok(ending.transpose().or_raise()?.is_none())
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Some(progress) = &self.progress {
            progress.call1(py, (py.None(),))?;
        }
        self.warning().map_or(Ok(()), |message| warn(py, message))
    }
}

impl Drop for Describing {
    fn drop(&mut self) {
        warn_in_passing(self.warning());
    }
}

/// A table with a row for each of `items`, or else for each row of the tables in `segments`.
#[pyfunction]
pub fn positions_table(
    items: Option<&Bound<'_, PyAny>>,
    segments: Vec<Segment>,
    columns: Option<Vec<String>>,
    rules: Option<RulesArg>,
    errors: &str,
    tablebase: Option<&PyTablebase>,
    threads: Option<Int>,
) -> PyResult<PyTable> {
    let rules = RulesArg::or_standard(rules);
    let tablebase = tablebase.map_or_else(Arc::default, |given| given.tablebase.clone());
    let table =
        Arc::new(PositionTable::new(columns, rules, on_error(errors)?, tablebase).or_raise()?);
    let (threads, items) = (args::threads(threads)?, items.map(gather).transpose()?);
    Ok(PyTable::new(table.schema().clone(), move |_, progress| {
        let bytes_read = Arc::default();
        Ok(Box::new(Describing {
            table: table.clone(),
            inputs: fens_of(&segments, &bytes_read),
            current: items.clone().map(|items| (items, 0)),
            threads,
            jobs: 1,
            progress,
            bytes_read,
            rows: 0,
            bad_rows: 0,
            first_fault: None,
        }))
    }))
}

#[derive(IntoPyObject)]
#[allow(clippy::large_enum_variant, reason = "nearly all are boards")]
pub enum BoardOrFault {
    Board(PyBoard),
    Fault(String),
}

/// The same rows, each as a new board, or as text that says why it is none.
#[pyfunction]
pub fn read_boards(
    py: Python<'_>,
    items: Option<&Bound<'_, PyAny>>,
    segments: Vec<Segment>,
    rules: Option<RulesArg>,
) -> PyResult<Vec<BoardOrFault>> {
    let rules = RulesArg::or_standard(rules);
    let (items, tables) = (items.map(gather).transpose()?, fens_of(&segments, &Arc::default()));
    interruptible(py, |stop| {
        let mut rows = Vec::new();
        for input in items.into_iter().map(Ok).chain(tables) {
            let input = input.or_raise()?;
            for row in input.read(&rules, 0..input.fens.len()) {
                stop.check().or_raise()?;
                let row = match row {
                    Ok(Row::Board(board)) => BoardOrFault::Board(board.clone().into()),
                    Ok(Row::Fen(at)) => BoardOrFault::Board(Board::new(rules.clone(), at).into()),
                    Err(fault) => BoardOrFault::Fault(fault.to_string()),
                };
                memory::push(&mut rows, row).or_raise()?;
            }
        }
        Ok(rows)
    })?
}
