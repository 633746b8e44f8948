//! Many positions to planes and masks.

use std::borrow::Cow;

use super::history::{History, Past};
use super::legal::Lister;
use super::planes::take;
use super::{ActionLayout, Inexpressible, PlaneLayout, Planes, Sample, check_rules};
use crate::chess::{Board, FenError, Position, Rules, Validation};
use crate::parallel::{self, Stop, Stopped};

/// The planes and the masks of the same positions.
pub struct Tensors<'a> {
    pub planes: Planes<'a>,
    pub mask: &'a mut [bool],
}

/// Fills some rows of [`Tensors`].
pub(super) struct Writer<'a> {
    planes: Planes<'a>,
    mask: &'a mut [bool],
    actions: &'static ActionLayout,
    lister: Lister,
}

impl Writer<'_> {
    /// Overwrites one row with an admitted position, and returns its legal actions.
    #[inline]
    pub fn write(
        &mut self,
        row: usize,
        position: &Position,
        past: impl FnOnce() -> Past,
    ) -> &[u16] {
        self.planes.write(row, position, position.turn(), past);
        let mask = &mut self.mask[row * self.actions.size()..][..self.actions.size()];
        mask.fill(false);
        let legal = self.lister.list(self.actions, position);
        legal.iter().for_each(|&action| mask[usize::from(action)] = true);
        legal
    }
}

/// A position, with its past if the planes show one.
pub struct Snapshot {
    position: Position,
    past: Option<Box<Past>>,
}

/// The past that is known, or else that of a game that starts with `position`.
fn past_of(past: Option<&Past>, position: &Position) -> Past {
    past.map_or_else(|| History::starting_at(position).past(), Past::clone)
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

    /// Cuts `tensors` into shares for threads: each call gives a writer for so many more rows.
    pub(super) fn writers<'a>(
        &self,
        mut tensors: Tensors<'a>,
    ) -> impl FnMut(usize) -> Writer<'a> + use<'a> {
        let actions = self.actions;
        move |rows| Writer {
            planes: tensors.planes.take(rows),
            mask: take(&mut tensors.mask, rows * actions.size()),
            actions,
            lister: Lister::new(),
        }
    }

    /// Fills a row for each input. If any is bad, says which is the first, and writes nothing.
    pub fn encode(
        &self,
        inputs: &[Input],
        out: Tensors,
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
        let mut writers = self.writers(out);
        let jobs = inputs.chunks(job_size).zip(&read).map(|job| (writers(job.0.len()), job));
        parallel::map(self.threads, stop, jobs, |(mut writer, (inputs, positions))| {
            for (row, (input, position)) in inputs.iter().zip(positions).enumerate() {
                let past = match input {
                    Input::Board(board) => board.past.as_deref(),
                    Input::Fen(_) => None,
                };
                writer.write(row, position, || past_of(past, position));
            }
        })?;
        Ok(Ok(()))
    }

    /// Fills a row for each sample. They must have been made for this encoder.
    pub fn encode_samples(
        &self,
        samples: &[Sample],
        out: Tensors,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let mut writers = self.writers(out);
        let jobs = samples.chunks(self.planes.rows_per_job()).map(|job| (writers(job.len()), job));
        parallel::map(self.threads, stop, jobs, |(mut writer, samples)| {
            for (row, Sample { position, past, .. }) in samples.iter().enumerate() {
                let position = position.unpack();
                writer.write(row, &position, || past_of(past.as_deref(), &position));
            }
        })
        .map(drop)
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
