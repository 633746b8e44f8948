//! A table's `players` and `notes`.

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::args;
use crate::args::Object;
use crate::callbacks::callback;
use crate::errors::{LimitError, PieceworksError};
use mahjong::Table;
use mahjong::notes::{Notes, NotesError};

pub fn names(players: Option<&Object<'_>>) -> PyResult<Option<Vec<String>>> {
    let read = |players: &Object<'_>| {
        let expected = "a list of names";
        if players.is_instance_of::<PyString>() || players.hasattr("isdisjoint")? {
            return Err(args::wrong_type(expected, players));
        }
        let name = |name: &Object<'_>| match name.cast::<PyString>() {
            Ok(name) => name.extract(),
            Err(_) => Err(args::wrong_type("a name as str", name)),
        };
        args::items(players, 100, expected)?.iter().map(name).collect()
    };
    players.map(read).transpose()
}

pub fn json(notes: Option<&Object<'_>>) -> PyResult<Option<String>> {
    notes
        .map(|notes| {
            callback(notes.py(), "mahjong_notes", ())?.call_method1("to_json", (notes,))?.extract()
        })
        .transpose()
}

pub fn mapping<'py>(py: Python<'py>, notes: &Notes) -> PyResult<Object<'py>> {
    callback(py, "mahjong_notes", ())?.call_method1("from_json", (notes.json().unwrap_or("{}"),))
}

pub fn set(table: &mut Table, players: Option<Vec<String>>, json: Option<&str>) -> PyResult<()> {
    match Notes::new(table.mode(), players, json) {
        Ok(notes) => table.set_notes(notes),
        Err(error @ NotesError::TooLong(_)) => return Err(LimitError::new_err(error.to_string())),
        Err(error) => return Err(PieceworksError::new_err(error.to_string())),
    }
    Ok(())
}
