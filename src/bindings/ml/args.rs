//! Layouts by name.

use pyo3::prelude::*;

use crate::bindings::args::{self, Int};
use crate::bindings::errors::PieceworksError;
use crate::bindings::positions::default_rules;
use crate::ml::chess::{ActionLayout, Encoder, PlaneLayout};
use crate::text::{listed, quoted};

fn unknown(argument: &str, name: &str, known: &[&str]) -> PyErr {
    let known = listed(known.iter().map(|name| quoted(name)), "or");
    PieceworksError::new_err(format!("{argument} must be {known}, not {}", quoted(name)))
}

pub fn action_layout(name: &str) -> PyResult<&'static ActionLayout> {
    ActionLayout::named(name).ok_or_else(|| unknown("actions", name, &ActionLayout::NAMES))
}

pub fn plane_layout(name: &str) -> PyResult<PlaneLayout> {
    PlaneLayout::named(name).ok_or_else(|| unknown("planes", name, &PlaneLayout::NAMES))
}

/// The layouts and threads for `rows` positions at a time.
pub fn encoder(
    planes: &str,
    actions: &str,
    threads: Option<Int>,
    rows: usize,
) -> PyResult<Encoder> {
    let (planes, actions) = (plane_layout(planes)?, action_layout(actions)?);
    // Counting the cores costs more than a small batch does.
    let threads = threads.or((rows <= planes.rows_per_job()).then_some(Int(1)));
    Ok(Encoder {
        rules: default_rules().clone(),
        planes,
        actions,
        threads: args::threads(threads)?,
    })
}
