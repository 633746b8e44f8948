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
        PositionJob { input, rows }: &PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        mut collect: impl FnMut(&PositionRow, usize),
    ) {
        let fens = cells(&input.fens, Style::Pgn).expect("it holds text");
        let first_special = input.specials.partition_point(|(row, _)| *row < rows.start);
        let mut specials = input.specials[first_special..].iter().peekable();
        let mut text = Vec::new();
        for (row, at) in (turn.records_before as usize..).zip(rows.clone()) {
            text.clear();
            let given = match specials.next_if(|special| special.0 == at) {
                Some((_, Special::Board(board))) => Ok(Given::Board(board)),
                Some((_, Special::Fault(fault))) => Err(fault.clone()),
                None if !fens(at, &mut text) => Err(PositionFault::Missing),
                None => Position::from_fen(&self.rules, &lossy(&text), None, Validation::Reachable)
                    .map(|position| Given::Fen(&self.rules, position))
                    .map_err(Into::into),
            };
            let read = given.map_err(|fault| match &input.lines {
                Some(lines) => BadRow {
                    row,
                    fault: PositionFault::Given(format!("line {}: {fault}", lines[at])),
                },
                None => BadRow { row, fault },
            });
            report.note(read.as_ref().err(), &[]);
            match self.on_error {
                OnError::Skip if read.is_err() => {}
                OnError::Raise if read.is_err() => break,
                _ => collect(&read, at),
            }
        }
    }
}
