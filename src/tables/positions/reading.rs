//! Positions as the subject of a pass.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;

use chess::{Board, FenError, Position, Rules, Validation};
use frame::cells::{LayoutError, Style, cells, find_column, is_text, lossy};
use frame::{Incoming, Stream, TableFormat, csv_stream};
use input::{Extent, Fault, Format, Jobs, OnError, ReadError, Report, Subject, Text, Turn};

const ROWS_PER_JOB: usize = 4096;

#[derive(Clone, Debug, thiserror::Error)]
pub enum PositionFault {
    #[error(transparent)]
    Fen(#[from] Box<FenError>),
    #[error("the position is missing (null)")]
    Missing,
    /// The row was at fault before it came to be read.
    #[error("{0}")]
    Given(String),
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("row {row}: {fault}")]
pub struct BadRow {
    /// From 0, over all sources.
    pub row: usize,
    pub fault: PositionFault,
}

impl Fault for BadRow {}

/// A row that is more than its text.
pub enum Special {
    Board(Box<Board>),
    Fault(PositionFault),
}

/// Some rows of input.
#[derive(Clone)]
pub struct PositionRows {
    /// In any layout for text.
    pub fens: ArrayRef,
    /// The rows whose FEN plays no part, in order. A `Vec`, since making a shared slice of one
    /// copies it, and aborts if there is no room.
    pub specials: Arc<Vec<(usize, Special)>>,
}

pub struct PositionJob {
    input: PositionRows,
    rows: Range<usize>,
}

/// The FENs in the only column, or else in the one called `fen`.
pub fn positions_of(
    stream: Stream,
) -> Result<impl Iterator<Item = Result<PositionRows, ReadError>> + Send, ReadError> {
    let malformed = |fault| ReadError::malformed(&stream.name, fault);
    let index = if stream.names.len() == 1 { Ok(0) } else { find_column(&stream.names, "fen") };
    let index = index.map_err(malformed)?;
    let found = stream.empty[index].data_type().clone();
    if !is_text(&found, false) {
        return Err(malformed(LayoutError::NotText { name: stream.names[index].clone(), found }));
    }
    let special =
        |(row, fault)| (row, Special::Fault(PositionFault::Given(format!("the row {fault}"))));
    Ok(stream.batches.map(move |batch| {
        let Incoming { mut columns, faults } = batch?;
        Ok(PositionRows {
            fens: columns.swap_remove(index),
            specials: Arc::new(faults.into_iter().map(special).collect()),
        })
    }))
}

pub fn position_jobs(
    inputs: impl Iterator<Item = Result<PositionRows, ReadError>> + Send + 'static,
) -> Jobs<PositionJob> {
    let cut = |input: PositionRows| {
        let count = input.fens.len();
        let rows = move |start| start..count.min(start + ROWS_PER_JOB);
        let starts = (0..count).step_by(ROWS_PER_JOB);
        starts.map(move |start| PositionJob { input: input.clone(), rows: rows(start) })
    };
    input::jobs(inputs.map(move |input| input.map(cut)))
}

/// Each row of a table as a position.
pub struct PositionSource;

impl Format<PositionJob> for PositionSource {
    fn name(&self) -> &'static str {
        "CSV, or a Parquet file given by its path"
    }

    fn matches(&self, name: &str, _: &[u8]) -> bool {
        name.ends_with(".csv") || name.ends_with(".tsv")
    }

    fn jobs(&self, text: Text) -> Result<Jobs<PositionJob>, ReadError> {
        self.rows(csv_stream(text)?)
    }
}

impl TableFormat<PositionJob> for PositionSource {
    fn rows(&self, table: Stream) -> Result<Jobs<PositionJob>, ReadError> {
        Ok(position_jobs(positions_of(table)?))
    }
}

/// A good row.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack, for one row")]
pub enum Given<'a> {
    Board(&'a Board),
    Fen(&'a Arc<Rules>, Position),
}

pub type PositionRow<'a> = Result<Given<'a>, BadRow>;

impl Given<'_> {
    pub fn rules(&self) -> &Arc<Rules> {
        match self {
            Self::Board(board) => board.rules(),
            Self::Fen(rules, _) => rules,
        }
    }

    pub fn position(&self) -> &Position {
        match self {
            Self::Board(board) => board.position(),
            Self::Fen(_, position) => position,
        }
    }
}

#[derive(Clone)]
pub struct Positions {
    /// Those of the FENs. A board has its own.
    pub rules: Arc<Rules>,
    pub on_error: OnError,
}

impl Subject for Positions {
    type Job = PositionJob;
    type Record<'a> = PositionRow<'a>;
    type Fault = BadRow;

    const NOUN: &str = "position";
    const JOBS_PER_ROUND: usize = 32;

    fn on_error(&self) -> OnError {
        self.on_error
    }

    fn count(job: &PositionJob) -> u64 {
        job.rows.len() as u64
    }

    fn read(
        &self,
        PositionJob { input, rows }: PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        collect: &mut dyn FnMut(&PositionRow, bool),
    ) -> Extent {
        let fens = cells(&input.fens, Style::Pgn).expect("it holds text");
        let first_special = input.specials.partition_point(|(row, _)| *row < rows.start);
        let mut specials = input.specials[first_special..].iter().peekable();
        let mut text = Vec::new();
        for (row, at) in (turn.records_before as usize..).zip(rows) {
            text.clear();
            let given = match specials.next_if(|special| special.0 == at) {
                Some((_, Special::Board(board))) => Ok(Given::Board(board)),
                Some((_, Special::Fault(fault))) => Err(fault.clone()),
                None if !fens(at, &mut text) => Err(PositionFault::Missing),
                None => Position::from_fen(&self.rules, &lossy(&text), None, Validation::Reachable)
                    .map(|position| Given::Fen(&self.rules, position))
                    .map_err(Into::into),
            };
            let read = given.map_err(|fault| BadRow { row, fault });
            report.note(read.as_ref().err(), &[]);
            match self.on_error {
                OnError::Skip if read.is_err() => {}
                OnError::Raise if read.is_err() => break,
                _ => collect(&read, true),
            }
        }
        Extent::default()
    }
}
