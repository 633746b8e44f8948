//! Tables and files as rows of positions.

use std::sync::Arc;

use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::DataType;

use super::lines::{FEN, PositionSource, absent, is_epd, read_epd, read_json};
use super::reading::{PositionFault, PositionJob, PositionRows, Special, position_jobs};
use crate::rows::{TABLE, is_table};
use frame::builders::{Builder, Of, Texts};
use frame::cells::{LayoutError, Style, cells, find_column, is_text};
use frame::{Incoming, Stream, TableFormat, csv_stream, is_json};
use input::{Format, Jobs, ReadError, Text, decode};

/// The FENs in the only column, or else in the one called `fen`.
pub fn positions_of(
    table: Stream,
) -> Result<impl Iterator<Item = Result<PositionRows, ReadError>> + Send, ReadError> {
    rows_of(table, FEN, |_| Vec::new())
}

/// The same for any name of the column `fen`, with what is `kept` of all the columns.
fn rows_of<K: Fn(&[ArrayRef]) -> Vec<ArrayRef> + Send>(
    table: Stream,
    fen: &str,
    kept: K,
) -> Result<impl Iterator<Item = Result<PositionRows, ReadError>> + Send + use<K>, ReadError> {
    let malformed = |fault| ReadError::malformed(&table.name, fault);
    let index =
        if table.names.len() == 1 && fen == FEN { Ok(0) } else { find_column(&table.names, fen) };
    let index = index.map_err(malformed)?;
    let found = table.empty[index].data_type().clone();
    if !is_text(&found, false) {
        return Err(malformed(LayoutError::NotText { name: table.names[index].clone(), found }));
    }
    let special =
        |(row, fault)| (row, Special::Fault(PositionFault::Given(format!("the row {fault}"))));
    Ok(table.batches.map(move |batch| {
        let Incoming { columns, faults } = batch?;
        Ok(PositionRows {
            fens: columns[index].clone(),
            specials: Arc::new(faults.into_iter().map(special).collect()),
            kept: kept(&columns),
            lines: None,
        })
    }))
}

/// A column as the output has it. CSV's bytes and any encoded values, such as categories, are text.
fn carried(column: &ArrayRef) -> ArrayRef {
    use DataType::{Dictionary, LargeBinary, RunEndEncoded, Utf8View};
    let is_recoded =
        matches!(column.data_type(), LargeBinary | Utf8View | Dictionary(..) | RunEndEncoded(..));
    let Some(cells) = cells(column, Style::Iso).filter(|_| is_recoded) else {
        return column.clone();
    };
    let mut texts = Texts::default();
    let mut text = Vec::new();
    for row in 0..column.len() {
        text.clear();
        texts.push(cells(row, &mut text).then(|| decode(&text)));
    }
    texts.finish()
}

impl Format<PositionJob> for PositionSource {
    fn name(&self) -> &'static str {
        TABLE
    }

    fn matches(&self, name: &str, head: &[u8]) -> bool {
        is_table(name) || is_epd(name, head)
    }

    fn jobs(&self, text: Text) -> Result<Jobs<PositionJob>, ReadError> {
        if is_json(&text.head) {
            Ok(position_jobs(read_json(text, self)?))
        } else if is_epd(&text.name.to_lowercase(), &text.head) {
            Ok(position_jobs(read_epd(text, self)?))
        } else {
            self.rows(csv_stream(text, &self.fen, true)?)
        }
    }
}

impl TableFormat<PositionJob> for PositionSource {
    fn rows(&self, table: Stream) -> Result<Jobs<PositionJob>, ReadError> {
        let find = |(at, name): (usize, &String)| {
            let Some(index) = self.find(&table.names, at)? else { return Ok(None) };
            let found = table.empty[index].data_type().clone();
            let unreadable = || LayoutError::Unreadable { name: name.clone(), found };
            cells(&table.empty[index], Style::Iso).map(|_| Some(index)).ok_or_else(unreadable)
        };
        let kept: Result<Vec<_>, _> = self.keep.iter().enumerate().map(find).collect();
        let kept = kept.map_err(|fault| ReadError::malformed(&table.name, fault))?;
        if self.is_raw {
            let raw = move |columns: &[ArrayRef]| {
                kept.iter().map(|at| at.map_or_else(absent, |at| columns[at].clone())).collect()
            };
            return Ok(position_jobs(rows_of(table, &self.fen, raw)?));
        }
        let kept: Vec<usize> = kept.into_iter().flatten().collect();
        let kind = |&at: &usize| {
            carried(&new_empty_array(table.empty[at].data_type())).data_type().clone()
        };
        self.agree(&table.name, kept.iter().map(kind).collect())?;
        let kept =
            move |columns: &[ArrayRef]| kept.iter().map(|&at| carried(&columns[at])).collect();
        Ok(position_jobs(rows_of(table, &self.fen, kept)?))
    }
}
