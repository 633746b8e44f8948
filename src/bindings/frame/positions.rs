//! The table of positions.

use std::sync::Arc;

use arrow_array::LargeBinaryArray;
use arrow_buffer::OffsetBuffer;
use pyo3::prelude::*;

use super::table::PyTable;
use crate::args::{Int, Object};
use crate::chess::{PyBoard, RulesArg};
use crate::detach::{interruptible, survive_exit};
use crate::errors::OrRaise;
use crate::input::{Segment, encoding, on_error};
use crate::lookup::PyTablebase;
use crate::positions::{PositionArg, is_null};
use base::memory;
use chess::Board;
use input::{Collector, Content, OnError, Origin, Pass, Source};
use tables::positions::{
    Given, KeepingTable, Kept, PositionFault, PositionJob, PositionRow, PositionRows,
    PositionSource, PositionTable, Positions, Special, position_jobs,
};

const ROWS_PER_CHECK: usize = 4096;

/// Copies what an iterable gives, since it may give that only once, or go on to change it.
fn gather<'py>(items: impl Iterator<Item = PyResult<Object<'py>>>) -> PyResult<PositionRows> {
    survive_exit();
    let (mut text, mut ends, mut specials) = (Vec::new(), vec![0], Vec::new());
    for (row, item) in items.enumerate() {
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
        if row % ROWS_PER_CHECK == 0 {
            item.py().check_signals()?;
        }
    }
    let fens = LargeBinaryArray::new(OffsetBuffer::new(ends.into()), text.into(), None);
    Ok(PositionRows {
        fens: Arc::new(fens),
        specials: specials.into(),
        kept: Vec::new(),
        lines: None,
    })
}

/// One of the lists of a segment of FENs and boards.
pub fn position_job(items: Vec<Object<'_>>) -> PyResult<PositionJob> {
    gather(items.into_iter().map(Ok)).map(PositionJob::of)
}

fn sources(
    items: Option<PositionRows>,
    segments: &[Segment],
    format: &PositionSource,
) -> Vec<Source<PositionJob>> {
    let given = items.map(|items| {
        let open = Box::new(|_| Ok(position_jobs(std::iter::once(Ok(items)))));
        Source::new("the positions given".into(), Content::Records(open))
    });
    let tables = segments.iter().map(|segment| segment.rows(&encoding(None), format.clone()));
    given.into_iter().chain(tables).collect()
}

/// The columns to carry through, a segment that shows their types, and whether to number the rows.
type Keep = (Vec<String>, Option<Segment>, bool);

/// A table with a row for each of `items`, or else for each row of the tables in `segments`.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn positions_table(
    py: Python<'_>,
    items: Option<&Bound<'_, PyAny>>,
    segments: Vec<Segment>,
    columns: Option<Vec<String>>,
    keep: Keep,
    rules: Option<RulesArg>,
    errors: &str,
    tablebase: Option<&PyTablebase>,
    threads: Option<Int>,
) -> PyResult<PyTable> {
    let subject = Positions { rules: RulesArg::or_standard(rules), on_error: on_error(errors)? };
    let tablebase = tablebase.map_or_else(Arc::default, |given| given.tablebase.clone());
    let table = PositionTable::new(columns, tablebase).or_raise()?;
    let items = items.map(|items| gather(items.try_iter()?)).transpose()?;
    let (keep, sample, is_numbered) = keep;
    let format = PositionSource { keep, ..PositionSource::default() };
    if let Some(sample) = sample {
        let source = sample.rows(&encoding(None), format.clone());
        interruptible(py, |_| input::check(source))?.or_raise()?;
    }
    let kept = format.kept.get().cloned().unwrap_or_default();
    let sources = move || sources(items.clone(), &segments, &format);
    if kept.is_empty() && !is_numbered {
        return PyTable::of_pass(table, threads, move || Pass::new(sources(), subject.clone()));
    }
    let table = KeepingTable::new(table, kept, is_numbered).or_raise()?;
    PyTable::of_pass(table, threads, move || Pass::new(sources(), Kept(subject.clone())))
}

#[derive(IntoPyObject)]
#[allow(clippy::large_enum_variant, reason = "nearly all are boards")]
pub enum BoardOrFault {
    Board(PyBoard),
    Fault(String),
}

#[derive(Default)]
struct Boards(Vec<BoardOrFault>);

impl Collector<Positions> for Boards {
    type Output = Vec<BoardOrFault>;

    fn add(&mut self, row: &PositionRow) {
        self.0.push(match row {
            Ok(Given::Board(board)) => BoardOrFault::Board(Board::clone(board).into()),
            Ok(Given::Fen(rules, at)) => {
                BoardOrFault::Board(Board::new(Arc::clone(rules), *at).into())
            }
            Err(bad) => BoardOrFault::Fault(bad.fault.to_string()),
        });
    }

    fn finish(self, _: &Origin) -> Self::Output {
        self.0
    }
}

/// The same rows, each as a new board, or as text that says why it is none. It may stop after `most`.
#[pyfunction]
#[pyo3(signature = (items, segments, rules, most=None))]
pub fn read_boards(
    py: Python<'_>,
    items: Option<&Bound<'_, PyAny>>,
    segments: Vec<Segment>,
    rules: Option<RulesArg>,
    most: Option<usize>,
) -> PyResult<Vec<BoardOrFault>> {
    let subject = Positions { rules: RulesArg::or_standard(rules), on_error: OnError::Keep };
    let items = items.map(|items| gather(items.try_iter()?)).transpose()?;
    let sources = sources(items, &segments, &PositionSource::default());
    let mut pass = Pass::new(sources, subject);
    interruptible(py, |stop| {
        let mut rows = Vec::new();
        while most.is_none_or(|most| rows.len() < most)
            && let Some(job) = pass.round(1, stop, Boards::default).or_raise()?.pop()
        {
            job.into_iter().try_for_each(|row| memory::push(&mut rows, row)).or_raise()?;
        }
        Ok(rows)
    })?
}
