//! What to read and how: the arguments that every reading call shares.

use std::sync::Arc;

use pyo3::prelude::*;

use super::filter::Conditions;
use crate::args::threads;
use crate::chess::RulesArg;
use crate::detach::interruptible;
use crate::errors::OrRaise;
use crate::input::{Segment, on_error};
use input::{Encoding, Source};
use pgn::{Chunk, Games, Pgn, Rulebook, Scan, Stride};
use tables::rows::Columns;

fn source(segment: &Segment, encoding: &Encoding, pgn: &Pgn, has_tags: bool) -> Source<Chunk> {
    match segment.table.clone() {
        Some(table) => {
            segment.rows(encoding, Columns { moves: table.moves, fen: table.fen, has_tags })
        }
        None => segment
            .records(super::given::chunk)
            .unwrap_or_else(|| segment.text(encoding, Arc::new(pgn.clone()))),
    }
}

/// Sources and options, from which any number of scans can start.
#[pyclass(name = "Input", module = "pieceworks._core.pgn", frozen)]
pub struct PyInput {
    pub segments: Vec<Segment>,
    pub encoding: Encoding,
    pub games: Games,
}

#[pymethods]
impl PyInput {
    #[new]
    fn new(
        segments: Vec<Segment>,
        conditions: Conditions,
        errors: &str,
        encoding: Option<String>,
        rules: Vec<RulesArg>,
        all_rules: bool,
    ) -> PyResult<Self> {
        let on_error = on_error(errors)?;
        let rulebook = Rulebook::new(rules.into_iter().map(|rules| rules.0).collect(), all_rules);
        conditions.check(&rulebook)?;
        let filter = Some(conditions.into_filter()?);
        let games = Games { filter, on_error, rulebook, stride: Stride::ALL };
        Ok(Self { segments, encoding: crate::input::encoding(encoding), games })
    }
}

impl PyInput {
    pub fn scan(&self) -> Scan {
        self.scan_for(true)
    }

    /// For a collector that `reads_tags`, or does not.
    pub fn scan_for(&self, reads_tags: bool) -> Scan {
        let has_tags =
            reads_tags || self.games.filter.as_ref().is_some_and(|filter| !filter.tags.is_empty());
        let pgn = Pgn::default();
        let sources =
            self.segments.iter().map(|segment| source(segment, &self.encoding, &pgn, has_tags));
        Scan::new(sources.collect(), self.games.clone())
    }
}

/// The bytes, games and lines before each part of a file but the first.
#[pyfunction]
pub fn find_cuts(py: Python<'_>, segment: Segment, size: u64) -> PyResult<Vec<(u64, u64, u64)>> {
    let source = source(&segment, &crate::input::encoding(None), &Pgn::default(), true);
    let threads = threads(None)?;
    let cuts = interruptible(py, |stop| pgn::find_cuts(source, size, threads, stop))?.or_raise()?;
    Ok(cuts.into_iter().map(|part| (part.bytes, part.records, part.lines)).collect())
}

/// Raises unless a table has the columns that its games are to come from.
#[pyfunction]
pub fn check_table(py: Python<'_>, segment: Segment) -> PyResult<()> {
    let source = source(&segment, &crate::input::encoding(None), &Pgn::default(), true);
    interruptible(py, |_| input::check(source))?.or_raise()
}
