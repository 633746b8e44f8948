//! What to read and how: the arguments that every reading call shares.

use std::io;

use pyo3::prelude::*;

use super::segment::Segment;
use crate::bindings::args::threads;
use crate::bindings::chess::RulesArg;
use crate::bindings::detach::{attached, interruptible};
use crate::bindings::errors::PieceworksError;
use crate::pgn::{
    self, Date, Decoder, Encoding, Filter, GameResult, OnError, Options, Rulebook, Scan, Speed,
};
use crate::text::quoted;

/// Any codec that Python has.
fn python_codec(name: &str) -> io::Result<Decoder> {
    let decode = attached(|py| {
        py.import("pieceworks._pgn.encodings")?.call_method1("decoder", (name,)).map(Bound::unbind)
    })?;
    Ok(Box::new(move |bytes| attached(|py| decode.bind(py).call1((bytes,))?.extract::<Vec<u8>>())))
}

/// The `Conditions` of `pieceworks._pgn.filter`, which has checked them.
#[derive(FromPyObject)]
struct Conditions {
    min_elo: Option<i64>,
    max_elo: Option<i64>,
    players: Option<Vec<String>>,
    results: Option<Vec<String>>,
    eco: Option<Vec<(String, String)>>,
    speeds: Option<Vec<String>>,
    since: Option<i32>,
    until: Option<i32>,
    tags: Vec<(String, Vec<String>)>,
}

impl From<Conditions> for Filter {
    fn from(given: Conditions) -> Self {
        let speed = |name: &String| Speed::ALL.into_iter().find(|speed| speed.name() == name);
        Self {
            min_elo: given.min_elo,
            max_elo: given.max_elo,
            players: given
                .players
                .map(|names| names.iter().map(|name| name.trim().to_lowercase()).collect()),
            results: given
                .results
                .map(|results| results.iter().filter_map(|text| GameResult::parse(text)).collect()),
            eco: given.eco,
            speeds: given.speeds.map(|names| names.iter().filter_map(speed).collect()),
            since: given.since.map(Date),
            until: given.until.map(Date),
            tags: given.tags,
        }
    }
}

/// Sources and options, from which any number of scans can start.
#[pyclass(name = "Input", module = "pieceworks._core.pgn", frozen)]
pub struct PyInput {
    segments: Vec<Segment>,
    options: Options,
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
        let on_error = match errors {
            "keep" => OnError::Keep,
            "skip" => OnError::Skip,
            "raise" => OnError::Raise,
            other => {
                return Err(PieceworksError::new_err(format!(
                    "errors must be 'keep', 'skip' or 'raise', not {}",
                    quoted(other)
                )));
            }
        };
        let rulebook = Rulebook::new(rules.into_iter().map(|rules| rules.0).collect(), all_rules);
        let encoding = Encoding { name: encoding, codecs: python_codec };
        Ok(Self {
            segments,
            options: Options { filter: Some(conditions.into()), on_error, encoding, rulebook },
        })
    }
}

impl PyInput {
    /// Nothing is opened until the scan's first round.
    pub fn scan(&self) -> Scan {
        Scan::new(self.segments.iter().map(Segment::source).collect(), self.options.clone())
    }
}

/// The bytes, games and lines before each part of a file but the first.
#[pyfunction]
pub fn find_cuts(segment: &Bound<'_, PyAny>, size: u64) -> PyResult<Vec<(u64, u64, u64)>> {
    let (py, segment, threads) = (segment.py(), segment.extract::<Segment>()?, threads(None)?);
    let encoding = Encoding { name: None, codecs: python_codec };
    let cuts = interruptible(py, |stop| {
        pgn::find_cuts(|| segment.source(), size, encoding, threads, stop)
    })??;
    Ok(cuts.into_iter().map(|part| (part.bytes, part.games, part.lines)).collect())
}
