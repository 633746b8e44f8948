//! Many positions to planes and masks.

use std::borrow::Cow;

use super::history::{History, Past};
use super::planes::take;
use super::{ActionLayout, Inexpressible, PlaneLayout, Planes, check_rules};
use crate::chess::{Board, FenError, Position, Rules, Validation};
use crate::parallel::{self, Stop, Stopped};

/// The planes and the masks of the same positions.
pub struct Tensors<'a> {
    pub planes: Planes<'a>,
    pub mask: &'a mut [bool],
}

/// A position, with its past if the planes show one.
pub struct Snapshot {
    position: Position,
    past: Option<Box<Past>>,
}

pub enum Input<'a> {
    Fen(Cow<'a, str>),
    /// Boxed, so that a list of FENs stays small.
    Board(Box<Snapshot>),
}

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error(transparent)]
    Fen(#[from] Box<FenError>),
    #[error(transparent)]
    Inexpressible(#[from] Inexpressible),
}

/// A choice of layouts, and the threads that fill them.
#[derive(Clone, Copy)]
pub struct Encoder {
    pub planes: PlaneLayout,
    pub actions: &'static ActionLayout,
    pub threads: usize,
}

impl Encoder {
    /// Takes what is needed of a board, so that the board is free to change afterwards.
    pub fn copy_of(&self, board: &Board) -> Result<Input<'static>, Inexpressible> {
        check_rules(board.rules())?;
        let past = self.planes.shows_past().then(|| Box::new(History::of(board).past()));
        Ok(Input::Board(Box::new(Snapshot { position: *board.position(), past })))
    }

    /// Splits off the first `rows` rows.
    pub(super) fn take<'a>(&self, tensors: &mut Tensors<'a>, rows: usize) -> Tensors<'a> {
        let mask = take(&mut tensors.mask, rows * self.actions.size());
        Tensors { planes: tensors.planes.take(rows), mask }
    }

    /// Overwrites one row with an admitted position, and shows each legal action to `visit`.
    #[inline]
    pub(super) fn write(
        &self,
        (tensors, row): (&mut Tensors, usize),
        position: &Position,
        past: impl FnOnce() -> Past,
        visit: impl FnMut(u16),
    ) {
        let width = self.actions.size();
        tensors.planes.write(row, position, position.turn(), past);
        self.actions.write_mask(position, &mut tensors.mask[row * width..][..width], visit);
    }

    /// Fills a row for each input. If any is bad, says which is the first, and writes nothing.
    pub fn encode(
        &self,
        inputs: &[Input],
        mut out: Tensors,
        stop: &Stop,
    ) -> Result<Result<(), (usize, RowError)>, Stopped> {
        let job_size = self.planes.rows_per_job();
        let jobs = inputs.chunks(job_size).enumerate();
        let read = parallel::map(self.threads, stop, jobs, |(job, inputs)| {
            let mut positions = Vec::with_capacity(inputs.len());
            for (row, input) in (job * job_size..).zip(inputs) {
                positions.push(self.read(input).map_err(|error| (row, error))?);
            }
            Ok(positions)
        })?;
        let read: Vec<Vec<Position>> = match read.into_iter().collect() {
            Ok(read) => read,
            Err(error) => return Ok(Err(error)),
        };
        let jobs =
            inputs.chunks(job_size).zip(&read).map(|job| (self.take(&mut out, job.0.len()), job));
        parallel::map(self.threads, stop, jobs, |(mut out, (inputs, positions))| {
            for (row, (input, position)) in inputs.iter().zip(positions).enumerate() {
                let past = || match input {
                    Input::Board(board) if let Some(past) = &board.past => Past::clone(past),
                    _ => History::starting_at(position).past(),
                };
                self.write((&mut out, row), position, past, drop);
            }
        })?;
        Ok(Ok(()))
    }

    #[inline]
    fn read(&self, input: &Input) -> Result<Position, RowError> {
        let position = match input {
            Input::Board(board) => board.position,
            Input::Fen(fen) => {
                Position::from_fen(Rules::standard(), fen, None, Validation::Reachable)?
            }
        };
        self.actions.admit(&position)?;
        Ok(position)
    }
}
