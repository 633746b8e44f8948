//! The games table and the moves table, as Arrow record batches.

use std::cell::Cell;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::columns::{Column, Rows, Study, games, moves};
use crate::facts::side_names;
use frame::{ColumnError, Layout, TableOf};
use input::{Collector, Origin};
use pgn::{Game, Games};

/// Arrow's offsets have 32 bits, and one game's tags repeated for a million moves would pass them.
const MAX_REPEATED_BYTES: usize = 1 << 30;

#[derive(Debug, thiserror::Error)]
#[error(
    "the columns of the game, repeated for each move, pass the limit of 1 GiB in one batch: take them from scan_games and join on game"
)]
pub struct TooWide;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowPer {
    Game,
    Move,
}

impl RowPer {
    fn column(self, name: &str) -> Option<Column> {
        games::column(name).or_else(|| moves::column(name).filter(|_| self == Self::Move))
    }

    fn known(self) -> String {
        let of_games = [&games::DEFAULTS[1..], games::EXTRAS].concat().join(", ");
        let of_moves = [moves::DEFAULTS, moves::EXTRAS].concat().join(", ");
        let own = match self {
            Self::Game => "game".into(),
            Self::Move => format!("{of_moves}, {}", side_names()),
        };
        format!("{own}, {of_games}, and tag:Name for any tag")
    }
}

/// Which table, with which columns. Its [`Collector`] turns the games of a scan into rows.
///
/// ```
/// use tables::{GameTable, RowPer};
///
/// let table = GameTable::new(RowPer::Move, Some(vec!["san".into(), "white_elo".into()])).unwrap();
/// assert_eq!(table.layout.schema.field(1).data_type().to_string(), "Int32");
/// assert!(GameTable::new(RowPer::Game, Some(vec!["san".into()])).is_err());
/// ```
pub struct GameTable {
    row_per: RowPer,
    pub layout: Layout<Rows<'static>>,
}

impl GameTable {
    pub fn new(row_per: RowPer, names: Option<Vec<String>>) -> Result<Self, ColumnError> {
        let (table, defaults) = match row_per {
            RowPer::Game => ("games", games::DEFAULTS),
            RowPer::Move => ("moves", moves::DEFAULTS),
        };
        let column = move |name: &str| row_per.column(name);
        Ok(Self {
            row_per,
            layout: Layout::new(table, names, defaults, || row_per.known(), column)?,
        })
    }

    /// Whether any column depends on a game's tags, but for those that give its rules and start.
    pub fn reads_tags(&self) -> bool {
        self.layout.schema.fields().iter().map(|field| field.name().as_str()).any(|name| {
            moves::WITH_TAGS.contains(&name)
                || games::column(name).is_some() && !games::WITHOUT_TAGS.contains(&name)
        })
    }

    pub fn batch(&self) -> GameBatch<'_> {
        let columns = self.layout.columns();
        let study = Study::new(columns.iter().fold(0, |all, column| all | column.needs));
        GameBatch { table: self, columns, study, room: Some(MAX_REPEATED_BYTES).into() }
    }
}

impl TableOf<Games> for GameTable {
    type Error = TooWide;

    fn schema(&self) -> &SchemaRef {
        &self.layout.schema
    }

    fn kept(&self) -> &'static str {
        Games::KEPT
    }

    fn collector(&self) -> impl Collector<Games, Output = Result<RecordBatch, TooWide>> {
        self.batch()
    }
}

/// The rows of one chunk.
pub struct GameBatch<'a> {
    table: &'a GameTable,
    columns: Vec<Column>,
    study: Study,
    /// `None` once too much has been repeated.
    room: Cell<Option<usize>>,
}

impl Collector<Games> for GameBatch<'_> {
    type Output = Result<RecordBatch, TooWide>;

    fn add(&mut self, game: &Game) {
        self.study.take_up(game);
        let count = if self.table.row_per == RowPer::Game { 1 } else { game.plays.len() };
        let rows = Rows { game, study: &self.study, count, room: &self.room };
        self.columns.iter_mut().for_each(|column| column.add(&rows));
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        self.room.get().ok_or(TooWide)?;
        Ok(self.table.layout.batch(self.columns, origin))
    }
}
