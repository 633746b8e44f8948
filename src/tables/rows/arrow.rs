//! The rows of Arrow data or CSV as games.

use std::collections::HashSet;
use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use super::dates::{DateOrder, with_order};
use super::draft::{Columns, Draft, Role};
use frame::cells::{
    Cells, LayoutError, Slices, Style, cells, find_column, is_named, is_text, owned, slices,
};
use frame::{BATCH_BYTES, Incoming, Stream, TableFormat};
use input::{Jobs, ReadError};
use pgn::{Chunk, MAX_TAGS, RowChunk, Rows};

const MOST_ROWS: usize = 1 << 13;
const BLOCK_ROWS: usize = 32;

struct Layout {
    columns: Columns,
    /// Each with the index of its column, in the order that they are read.
    roles: Vec<(usize, Role)>,
    is_strict: bool,
}

/// About how many bytes the values take once each row has its own copy.
fn written_size(column: &ArrayRef) -> usize {
    let data = column.to_data();
    let shared = match column.data_type() {
        DataType::Dictionary(..) | DataType::RunEndEncoded(..) => data.child_data().last(),
        _ => None,
    };
    let values = shared.unwrap_or(&data);
    let bytes = match values.data_type() {
        // A view begins with its length.
        DataType::Utf8View | DataType::BinaryView => {
            values.buffer::<u128>(0)[..values.len()].iter().map(|&view| view as u32 as usize).sum()
        }
        _ => values.get_slice_memory_size().unwrap_or_else(|_| values.get_buffer_memory_size()),
    };
    bytes.div_ceil(values.len().max(1)).saturating_mul(column.len())
}

impl Layout {
    fn new(table: &Stream, asked: &Columns) -> Result<Self, LayoutError> {
        let Stream { names, empty, is_strict, .. } = table;
        let find = |name, lists| {
            let index = find_column(names, name)?;
            let found = empty[index].data_type().clone();
            if !is_text(&found, lists) {
                return Err(LayoutError::NotText { name: names[index].clone(), found });
            }
            Ok(index)
        };
        let moves = find(&asked.moves, true)?;
        let fen = asked.fen.as_deref().map(|fen| find(fen, false)).transpose()?;
        if names.len() > MAX_TAGS {
            return Err(LayoutError::TooMany { found: names.len(), most: MAX_TAGS });
        }
        let mut roles = Vec::new();
        let mut taken = HashSet::new();
        for (index, (name, column)) in names.iter().zip(empty).enumerate() {
            if cells(column, Style::Pgn).is_none() {
                let found = column.data_type().clone();
                return Err(LayoutError::Unreadable { name: name.clone(), found });
            }
            let mut role = match () {
                _ if index == moves => Role::Moves,
                _ if Some(index) == fen => Role::Fen,
                _ => Role::of(name, names),
            };
            if let Role::Tag { tag, .. } = &mut role {
                while fen.is_some() && tag.eq_ignore_ascii_case("FEN") || !taken.insert(tag.clone())
                {
                    tag.push('_');
                }
            }
            roles.push((index, role));
        }
        roles.sort_by_key(|(_, role)| !matches!(role, Role::Tags));
        if let Some(only) = asked.only() {
            roles.retain(|(index, _)| only.iter().any(|name| is_named(&names[*index], name)));
        }
        let columns = Columns { moves: names[moves].clone(), ..asked.clone() };
        Ok(Self { columns, roles, is_strict: *is_strict })
    }
}

pub fn games(table: Stream, asked: &Columns) -> Result<Jobs<Chunk>, ReadError> {
    let layout = Layout::new(&table, asked);
    let layout = Arc::new(layout.map_err(|fault| fault.of_source(&table.name))?);
    let dates = layout.roles.iter().find_map(|(index, role)| {
        let is_date = matches!(role, Role::Tag { tag, .. } if tag == "Date");
        (is_date && is_text(table.empty[*index].data_type(), false)).then_some(*index)
    });
    // Each batch is cut into chunks of about a megabyte.
    let chunks = move |(batch, order): (Incoming, DateOrder)| {
        let count = batch.rows();
        let bytes = batch.columns.iter().map(written_size).fold(0, usize::saturating_add);
        let step = (BATCH_BYTES * count / bytes.max(1)).clamp(64, MOST_ROWS);
        let batch = Arc::new(batch);
        let layout = layout.clone();
        (0..count).step_by(step).map(move |start| {
            let rows = start..count.min(start + step);
            Chunk::Rows(Box::new(Part {
                layout: layout.clone(),
                batch: batch.clone(),
                order,
                rows,
            }))
        })
    };
    Ok(input::jobs(with_order(table, dates).map(move |batch| batch.map(&chunks))))
}

struct Part {
    layout: Arc<Layout>,
    batch: Arc<Incoming>,
    order: DateOrder,
    rows: Range<usize>,
}

fn readable(column: &ArrayRef) -> Cells<'_> {
    cells(column, Style::Pgn).expect("the types were checked")
}

/// The items of one row of a list.
fn items(column: &dyn Array, row: usize) -> Option<ArrayRef> {
    let short = column.as_list_opt::<i32>().map(|lists| lists.value(row));
    short.or_else(|| Some(column.as_list_opt::<i64>()?.value(row)))
}

/// Gives a row its tags, if they are in one of the forms that libraries turn a map into.
fn add_map(column: &ArrayRef, row: usize, draft: &mut Draft) -> Option<()> {
    let mut add = |name: Option<String>, values: &Cells, at| {
        let mut value = Vec::new();
        if values(at, &mut value) {
            draft.add_pair(&name.unwrap_or_default(), &value);
        }
    };
    if let Some(fields) = column.as_struct_opt() {
        for (name, values) in fields.column_names().into_iter().zip(fields.columns()) {
            add(Some(name.into()), &readable(values), row);
        }
        return Some(());
    }
    let entries = column
        .as_map_opt()
        .map(|map| Arc::new(map.value(row)) as _)
        .or_else(|| items(column, row))?;
    if let Some([names, values]) = entries.as_struct_opt().map(|pairs| pairs.columns()) {
        let [names, values] = [names, values].map(readable);
        (0..entries.len()).for_each(|at| add(owned(&names, at), &values, at));
        return Some(());
    }
    for at in 0..entries.len() {
        let pair = items(&entries, at).filter(|pair| pair.len() == 2)?;
        add(owned(&readable(&pair), 0), &readable(&pair), 1);
    }
    Some(())
}

/// Finds a column's values for some rows, and brings them into the processor's cache. Here the
/// misses overlap, which they do not when a row is read across twenty columns.
fn fetch<'a>(slices: &Slices<'a>, rows: &[usize], values: &mut [Option<&'a [u8]>]) {
    for (&row, value) in rows.iter().zip(values) {
        *value = slices(row);
        black_box(value.and_then(|value| value.first().copied()));
    }
}

impl RowChunk for Part {
    fn write(&self, wanted: &dyn Fn(&[u8]) -> bool, read: &mut dyn FnMut(&Rows)) {
        let Incoming { columns, faults } = &*self.batch;
        let readers = self.layout.roles.iter().map(|(index, role)| {
            let column = &columns[*index];
            (role, column, slices(column), readable(column))
        });
        let readers = Vec::from_iter(readers);
        let mut text = Vec::new();
        let order = || self.order;
        let mut draft = Draft::new(&self.layout.columns, &order, self.layout.is_strict);
        let moves = readers.iter().find(|reader| matches!(reader.0, Role::Moves));
        let moves = moves.and_then(|reader| reader.2.as_ref());
        let is_wanted = |&row: &usize| moves.and_then(|slices| slices(row)).is_none_or(wanted);
        let mut rows = Vec::with_capacity(BLOCK_ROWS);
        let mut lent = vec![[None; BLOCK_ROWS]; readers.len()];
        let mut next = self.rows.start;
        while next < self.rows.end {
            rows.clear();
            rows.extend((next..self.rows.end).filter(is_wanted).take(BLOCK_ROWS));
            for ((_, _, slices, _), values) in readers.iter().zip(&mut lent) {
                slices.iter().for_each(|slices| fetch(slices, &rows, values));
            }
            for (at, &row) in rows.iter().enumerate() {
                draft.skip(row - next);
                next = row + 1;
                for ((role, column, slices, cells), values) in readers.iter().zip(&lent) {
                    if let Some(value) = values[at] {
                        draft.lend(role, value);
                    } else if slices.is_none() {
                        text.clear();
                        let is_map = matches!(role, Role::Tags)
                            && column.is_valid(row)
                            && add_map(column, row, &mut draft).is_some();
                        if !is_map && cells(row, &mut text) {
                            draft.add(role, &text, false);
                        }
                    }
                }
                if let Ok(at) = faults.binary_search_by_key(&row, |fault| fault.0) {
                    draft.fail(&faults[at].1);
                }
                draft.end(read);
            }
            if rows.len() < BLOCK_ROWS {
                draft.skip(self.rows.end - next);
                break;
            }
        }
        draft.finish(read);
    }
}
