//! A table of positions that carries columns of its input through.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, new_empty_array};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::reading::{BadRow, PositionJob, PositionRow, Positions};
use super::table::PositionTable;
use frame::{ColumnError, TableOf, take};
use input::{Collector, Extent, OnError, Origin, Report, Subject, Turn};
use lookup::FileError;

/// Positions, each with its place in the input.
pub struct Kept(pub Positions);

pub struct Placed<'a> {
    row: &'a PositionRow<'a>,
    columns: &'a [ArrayRef],
    at: usize,
    /// From 0, over all sources.
    number: u64,
}

impl Subject for Kept {
    type Job = PositionJob;
    type Record<'a> = Placed<'a>;
    type Fault = BadRow;

    const NOUN: &str = Positions::NOUN;
    const JOBS_PER_ROUND: usize = Positions::JOBS_PER_ROUND;

    fn on_error(&self) -> OnError {
        self.0.on_error
    }

    fn count(job: &PositionJob) -> u64 {
        Positions::count(job)
    }

    fn read(
        &self,
        job: PositionJob,
        turn: &Turn,
        report: &mut Report<BadRow>,
        collect: &mut dyn FnMut(&Placed, bool),
    ) -> Extent {
        self.0.read_rows(&job, turn, report, |row, at| {
            let number = turn.records_before + (at - job.rows.start) as u64;
            collect(&Placed { row, columns: &job.input.kept, at, number }, true);
        });
        Extent::default()
    }
}

/// The kept columns come first.
pub struct KeepingTable {
    table: PositionTable,
    kept: Vec<Field>,
    is_numbered: bool,
    schema: SchemaRef,
}

impl KeepingTable {
    /// If it `is_numbered`, a last column without a name has each row's place in the input.
    pub fn new(
        table: PositionTable,
        kept: Vec<Field>,
        is_numbered: bool,
    ) -> Result<Self, ColumnError> {
        let mut fields = kept.clone();
        fields.extend(table.schema().fields().iter().map(|field| Field::clone(field)));
        if is_numbered {
            fields.push(Field::new("", DataType::Int64, true));
        }
        if let Some(at) = (0..kept.len())
            .find(|&at| fields[at + 1..].iter().any(|later| later.name() == kept[at].name()))
        {
            return Err(ColumnError::Repeated(kept[at].name().clone()));
        }
        let schema = Schema::new_with_metadata(fields, table.schema().metadata().clone()).into();
        Ok(Self { table, kept, is_numbered, schema })
    }
}

impl TableOf<Kept> for KeepingTable {
    type Error = FileError;

    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn kept(&self) -> &'static str {
        self.table.kept()
    }

    fn collector(&self) -> impl Collector<Kept, Output = Result<RecordBatch, FileError>> {
        let columns = self.kept.iter().map(|field| new_empty_array(field.data_type())).collect();
        Batch {
            table: self,
            own: self.table.collector(),
            columns,
            rows: Vec::new(),
            numbers: Vec::new(),
        }
    }
}

struct Batch<'a, C> {
    table: &'a KeepingTable,
    own: C,
    columns: Vec<ArrayRef>,
    rows: Vec<usize>,
    numbers: Vec<i64>,
}

impl<C: Collector<Positions, Output = Result<RecordBatch, FileError>>> Collector<Kept>
    for Batch<'_, C>
{
    type Output = C::Output;

    fn add(&mut self, placed: &Placed) {
        if self.rows.is_empty() {
            self.columns = placed.columns.into();
        }
        self.own.add(placed.row);
        self.rows.push(placed.at);
        self.numbers.push(placed.number as i64);
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        let mut columns: Vec<_> =
            self.columns.iter().map(|column| take(column, &self.rows)).collect();
        columns.extend_from_slice(self.own.finish(origin)?.columns());
        if self.table.is_numbered {
            columns.push(Arc::new(Int64Array::from(self.numbers)));
        }
        let batch = RecordBatch::try_new(self.table.schema.clone(), columns);
        Ok(batch.expect("every source agreed on the types"))
    }
}
