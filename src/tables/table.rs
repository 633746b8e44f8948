//! The games table and the moves table, as Arrow record batches.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::columns::{Column, Needs, Rows, Study, games, moves};
use frame::{ColumnError, schema};
use pgn::{Collector, Game, Origin, ScanError};

/// Arrow's offsets have 32 bits, and one game's tags repeated for a million moves would pass them.
const MAX_REPEATED_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Moves,
}

impl Kind {
    fn column(self, name: &str) -> Option<Column> {
        games::column(name).or_else(|| moves::column(name).filter(|_| self == Self::Moves))
    }

    fn known(self) -> String {
        let own = if self == Self::Moves {
            [moves::DEFAULTS, moves::EXTRAS]
        } else {
            [&["game"][..], &[]]
        };
        let names = [own[0], own[1], &games::DEFAULTS[1..], games::EXTRAS].concat();
        format!("{}, and tag:Name for any tag", names.join(", "))
    }
}

/// Which table, with which columns. Its [`Collector`] turns the games of a scan into rows.
///
/// ```
/// use tables::{Kind, Table};
///
/// let table = Table::new(Kind::Moves, Some(vec!["san".into(), "white_elo".into()])).unwrap();
/// assert_eq!(table.schema().field(1).data_type().to_string(), "Int32");
/// assert!(Table::new(Kind::Games, Some(vec!["san".into()])).is_err());
/// ```
#[derive(Debug)]
pub struct Table {
    kind: Kind,
    schema: SchemaRef,
}

impl Table {
    pub fn new(kind: Kind, names: Option<Vec<String>>) -> Result<Self, ColumnError> {
        let (table, defaults) = match kind {
            Kind::Games => ("games", games::DEFAULTS),
            Kind::Moves => ("moves", moves::DEFAULTS),
        };
        let names = names.unwrap_or_else(|| defaults.iter().map(|&name| name.into()).collect());
        let empty = |name: &str| Some(kind.column(name)?.finish(&Origin::default()));
        Ok(Self { kind, schema: schema(table, &names, empty, || kind.known())? })
    }

    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub fn collector(&self) -> Batch<'_> {
        let fields = self.schema.fields().iter();
        let columns: Vec<_> = fields.filter_map(|field| self.kind.column(field.name())).collect();
        let study = Study::new(columns.iter().fold(Needs::NONE, |all, column| all | column.needs));
        Batch { table: self, columns, study, room: Some(MAX_REPEATED_BYTES) }
    }
}

/// The rows of one chunk.
pub struct Batch<'a> {
    table: &'a Table,
    columns: Vec<Column>,
    study: Study,
    /// `None` once too much has been repeated.
    room: Option<usize>,
}

impl Collector for Batch<'_> {
    type Output = Result<RecordBatch, ScanError>;

    fn game(&mut self, game: &Game) {
        self.study.take_up(game);
        let count = if self.table.kind == Kind::Games { 1 } else { game.plays.len() };
        let mut rows = Rows { game, study: &self.study, count, room: &mut self.room };
        self.columns.iter_mut().for_each(|column| column.add(&mut rows));
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        self.room.ok_or(ScanError::TooWide)?;
        let arrays = self.columns.into_iter().map(|column| column.finish(origin)).collect();
        let batch = RecordBatch::try_new(self.table.schema.clone(), arrays);
        Ok(batch.expect("every column has a value for each row"))
    }
}
