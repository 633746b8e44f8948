//! The table of positions, with a row for each FEN or board.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;

use super::facts::{Fact, fact};
use chess::{Board, FenError, Position, Rules, Validation};
use frame::builders::{Builder, Numbers, Of, Texts};
use frame::cells::{LayoutError, Style, cells, find_column, is_text, lossy};
use frame::{ColumnError, schema};
use frame::{Incoming, Stream, malformed};
use lookup::syzygy::{Miss, Prober, Tablebase};
use lookup::{FileError, Opening, latest_opening, opening};
use pgn::{OnError, ScanError};

const DEFAULTS: &[&str] =
    &["fen", "color", "material", "legal_move_count", "is_check", "is_checkmate", "error"];
const EXTRAS: &[&str] =
    &["key", "material_signature", "legal_moves", "opening_eco", "opening_name", "wdl", "dtz"];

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

/// A row that is more than its text.
pub enum Special {
    Board(Box<Board>),
    Fault(PositionFault),
}

/// Some rows of input.
#[derive(Clone)]
pub struct Positions {
    /// In any layout for text.
    pub fens: ArrayRef,
    /// The rows whose FEN plays no part, in order. A `Vec`, since making a shared slice of one
    /// copies it, and aborts if there is no room.
    pub specials: Arc<Vec<(usize, Special)>>,
}

/// One of them, read.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack, for one row")]
pub enum Row<'a> {
    Board(&'a Board),
    Fen(Position),
}

impl Positions {
    /// Reads some of the rows. `rules` are those of the FENs.
    pub fn read<'a>(
        &'a self,
        rules: &'a Rules,
        rows: Range<usize>,
    ) -> impl Iterator<Item = Result<Row<'a>, PositionFault>> {
        let (fens, mut text) = (cells(&self.fens, Style::Pgn).expect("it holds text"), Vec::new());
        let first_special = self.specials.partition_point(|(row, _)| *row < rows.start);
        let mut specials = self.specials[first_special..].iter().peekable();
        rows.map(move |row| {
            text.clear();
            match specials.next_if(|special| special.0 == row) {
                Some((_, Special::Board(board))) => Ok(Row::Board(board)),
                Some((_, Special::Fault(fault))) => Err(fault.clone()),
                None if !fens(row, &mut text) => Err(PositionFault::Missing),
                None => {
                    let position =
                        Position::from_fen(rules, &lossy(&text), None, Validation::Reachable);
                    Ok(Row::Fen(position?))
                }
            }
        })
    }
}

pub type PositionStream = Box<dyn Iterator<Item = Result<Positions, ScanError>> + Send>;

/// The FENs in the only column, or else in the one called `fen`.
pub fn positions_of(stream: Stream) -> Result<PositionStream, ScanError> {
    let index = if stream.names.len() == 1 { Ok(0) } else { find_column(&stream.names, "fen") };
    let index = index.map_err(|fault| malformed(&stream.name, fault))?;
    let (name, found) = (stream.names[index].clone(), stream.empty[index].data_type().clone());
    if !is_text(&found, false) {
        return Err(malformed(&stream.name, LayoutError::NotText { name, found }));
    }
    let special =
        |(row, fault)| (row, Special::Fault(PositionFault::Given(format!("the row {fault}"))));
    Ok(Box::new(stream.batches.map(move |batch| {
        let Incoming { mut columns, faults } = batch?;
        Ok(Positions {
            fens: columns.swap_remove(index),
            specials: Arc::new(faults.into_iter().map(special).collect()),
        })
    })))
}

type Probe = fn(Prober, &Rules, &Position) -> Result<i32, Miss>;

enum Column {
    Fact(Box<dyn Fact>),
    Opening(Texts, fn(Opening) -> &'static str),
    Probed(Numbers<Int32Type>, Probe),
    Error(Texts),
}

impl Column {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "opening_eco" => Self::Opening(Texts::default(), |opening| opening.eco),
            "opening_name" => Self::Opening(Texts::default(), |opening| opening.name),
            "wdl" => Self::Probed(Numbers::default(), |prober, rules, position| {
                prober.wdl(rules, position).map(i32::from)
            }),
            "dtz" => Self::Probed(Numbers::default(), |prober, rules, at| prober.dtz(rules, at)),
            "error" => Self::Error(Texts::default()),
            _ => Self::Fact(
                fact(name).filter(|_| DEFAULTS.contains(&name) || EXTRAS.contains(&name))?,
            ),
        })
    }

    fn finish(self) -> ArrayRef {
        match self {
            Self::Fact(fact) => fact.finish(),
            Self::Probed(numbers, _) => numbers.finish(),
            Self::Opening(texts, _) | Self::Error(texts) => texts.finish(),
        }
    }
}

/// The rows made from some positions.
pub struct Described {
    pub batch: RecordBatch,
    pub bad_rows: usize,
    pub first_fault: Option<(usize, PositionFault)>,
}

pub struct PositionTable {
    schema: SchemaRef,
    /// Those of the FENs. A board has its own.
    rules: Arc<Rules>,
    on_error: OnError,
    tablebase: Arc<Tablebase>,
}

impl PositionTable {
    pub fn new(
        names: Option<Vec<String>>,
        rules: Arc<Rules>,
        on_error: OnError,
        tablebase: Arc<Tablebase>,
    ) -> Result<Self, ColumnError> {
        let names = names.unwrap_or_else(|| DEFAULTS.iter().map(|&name| name.into()).collect());
        let empty = |name: &str| Column::named(name).map(Column::finish);
        let schema = schema("positions", &names, empty, || [DEFAULTS, EXTRAS].concat().join(", "))?;
        Ok(Self { schema, rules, on_error, tablebase })
    }

    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub fn on_error(&self) -> OnError {
        self.on_error
    }

    /// Describes some `rows` of the input, before which came `earlier` rows. If errors are raised, it
    /// ends at the first. A damaged endgame table is no fault of a row, and always ends it.
    pub fn describe(
        &self,
        input: &Positions,
        rows: Range<usize>,
        earlier: usize,
    ) -> Result<Described, FileError> {
        let fields = self.schema.fields().iter();
        let mut columns: Vec<_> = fields.filter_map(|field| Column::named(field.name())).collect();
        let prober = Prober { tablebase: &self.tablebase, may_wait: true };
        let (mut bad_rows, mut first_fault) = (0, None);
        for (row, read) in rows.clone().zip(input.read(&self.rules, rows)) {
            let fault = match read {
                Ok(Row::Board(board)) => {
                    add(&mut columns, prober, board.rules(), board.position(), || opening(board))?;
                    continue;
                }
                Ok(Row::Fen(position)) => {
                    let opening = || latest_opening(&self.rules, [&position]);
                    add(&mut columns, prober, &self.rules, &position, opening)?;
                    continue;
                }
                Err(fault) => fault,
            };
            if self.on_error == OnError::Keep {
                add_bad(&mut columns, &format!("row {}: {fault}", earlier + row));
            }
            bad_rows += 1;
            first_fault.get_or_insert((earlier + row, fault));
            if self.on_error == OnError::Raise {
                break;
            }
        }
        let arrays = columns.into_iter().map(Column::finish).collect();
        let batch = RecordBatch::try_new(self.schema.clone(), arrays);
        let batch = batch.expect("every column has a value for each row");
        Ok(Described { batch, bad_rows, first_fault })
    }
}

fn add(
    columns: &mut [Column],
    prober: Prober,
    rules: &Rules,
    position: &Position,
    opening: impl Fn() -> Option<Opening>,
) -> Result<(), FileError> {
    let mut found = None;
    for column in columns {
        match column {
            Column::Fact(fact) => fact.add(rules, std::slice::from_ref(position)),
            Column::Opening(texts, part) => {
                texts.push(found.get_or_insert_with(&opening).map(*part))
            }
            Column::Probed(numbers, probe) => {
                numbers.push(Miss::as_none(probe(prober, rules, position))?)
            }
            Column::Error(texts) => texts.add_nulls(1),
        }
    }
    Ok(())
}

fn add_bad(columns: &mut [Column], message: &str) {
    for column in columns {
        match column {
            Column::Fact(fact) => fact.add_null(),
            Column::Probed(numbers, _) => numbers.add_nulls(1),
            Column::Opening(texts, _) => texts.add_nulls(1),
            Column::Error(texts) => texts.push(Some(message)),
        }
    }
}
