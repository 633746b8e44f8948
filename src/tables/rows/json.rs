//! The objects of a JSON file as games.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use super::dates::DateOrder;
use super::draft::{Columns, Draft, Role};
use super::keys::Keys;
use frame::cells::{find_column, is_named};
use frame::nested::{members, text_of};
use frame::{JsonBatch, JsonRows};
use input::{Jobs, ReadError, Text, decode};
use pgn::{Chunk, MAX_TAGS, RowChunk, Rows};

/// The keys that the first rows of the source `name` have.
pub fn first_keys(name: &str, batch: &JsonBatch) -> Result<Vec<String>, ReadError> {
    let mut keys: Vec<String> = Vec::new();
    let mut fault = None;
    for (row, line) in batch.rows().take(1000) {
        let read = members(&decode(row), |key, _| {
            if keys.len() < MAX_TAGS && keys.iter().all(|known| known != key) {
                keys.push(key.into());
            }
        });
        fault =
            fault.or(read.err().map(|error| format!("the JSON on line {line} is no row: {error}")));
    }
    if let Some(fault) = fault.filter(|_| keys.is_empty()) {
        return Err(ReadError::malformed(name, fault));
    }
    Ok(keys)
}

pub fn games(text: Text, columns: &Columns) -> Result<Jobs<Chunk>, ReadError> {
    let name = text.name.clone();
    let mut batches = JsonRows::new(text).peekable();
    if let Some(Ok(first)) = batches.peek() {
        // Lichess leaves out `initialFen` in most rows, so it need not be among the first.
        let fen = columns.fen.iter().filter(|name| !name.eq_ignore_ascii_case("initialFen"));
        let keys = first_keys(&name, first)?;
        for key in [&columns.moves].into_iter().chain(fen) {
            find_column(&keys, key).map_err(|fault| fault.of_source(&name))?;
        }
    }
    let columns = Arc::new(columns.clone());
    let part = move |batch| Chunk::Rows(Box::new(Part { batch, columns: columns.clone() }));
    Ok(input::jobs(batches.map(move |batch| Ok(std::iter::once(part(batch?))))))
}

struct Part {
    batch: JsonBatch,
    columns: Arc<Columns>,
}

impl Part {
    fn role(&self, key: &str) -> Role {
        if is_named(key, &self.columns.moves) {
            Role::Moves
        } else if self.columns.fen.as_ref().is_some_and(|fen| is_named(key, fen)) {
            Role::Fen
        } else {
            Role::of(key, &[])
        }
    }

    fn date_order(&self) -> DateOrder {
        let mut order = DateOrder::default();
        for (row, _) in self.batch.rows() {
            _ = members(&decode(row), |key, value| {
                if key.eq_ignore_ascii_case("date") {
                    order.note(&text_of(value).unwrap_or_default());
                }
            });
        }
        order
    }
}

impl RowChunk for Part {
    fn write(&self, _: &dyn Fn(&[u8]) -> bool, read: &mut dyn FnMut(&Rows)) {
        // Only a date that has no one meaning by itself costs a second reading of the rows.
        let order = LazyCell::new(|| self.date_order());
        let order = || *order;
        let rows = Vec::from_iter(self.batch.rows().map(|(row, line)| (decode(row), line)));
        let mut draft = Draft::new(&self.columns, &order, false);
        let mut keys = Keys::default();
        for (row, line) in &rows {
            keys.begin_row();
            let parsed = members(row, |key, value| {
                let Some(text) = text_of(value) else { return };
                let (role, may_repeat) = keys.role(key, || self.role(key));
                match (role, text) {
                    (Role::Moves, _) if value.get().starts_with('{') => draft.fail(
                        "has an object for its moves: pandas writes rows with orient='records'",
                    ),
                    (Role::Moves, Cow::Borrowed(moves)) => {
                        draft.lend(&Role::Moves, moves.as_bytes())
                    }
                    (role, text) => draft.add(role, text.as_bytes(), may_repeat),
                }
            });
            if let Err(error) = parsed {
                draft.fail(&format!("is not a JSON object, on line {line} of the file: {error}"));
            }
            draft.end(read);
        }
        draft.finish(read);
    }
}
