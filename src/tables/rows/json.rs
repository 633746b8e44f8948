//! The objects of a JSON file as games.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use super::dates::DateOrder;
use super::draft::{Columns, Draft, Role};
use super::keys::Keys;
use crate::ahead::Ahead;
use frame::cells::{find_column, is_named};
use frame::nested::{members, text_of};
use frame::{JsonBatch, JsonRows};
use input::{Jobs, ReadError, Text, decode};
use pgn::{Chunk, RowChunk, Rows};

pub fn games(text: Text, columns: &Columns) -> Result<Jobs<Chunk>, ReadError> {
    let name = text.name.clone();
    let mut rest = JsonRows::new(text);
    // Lichess leaves out `initialFen` in most rows, so no row need have it.
    let fen = columns.fen.iter().filter(|name| !name.eq_ignore_ascii_case("initialFen"));
    let wanted = Vec::from_iter([&columns.moves].into_iter().chain(fen).cloned());
    let ahead = Ahead::read(&name, &mut rest, wanted.clone(), |batch, keys| {
        for (row, line) in batch.rows() {
            if let Err(error) = members(&decode(row), |key, _| keys.add(key)) {
                keys.fail(line, &error);
            }
        }
        true
    })?;
    for key in wanted.iter().filter(|_| ahead.has_rows()) {
        find_column(&ahead.keys.names, key).map_err(|fault| ahead.refusal(&name, fault))?;
    }
    let batches = ahead.batches.into_iter().chain(rest);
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
                let Some(text) = text_of(value).filter(|_| !draft.has_too_many_tags()) else {
                    return;
                };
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
