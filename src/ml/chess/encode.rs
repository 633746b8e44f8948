//! Many positions to planes and masks.

use std::borrow::Cow;
use std::sync::Arc;

use super::actions::{ActionLayout, Inexpressible, Numbering};
use super::legal::Lister;
use super::mirror::Mirror;
use super::planes::{Past, PlaneLayout};
use super::sample::Example;
use crate::tensors::{Planes, Shape, Tensors};
use base::parallel::{self, Stop, Stopped};
use chess::{Board, Color, FenError, Position, Rules, Validation};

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

/// Rules, a choice of layouts, and the threads that fill them.
///
/// ```
/// use chess::{Rules, STARTING_FEN};
/// use ml::chess::{Encoder, Input, Numbering, PlaneLayout};
/// use ml::{Planes, Tensors};
/// use base::parallel::Stop;
///
/// let rules = Rules::standard().clone();
/// let encoder = Encoder::new(rules, PlaneLayout::Simple, Some(Numbering::Lc0), 1).unwrap();
/// let mut planes = [0; 19 * 64];
/// let mut mask = [false; 1858];
/// let out = Tensors::new(encoder.shape().widths(), Planes::Bytes(&mut planes), &mut mask);
/// encoder.encode(&[Input::Fen(STARTING_FEN.into())], out, &Stop::never()).unwrap().unwrap();
/// assert_eq!(mask.iter().filter(|&&legal| legal).count(), 20);
/// ```
#[derive(Clone)]
pub struct Encoder {
    pub rules: Arc<Rules>,
    pub planes: PlaneLayout,
    pub actions: Arc<ActionLayout>,
    pub threads: usize,
    /// Whether rows have a mask.
    masked: bool,
    dimensions: Vec<usize>,
}

impl Encoder {
    /// With no `actions` there is no mask, and the moves played have the usual numbering.
    pub fn new(
        rules: Arc<Rules>,
        planes: PlaneLayout,
        actions: Option<Numbering>,
        threads: usize,
    ) -> Result<Self, Inexpressible> {
        if planes != PlaneLayout::Pieces && !rules.is_standard() {
            return Err(Inexpressible::CustomRules(planes.name()));
        }
        let usual = Numbering::usual(&rules);
        let masked = actions.is_some();
        let actions = actions.unwrap_or(usual).under(&rules)?;
        Ok(Self { dimensions: planes.dimensions(&rules), rules, planes, actions, threads, masked })
    }

    /// Checks that a board or a game under these `rules` belongs in the layouts.
    #[inline]
    pub fn admit_rules(&self, rules: &Rules) -> Result<(), Inexpressible> {
        if rules.is_standard() && self.rules.is_standard() || *rules == *self.rules {
            Ok(())
        } else if self.planes != PlaneLayout::Pieces {
            Err(Inexpressible::CustomRules(self.planes.name()))
        } else if self.masked && self.actions.numbering() != Numbering::Squares {
            Err(Inexpressible::CustomRules(self.actions.name()))
        } else {
            let [found, wanted] = [rules, &self.rules].map(|rules| match rules.is_built_in() {
                true => rules.name().to_owned(),
                false => format!("{}, custom", rules.name()),
            });
            Err(Inexpressible::OtherRules { found, wanted })
        }
    }

    /// Takes what is needed of a board, so that the board is free to change afterwards.
    pub fn copy_of(&self, board: &Board) -> Result<Input<'static>, Inexpressible> {
        self.admit_rules(board.rules())?;
        let past = self.planes.past_of(board);
        Ok(Input::Board(Box::new(Snapshot { position: *board.position(), past })))
    }

    pub fn shape(&self) -> Shape<'_> {
        let actions = if self.masked { self.actions.size() } else { 0 };
        Shape { planes: &self.dimensions, element: self.planes.element(), actions }
    }

    /// Overwrites one row with a board as either side sees it.
    pub fn write_board(&self, row: Planes, board: &Board, viewer: Color) {
        let past = self.planes.past_of(board);
        self.planes.write(row, &self.rules, board.position(), viewer, past.as_deref());
    }

    /// Overwrites the next row of `out` with a position and its legal actions. With no `past`, it is
    /// the start of a game.
    #[inline]
    pub(super) fn write(
        &self,
        out: &mut Tensors,
        position: &Position,
        legal: &[u16],
        past: Option<&Past>,
    ) {
        let row = out.next_row(legal.iter().map(|&action| action.into()));
        self.planes.write(row, &self.rules, position, position.turn(), past);
    }

    /// The same for an admitted position.
    #[inline]
    fn list_and_write(
        &self,
        out: &mut Tensors,
        position: &Position,
        past: Option<&Past>,
        lister: &mut Lister,
    ) {
        self.write(out, position, self.legal(position, lister), past);
    }

    /// The actions that the mask shows.
    #[inline]
    fn legal<'a>(&self, position: &Position, lister: &'a mut Lister) -> &'a [u16] {
        if self.masked { lister.list(&self.actions, &self.rules, position) } else { &[] }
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
        let jobs = inputs.chunks(job_size).zip(&read).map(|job| (out.take(job.0.len()), job));
        parallel::map(self.threads, stop, jobs, |(mut out, (inputs, positions))| {
            let mut lister = Lister::default();
            for (input, position) in inputs.iter().zip(positions) {
                let past = match input {
                    Input::Board(board) => board.past.as_deref(),
                    Input::Fen(_) => None,
                };
                self.list_and_write(&mut out, position, past, &mut lister);
            }
        })?;
        Ok(Ok(()))
    }

    /// Fills a row for each example, and gives their actions. They must have been made for this
    /// encoder, and so must the `mirror`.
    pub fn encode_examples(
        &self,
        examples: &[impl Example],
        mirror: &Mirror,
        mut out: Tensors,
        stop: &Stop,
    ) -> Result<Vec<u16>, Stopped> {
        let jobs =
            examples.chunks(self.planes.rows_per_job()).map(|job| (out.take(job.len()), job));
        let actions = parallel::map(self.threads, stop, jobs, |(mut out, examples)| {
            let mut lister = Lister::default();
            let mut actions = Vec::with_capacity(examples.len());
            for example in examples {
                let position = example.position(&self.rules);
                if mirror.flips(example.id(), &self.rules, &position) {
                    self.write_flipped(&mut out, &position, example.past(), mirror, &mut lister);
                    actions.push(mirror.image(example.action()));
                } else {
                    self.list_and_write(&mut out, &position, example.past(), &mut lister);
                    actions.push(example.action());
                }
            }
            actions
        })?;
        Ok(actions.concat())
    }

    fn write_flipped(
        &self,
        out: &mut Tensors,
        position: &Position,
        past: Option<&Past>,
        mirror: &Mirror,
        lister: &mut Lister,
    ) {
        let legal = self.legal(position, lister);
        let mut row = out.next_row(legal.iter().map(|&action| mirror.image(action).into()));
        self.planes.write(row.reborrow(), &self.rules, position, position.turn(), past);
        self.planes.flip(row, &self.rules, past);
    }

    #[inline]
    fn read(&self, input: &Input) -> Result<Position, RowError> {
        let position = match input {
            Input::Board(board) => board.position,
            Input::Fen(fen) => Position::from_fen(&self.rules, fen, None, Validation::Reachable)?,
        };
        self.actions.admit(&self.rules, &position)?;
        Ok(position)
    }
}
