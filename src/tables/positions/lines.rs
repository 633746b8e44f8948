//! Positions from the lines of an EPD file, or the objects of a JSON file.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Arc, OnceLock};

use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::{DataType, Field};
use serde_json::value::RawValue;

use super::evaluations::{EVALUATION_KEYS, flat_members};
use super::reading::{PositionFault, PositionRows, Special};
use crate::ahead::{Ahead, Held, limit};
use base::text::{BYTE_ORDER_MARK, listed, quoted};
use chess::{MAX_EPD_LENGTH, split_epd};
use frame::builders::{Builder, Flags, Numbers, Of, Texts};
use frame::cells::{LayoutError, find_column, is_named};
use frame::nested::text_of;
use frame::{BATCH_BYTES, JsonRows};
use input::{ReadError, Text, decode};

/// The usual name of the column of FENs.
pub const FEN: &str = "fen";

/// Each row of a table, or line of a file, as a position.
#[derive(Clone)]
pub struct PositionSource {
    /// The name of the column of FENs.
    pub fen: String,
    /// The names of the columns to carry through.
    pub keep: Vec<String>,
    /// Those columns, as the first source to be opened has them. The others must agree.
    pub kept: Arc<OnceLock<Vec<Field>>>,
    /// Whether the reader converts those columns itself. They then come as each source has them,
    /// and from JSON as text.
    pub is_raw: bool,
    /// For such a reader: whether a source may lack each of the first of them.
    pub optional: Vec<bool>,
}

impl Default for PositionSource {
    fn default() -> Self {
        let (keep, kept, optional) = Default::default();
        Self { fen: FEN.into(), keep, kept, is_raw: false, optional }
    }
}

/// What stands for an optional column that a source lacks.
pub(super) fn absent() -> ArrayRef {
    new_empty_array(&DataType::Null)
}

impl PositionSource {
    /// The place among `names` of one of the columns to keep. An optional one may have none.
    pub(super) fn find(&self, names: &[String], at: usize) -> Result<Option<usize>, LayoutError> {
        match find_column(names, &self.keep[at]) {
            Err(LayoutError::Missing { .. }) if self.optional.get(at) == Some(&true) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Which of the columns to keep are optional, and in none of the rows read `ahead`.
    fn lacking(&self, source: &str, ahead: &Ahead<impl Held>) -> Result<Vec<usize>, ReadError> {
        let names = &ahead.keys.names;
        let lacks =
            |at| self.find(names, at).map(|found| found.is_none().then_some(at)).transpose();
        let lacking: Result<_, _> = (0..self.keep.len()).filter_map(lacks).collect();
        lacking.map_err(|fault| ahead.refusal(source, fault))
    }

    pub(super) fn agree(&self, name: &str, types: Vec<DataType>) -> Result<(), ReadError> {
        let fields = self.keep.iter().zip(types).map(|(name, kind)| Field::new(name, kind, true));
        let fields = Vec::from_iter(fields);
        let known = self.kept.get_or_init(|| fields.clone());
        let Some((known, own)) = known.iter().zip(&fields).find(|(known, own)| known != own) else {
            return Ok(());
        };
        let [known, found] = [known, own].map(Field::data_type);
        let fault =
            format!("the column {} holds {found}, and {known} in the first file", own.name());
        Err(ReadError::malformed(name, fault))
    }
}

/// Rows of text: the FEN, and then each column to keep.
struct Batch {
    columns: Vec<Vec<Option<String>>>,
    faults: Vec<(usize, Special)>,
    lines: Vec<u64>,
    /// Those that the lines of an EPD file have.
    opcodes: BTreeSet<String>,
}

impl Held for Batch {
    fn lengths(&self) -> impl Iterator<Item = usize> {
        let length =
            |cell: &Option<String>| size_of_val(cell) + cell.as_ref().map_or(0, String::len);
        (0..self.lines.len()).map(move |row| self.columns.iter().map(|it| length(&it[row])).sum())
    }
}

impl Batch {
    fn new(kept: usize) -> Self {
        let (faults, lines, opcodes) = Default::default();
        Self { columns: vec![Vec::new(); 1 + kept], faults, lines, opcodes }
    }

    /// A row of nulls, for [`Self::set`].
    fn add_row(&mut self, line: u64) {
        self.columns.iter_mut().for_each(|column| column.push(None));
        self.lines.push(line);
    }

    fn set(&mut self, column: usize, value: Option<String>) {
        self.columns[column][self.lines.len() - 1] = value;
    }

    fn fail(&mut self, fault: String) {
        self.faults.push((self.lines.len() - 1, Special::Fault(PositionFault::Given(fault))));
    }

    fn finish(
        self,
        name: &str,
        fields: &[Field],
        lacking: &[usize],
    ) -> Result<PositionRows, ReadError> {
        let typed = |(values, field): (&Vec<Option<String>>, &Field)| {
            let column = match field.data_type() {
                DataType::Int64 => parsed::<Numbers<Int64Type>, i64>(values),
                DataType::Float64 => parsed::<Numbers<Float64Type>, f64>(values),
                DataType::Boolean => parsed::<Flags, bool>(values),
                _ => parsed::<Texts, String>(values),
            };
            column.map_err(|row| {
                let (key, kind, line) = (quoted(field.name()), field.data_type(), self.lines[row]);
                ReadError::malformed(
                    name,
                    format!("{key} holds {kind} in the first rows, but not on line {line}"),
                )
            })
        };
        let mut kept: Vec<_> =
            self.columns[1..].iter().zip(fields).map(typed).collect::<Result<_, _>>()?;
        for &at in lacking {
            if let Some(row) = self.columns[1 + at].iter().position(Option::is_some) {
                let key = quoted(fields[at].name());
                let line = self.lines[row];
                let fault = format!("{key} was worked out so far, but line {line} has its own");
                return Err(ReadError::malformed(name, format!("{fault}. {}", limit())));
            }
            kept[at] = absent();
        }
        let mut fens = Texts::default();
        fens.extend(self.columns[0].iter().map(Option::as_deref));
        Ok(PositionRows {
            fens: fens.finish(),
            specials: self.faults.into(),
            kept,
            lines: Some(self.lines.into()),
        })
    }
}

/// The column, or the first row that does not fit it.
fn parsed<B: Of<T>, T: std::str::FromStr>(values: &[Option<String>]) -> Result<ArrayRef, usize> {
    let mut column = B::default();
    for (row, value) in values.iter().enumerate() {
        column.push(value.as_deref().map(str::parse).transpose().map_err(|_| row)?);
    }
    Ok(column.finish())
}

fn is_comment_line(line: &str) -> bool {
    line.starts_with(['#', ';', '%']) || line.starts_with("//")
}

/// Whether a file has a position on each line, and no header: by its name, or by its first line.
pub fn is_epd(name: &str, head: &[u8]) -> bool {
    let head = decode(head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head));
    let mut lines = head
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment_line(line));
    let first_word =
        lines.next().and_then(|line| line.split([' ', ',', ';', '\t']).next()).unwrap_or_default();
    let is_placement = |symbol: char| symbol.is_ascii_alphanumeric() || "/~[]\"".contains(symbol);
    let has_ranks = first_word.contains('/') && first_word.chars().all(is_placement);
    has_ranks && (first_word.matches('/').count() >= 3 || !head.to_lowercase().contains("fen"))
        || name.contains(".epd") && !name.ends_with(".csv")
}

pub fn read_epd(
    text: Text,
    source: &PositionSource,
) -> Result<impl Iterator<Item = Result<PositionRows, ReadError>> + use<>, ReadError> {
    let name = text.name.clone();
    source.agree(&name, vec![DataType::Utf8; source.keep.len()])?;
    let mut rest = epd_batches(text, source.clone());
    // Only for a raw reader must an operation be there.
    let wanted = if source.is_raw { source.keep.clone() } else { Vec::new() };
    let ahead = Ahead::read(&name, &mut rest, wanted, |batch, keys| {
        batch.opcodes.iter().for_each(|opcode| keys.add(opcode));
        true
    })?;
    let is_checked = source.is_raw && ahead.has_rows();
    let lacking = if is_checked { source.lacking(&name, &ahead)? } else { Vec::new() };
    let fields = source.kept.get().cloned().unwrap_or_default();
    let batches = ahead.batches.into_iter().chain(rest);
    Ok(batches.map(move |batch| batch?.finish(&name, &fields, &lacking)))
}

/// An operation can cost only itself. In a list of plain FENs an empty line is a null, as in a table
/// of one column, and in a suite it is no row.
fn epd_batches(
    text: Text,
    source: PositionSource,
) -> impl Iterator<Item = Result<Batch, ReadError>> {
    let Text { name, reader, head, meter, .. } = text;
    let is_suite = head.contains(&b';') || name.to_lowercase().contains(".epd");
    let end = if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' };
    let mut reader = BufReader::new(reader);
    let mut number = 0;
    let mut empty_lines = 0;
    let mut bytes = Vec::new();
    let mut unseen = if source.is_raw { Vec::new() } else { source.keep.clone() };
    let mut has_rows = false;
    let mut next = move || -> Result<_, ReadError> {
        let mut batch = Batch::new(source.keep.len());
        let mut size = 0;
        while size < BATCH_BYTES {
            bytes.clear();
            let read = reader.by_ref().take(MAX_EPD_LENGTH as u64 + 1).read_until(end, &mut bytes);
            size += read.map_err(|error| ReadError::of(&name, error))?;
            number += 1;
            if bytes.is_empty() {
                if has_rows && !unseen.is_empty() {
                    let names = listed(unseen.iter().map(|name| quoted(name)), "or");
                    _ = meter.doubt.set(format!(
                        "no line of {name} has the operation {names}, which keep asks for"
                    ));
                }
                size = 0;
                break;
            } else if bytes.len() > MAX_EPD_LENGTH {
                let fault =
                    format!("line {number} is past the limit of {} MiB", MAX_EPD_LENGTH >> 20);
                return Err(ReadError::past_limit(&name, fault));
            }
            let line = decode(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes));
            let line = line.trim_matches(|symbol: char| symbol <= ' ');
            if line.is_empty() || is_comment_line(line) {
                empty_lines += u64::from(line.is_empty() && !is_suite);
                continue;
            }
            (number - std::mem::take(&mut empty_lines)..=number)
                .for_each(|line| batch.add_row(line));
            add_epd(line, &source.keep, &mut unseen, &mut batch);
            has_rows = true;
        }
        Ok((size > 0 || !batch.lines.is_empty()).then_some(batch))
    };
    std::iter::from_fn(move || next().transpose())
}

/// Takes the operations that it has out of `unseen`.
fn add_epd(line: &str, keep: &[String], unseen: &mut Vec<String>, batch: &mut Batch) {
    let (position, operations) = split_epd(line.strip_prefix('"').unwrap_or(line));
    // After a comma or a quote there is another field of a table without a header.
    let mut fen = position.split([',', '"', '|']).next().unwrap_or_default().to_owned();
    let mut counters = String::new();
    for (opcode, text) in operations {
        if !batch.opcodes.contains(opcode) {
            batch.opcodes.insert(opcode.into());
        }
        if matches!(opcode, "hmvc" | "fmvn") && text.parse::<u32>().is_ok() {
            counters.extend([" ", opcode, " ", &text, ";"]);
        }
        if let Some(at) = keep.iter().position(|name| is_named(opcode, name)) {
            batch.set(1 + at, Some(text));
            unseen.retain(|name| *name != keep[at]);
        }
    }
    fen += &counters;
    batch.set(0, Some(fen));
}

/// Makes `found` the narrowest type that also holds this value.
fn widen(found: &mut Option<DataType>, value: &RawValue) {
    let own = match value.get() {
        "null" => return,
        "true" | "false" => DataType::Boolean,
        number if number.parse::<i64>().is_ok() => DataType::Int64,
        number if number.parse::<f64>().is_ok() => DataType::Float64,
        _ => DataType::Utf8,
    };
    *found = Some(match found.take() {
        Some(other) if other != own && other.is_numeric() && own.is_numeric() => DataType::Float64,
        Some(other) if other != own => DataType::Utf8,
        _ => own,
    });
}

pub fn read_json(
    text: Text,
    source: &PositionSource,
) -> Result<impl Iterator<Item = Result<PositionRows, ReadError>> + use<>, ReadError> {
    let name = text.name.clone();
    let mut rest = JsonRows::new(text);
    let wanted = [vec![source.fen.clone()], source.keep.clone()].concat();
    let may_nest = !source.keep.is_empty();
    let mut types = vec![source.is_raw.then_some(DataType::Utf8); source.keep.len()];
    let ahead = Ahead::read(&name, &mut rest, wanted.clone(), |batch, keys| {
        for (row, line) in batch.rows() {
            let read = flat_members(&decode(row), may_nest, |key, value| {
                keys.add(key);
                for (name, found) in source.keep.iter().zip(&mut types) {
                    if !source.is_raw && is_named(key, name) {
                        widen(found, value);
                    }
                }
            });
            match read {
                Ok(true) => EVALUATION_KEYS.into_iter().for_each(|key| keys.add(key)),
                Ok(false) => {}
                Err(error) => keys.fail(line, &error),
            }
        }
        types.iter().all(Option::is_some)
    })?;
    let mut lacking = Vec::new();
    if ahead.has_rows() {
        find_column(&ahead.keys.names, &source.fen).map_err(|fault| ahead.refusal(&name, fault))?;
        lacking = source.lacking(&name, &ahead)?;
    }
    let types = types.into_iter().map(|found| found.unwrap_or(DataType::Utf8)).collect();
    // The values of a later file need only fit.
    if source.kept.get().is_none() {
        source.agree(&name, types)?;
    }
    let fields = source.kept.get().cloned().unwrap_or_default();
    Ok(ahead.batches.into_iter().chain(rest).map(move |rows| {
        let mut batch = Batch::new(fields.len());
        for (row, line) in rows?.rows() {
            batch.add_row(line);
            let read = flat_members(&decode(row), may_nest, |key, value| {
                for (at, _) in wanted.iter().enumerate().filter(|(_, name)| is_named(key, name)) {
                    batch.set(at, text_of(value).map(Into::into));
                }
            });
            if let Err(error) = read {
                batch.fail(format!("the row is not a JSON object: {error}"));
            }
        }
        batch.finish(&name, &fields, &lacking)
    }))
}
