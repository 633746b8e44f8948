//! Positions as the subject of a pass.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;

use chess::{Board, FenError, Position, Rules, Validation};
use frame::cells::{Style, cells, lossy};
use input::{Extent, Fault, Jobs, OnError, ReadError, Report, Subject, Turn};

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
    /// The columns that are carried through.
    pub kept: Vec<ArrayRef>,
    /// Where each row is in a file that has other lines too.
    pub lines: Option<Arc<[u64]>>,
}

pub struct PositionJob {
    pub(super) input: PositionRows,
    pub(super) rows: Range<usize>,
}

impl PositionJob {
    pub fn of(input: PositionRows) -> Self {
        Self { rows: 0..input.fens.len(), input }
    }

    /// Where its rows are in the columns.
    pub fn places(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// One of the columns to keep, unless it was optional and the source lacks it.
    pub fn kept(&self, index: usize) -> Option<&ArrayRef> {
        self.input.kept.get(index).filter(|column| !column.is_empty())
    }

    /// Gives the position at a place. FENs are read under `rules`.
    #[inline]
    pub fn reader<'a>(
        &'a self,
        rules: &'a Arc<Rules>,
    ) -> impl FnMut(usize) -> Result<Given<'a>, PositionFault> {
        let PositionRows { fens, specials, .. } = &self.input;
        let fens = cells(fens, Style::Pgn).expect("it holds text");
        let mut text = Vec::new();
        move |at| {
            text.clear();
            match specials.binary_search_by_key(&at, |special| special.0).map(|at| &specials[at].1)
            {
                Ok(Special::Board(board)) => Ok(Given::Board(board)),
                Ok(Special::Fault(fault)) => Err(fault.clone()),
                Err(_) if !fens(at, &mut text) => Err(PositionFault::Missing),
                Err(_) => {
                    let fen = lossy(&text);
                    Ok(Given::Fen(
                        rules,
                        Position::from_fen(rules, &fen, None, Validation::Reachable)?,
                    ))
                }
            }
        }
    }

    /// The fault of the place `at`, which is this `row` of all the sources.
    #[cold]
    pub fn bad_row(&self, row: u64, at: usize, fault: PositionFault) -> BadRow {
        let fault = match &self.input.lines {
            Some(lines) => PositionFault::Given(format!("line {}: {fault}", lines[at])),
            None => fault,
        };
        BadRow { row: row as usize, fault }
    }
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

/// A good row.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack, for one row")]
#[derive(Clone)]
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
        job: PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        collect: &mut dyn FnMut(&PositionRow, bool),
    ) -> Extent {
        self.read_rows(&job, turn, report, |row, _| collect(row, true));
        Extent::default()
    }
}

impl Positions {
    /// Gives `collect` each row, with its place in the job's input.
    pub(super) fn read_rows(
        &self,
        job: &PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        mut collect: impl FnMut(&PositionRow, usize),
    ) {
        let mut given = job.reader(&self.rules);
        for (row, at) in (turn.records_before..).zip(job.places()) {
            let read = given(at).map_err(|fault| job.bad_row(row, at, fault));
            report.note(read.as_ref().err(), &[]);
            match self.on_error {
                OnError::Skip if read.is_err() => {}
                OnError::Raise if read.is_err() => break,
                _ => collect(&read, at),
            }
        }
    }
}
