//! The columns of positions.

use std::cell::OnceCell;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::types::Int32Type;
use arrow_schema::SchemaRef;

use super::reading::{Given, PositionRow, Positions};
use crate::facts::{FactColumn, Line, SharedPawns, fact_column, side_names};
use chess::{Position, Rules};
use frame::builders::{Numbers, Of, Texts};
use frame::{ColumnError, Layout, TableOf};
use input::{Collector, Origin};
use lookup::syzygy::{Miss, Prober, Tablebase};
use lookup::{FileError, Opening, latest_opening, opening};

const DEFAULTS: &[&str] =
    &["fen", "color", "material", "legal_move_count", "is_check", "is_checkmate", "error"];
#[rustfmt::skip]
const EXTRAS: &[&str] = &[
    "key", "material_signature", "legal_moves", "opening_eco", "opening_name", "wdl", "dtz",
    "phase",
];

struct Row<'a> {
    read: &'a PositionRow<'a>,
    prober: Prober<'a>,
    pawns: SharedPawns,
    /// A damaged endgame table is no fault of a row, and ends the pass.
    failure: &'a OnceCell<FileError>,
}

impl frame::Rows for Row<'static> {
    type Of<'a> = Row<'a>;
}

type Column = frame::Column<Row<'static>>;

fn named(part: fn(Opening) -> &'static str) -> Column {
    Column::built(move |out: &mut Texts, row| {
        let found = match row.read {
            Ok(Given::Board(board)) => opening(board),
            Ok(Given::Fen(rules, position)) => latest_opening(rules, [position]),
            Err(_) => None,
        };
        out.push(found.map(part));
    })
}

fn probed(probe: fn(Prober, &Rules, &Position) -> Result<i32, Miss>) -> Column {
    Column::built(move |out: &mut Numbers<Int32Type>, row| {
        out.push(row.read.as_ref().ok().and_then(|given| {
            let found = Miss::as_none(probe(row.prober, given.rules(), given.position()));
            found.map_err(|error| row.failure.set(error)).ok()?
        }));
    })
}

fn column(name: &str) -> Option<Column> {
    Some(match name {
        "opening_eco" => named(|opening| opening.eco),
        "opening_name" => named(|opening| opening.name),
        "wdl" => probed(|prober, rules, position| prober.wdl(rules, position).map(i32::from)),
        "dtz" => probed(|prober, rules, position| prober.dtz(rules, position)),
        "error" => Column::built(|out: &mut Texts, row| {
            out.push(row.read.as_ref().err().map(ToString::to_string));
        }),
        // Only the table of moves has this fact.
        "move_number" => return None,
        _ => Column::new(
            fact_column(name)?,
            |fact, row| {
                fact.add(&row.read.as_ref().ok().map(|given| Line {
                    rules: given.rules(),
                    positions: std::slice::from_ref(given.position()),
                    pawns: &row.pawns,
                }));
            },
            FactColumn::finish,
        ),
    })
}

pub struct PositionTable {
    layout: Layout<Row<'static>>,
    tablebase: Arc<Tablebase>,
}

impl PositionTable {
    pub fn new(names: Option<Vec<String>>, tablebase: Arc<Tablebase>) -> Result<Self, ColumnError> {
        let known = || format!("{}, {}", [DEFAULTS, EXTRAS].concat().join(", "), side_names());
        Ok(Self { layout: Layout::new("positions", names, DEFAULTS, known, column)?, tablebase })
    }
}

impl TableOf<Positions> for PositionTable {
    type Error = FileError;

    fn schema(&self) -> &SchemaRef {
        &self.layout.schema
    }

    fn kept(&self) -> &'static str {
        "kept as null"
    }

    fn collector(&self) -> impl Collector<Positions, Output = Result<RecordBatch, FileError>> {
        Batch { table: self, columns: self.layout.columns(), failure: OnceCell::new() }
    }
}

struct Batch<'a> {
    table: &'a PositionTable,
    columns: Vec<Column>,
    failure: OnceCell<FileError>,
}

impl Collector<Positions> for Batch<'_> {
    type Output = Result<RecordBatch, FileError>;

    fn add(&mut self, read: &PositionRow) {
        let prober = Prober { tablebase: &self.table.tablebase, may_wait: true };
        let row = Row { read, prober, pawns: SharedPawns::new(), failure: &self.failure };
        self.columns.iter_mut().for_each(|column| column.add(&row));
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        self.failure.into_inner().map_or(Ok(()), Err)?;
        Ok(self.table.layout.batch(self.columns, origin))
    }
}
