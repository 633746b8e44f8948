//! The rows of a table of positions, each with its move and its numbers.

use std::cell::Cell;
use std::sync::Arc;

use arrow_array::Int64Array;

use super::encode::Encoder;
use super::extras::{Unfit, Words};
use super::mirror::family_hash;
use super::planes::Past;
use super::sample::Example;
use super::target::Target;
use crate::split::Split;
use base::text::quoted;
use chess::{Judge, Position, Rules};
use frame::cells::{Cells, is_text};
use frame::{Style, TableOf, cells, lossy};
use input::{Collector, Extent, OnError, Origin, Report, Subject, Turn};
use pgn::{Filter, Stride};
use tables::positions::{BadRow, Given, PositionFault, PositionJob, PositionTable, Positions};

/// One training example. It is boxed, since it is moved many times on its way to a batch.
pub type Row = Box<RowData>;

/// The position is held whole, since unpacking costs as much as reading a FEN.
pub struct RowData {
    /// From 0, over all sources.
    number: u64,
    /// It is 0 if the table has no moves.
    action: u16,
    /// The bits of each extra column's value: see [`Extra`](super::Extra).
    pub extras: Box<[u64]>,
    position: Position,
    past: Option<Box<Past>>,
}

impl Example for Row {
    #[inline]
    fn position(&self, _: &Rules) -> Position {
        self.position
    }

    fn past(&self) -> Option<&Past> {
        self.past.as_deref()
    }

    fn action(&self) -> u16 {
        self.action
    }

    fn id(&self) -> u64 {
        self.number
    }
}

/// Positions as the subject of a pass. Its sources keep the `extras`, and then the column of moves.
pub struct Targets {
    pub encoder: Encoder,
    pub extras: Arc<[Target]>,
    /// The name of the column of moves.
    pub moves: Option<String>,
    pub filter: Option<Filter>,
    /// A position is split by its [`family_hash`].
    pub split: Option<Split>,
    /// The rows that are read at all.
    pub stride: Stride,
}

/// The rows of a job, or what is wrong with one of its columns.
pub type Rows = Result<Vec<Row>, String>;

/// The first move of a line, of a list as a program prints it, or of numbered movetext.
fn first_move(text: &[u8]) -> Option<&[u8]> {
    let words = text.split(|byte| byte.is_ascii_whitespace() || b"[]\"',;".contains(byte));
    let mut unnumbered = words.map(|word| {
        let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let dots = word[digits..].iter().take_while(|&&byte| byte == b'.').count();
        if dots > 0 { &word[digits + dots..] } else { word }
    });
    unnumbered.find(|word| !word.is_empty())
}

fn fault(cause: impl ToString) -> PositionFault {
    PositionFault::Given(cause.to_string())
}

/// The readers of a job's own columns.
struct Columns<'a> {
    /// `None` where the value is worked out instead.
    extras: Vec<Option<Words<'a>>>,
    moves: Option<Cells<'a>>,
    text: Vec<u8>,
    /// Of the first number that would be rounded.
    refusal: Option<String>,
}

impl Targets {
    fn columns<'a>(&self, job: &'a PositionJob, is_first: bool) -> Result<Columns<'a>, String> {
        let own = |(at, target): (usize, &Target)| match job.kept(at) {
            Some(column) => target.words(column, is_first).map(Some),
            None => Ok(None),
        };
        let extras = self.extras.iter().enumerate().map(own).collect::<Result<_, _>>()?;
        let moves = self.moves.as_ref().zip(job.kept(self.extras.len())).map(|(name, column)| {
            let kind = column.data_type();
            let refusal = || format!("the column {} must hold moves, not {kind}", quoted(name));
            cells(column, Style::Pgn).filter(|_| is_text(kind, true)).ok_or_else(refusal)
        });
        Ok(Columns { extras, moves: moves.transpose()?, text: Vec::new(), refusal: None })
    }

    #[inline]
    fn keeps(&self, given: &Given) -> bool {
        self.split.is_none_or(|split| split.holds(family_hash(given.rules(), given.position())))
            && self.filter.as_ref().is_none_or(|it| it.holds_in(given.rules(), given.position()))
    }

    #[inline]
    fn action(&self, position: &Position, text: &[u8]) -> Result<u16, PositionFault> {
        let Encoder { rules, actions, .. } = &self.encoder;
        let text = first_move(text).ok_or_else(|| fault("the move is missing (null)"))?;
        let play = rules.grammar().parse(text).and_then(|written| position.resolve(rules, written));
        let play = play.ok_or_else(|| fault(Judge { rules, position }.text(&lossy(text))))?;
        actions.admit_play(play).map_err(fault)?;
        Ok(actions.index(position.turn(), play))
    }

    #[inline]
    fn row(
        &self,
        given: &Given,
        number: u64,
        at: usize,
        columns: &mut Columns,
    ) -> Result<Row, PositionFault> {
        let position = given.position();
        self.encoder.admit_rules(given.rules()).map_err(fault)?;
        self.encoder.actions.admit(&self.encoder.rules, position).map_err(fault)?;
        let mut action = 0;
        if let Some(moves) = &columns.moves {
            columns.text.clear();
            moves(at, &mut columns.text);
            action = self.action(position, &columns.text)?;
        }
        let mut extras: Box<[u64]> = vec![0; self.extras.len()].into();
        for ((slot, words), target) in extras.iter_mut().zip(&mut columns.extras).zip(&*self.extras)
        {
            let Some(words) = words else { continue };
            match words(at) {
                Ok(word) => *slot = word,
                Err(unfit @ Unfit::Text(_)) => return Err(fault(target.describe(&unfit))),
                Err(unfit) => {
                    let refusal = || format!("row {number}: {}", target.describe(&unfit));
                    columns.refusal.get_or_insert_with(refusal);
                }
            }
        }
        let past = match given {
            Given::Board(board) => self.encoder.planes.past_of(board),
            Given::Fen(..) => None,
        };
        // Made first, the box is filled in place.
        let row = Box::new_uninit();
        Ok(Box::write(row, RowData { number, action, extras, position: *position, past }))
    }

    fn rows(&self, job: &PositionJob, turn: &Turn, report: &mut Report<BadRow>) -> Rows {
        let mut columns = self.columns(job, turn.jobs_before == 0)?;
        let derived = self.extras.iter().enumerate().filter(|(at, _)| job.kept(*at).is_none());
        let mut facts = Vec::new();
        for (at, target) in derived {
            facts.push((at, target.fact()?.map(PositionTable::collector)));
        }
        let mut read = job.reader(&self.encoder.rules);
        let mut rows = Vec::with_capacity(job.places().len());
        for (number, at) in (turn.records_before..).zip(job.places()) {
            if self.stride.count > 1 && number % self.stride.count != self.stride.index {
                continue;
            }
            // A position is large, so it is only borrowed from where it was read.
            let given = read(at);
            let added = match &given {
                Ok(given) if self.keeps(given) => {
                    self.row(given, number, at, &mut columns).map(|row| {
                        rows.push(row);
                        for fact in facts.iter_mut().flat_map(|(_, fact)| fact) {
                            fact.add(&Ok(given.clone()));
                        }
                    })
                }
                Ok(_) => Ok(()),
                Err(fault) => Err(fault.clone()),
            };
            report.note(added.err().map(|fault| job.bad_row(number, at, fault)).as_ref(), &[]);
        }
        columns.refusal.map_or(Ok(()), Err)?;
        for (at, fact) in facts {
            let table = fact.map(|fact| fact.finish(&turn.origin)).transpose();
            let column = match table.map_err(|error| error.to_string())? {
                Some(table) => table.column(0).clone(),
                None => {
                    Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| row.number as i64)))
                }
            };
            let target = &self.extras[at];
            let mut words = target.words(&column, false)?;
            for (place, row) in rows.iter_mut().enumerate() {
                let refusal = |unfit| format!("row {}: {}", row.number, target.describe(&unfit));
                row.extras[at] = words(place).map_err(refusal)?;
            }
        }
        Ok(rows)
    }
}

impl Subject for Targets {
    type Job = PositionJob;
    /// All the rows of a job at once. The collector moves them out of the cell.
    type Record<'a> = Cell<Option<Rows>>;
    type Fault = BadRow;

    const NOUN: &str = "row";
    const JOBS_PER_ROUND: usize = Positions::JOBS_PER_ROUND;

    fn on_error(&self) -> OnError {
        OnError::Skip
    }

    fn count(job: &PositionJob) -> u64 {
        Positions::count(job)
    }

    fn read(
        &self,
        job: PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        collect: &mut dyn FnMut(&Self::Record<'_>, bool),
    ) -> Extent {
        collect(&Cell::new(Some(self.rows(&job, turn, report))), true);
        Extent::default()
    }
}

/// Takes the rows of one job.
#[derive(Default)]
pub struct Taker(Option<Rows>);

impl Collector<Targets> for Taker {
    type Output = Rows;

    fn add(&mut self, rows: &Cell<Option<Rows>>) {
        self.0 = rows.take();
    }

    fn finish(self, _: &Origin) -> Rows {
        self.0.unwrap_or(Ok(Vec::new()))
    }
}
