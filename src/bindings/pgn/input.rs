//! What to read and how: the arguments that every reading call shares.

use std::io;

use pyo3::prelude::*;

use super::filter::Conditions;
use super::segment::Segment;
use crate::args::threads;
use crate::chess::RulesArg;
use crate::detach::{attached, interruptible};
use crate::errors::OrRaise;
use crate::errors::PieceworksError;
use base::parallel::Stop;
use base::text::quoted;
use pgn::{self, Decoder, Encoding, OnError, Options, Rulebook, Scan};

/// Any codec that Python has.
fn python_codec(name: &str) -> io::Result<Decoder> {
    let decode = attached(|py| {
        crate::callbacks::callback(py, "encodings", ())?
            .call_method1("decoder", (name,))
            .map(Bound::unbind)
    })?;
    Ok(Box::new(move |bytes| attached(|py| decode.bind(py).call1((bytes,))?.extract::<Vec<u8>>())))
}

/// An `errors` argument.
pub fn on_error(errors: &str) -> PyResult<OnError> {
    match errors {
        "keep" => Ok(OnError::Keep),
        "skip" => Ok(OnError::Skip),
        "raise" => Ok(OnError::Raise),
        other => Err(PieceworksError::new_err(format!(
            "errors must be 'keep', 'skip' or 'raise', not {}",
            quoted(other)
        ))),
    }
}

/// For a source whose encoding is not named.
pub const DETECTED: Encoding = Encoding { name: None, codecs: python_codec };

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
        let on_error = on_error(errors)?;
        let rulebook = Rulebook::new(rules.into_iter().map(|rules| rules.0).collect(), all_rules);
        if let Some(letter) =
            conditions.letters()?.into_iter().find(|&one| !rulebook.has_letter(one))
        {
            let letter = char::from(letter.upper());
            return Err(PieceworksError::new_err(format!(
                "the filter asks for a piece {letter}, which none of the accepted rules has"
            )));
        }
        let (filter, encoding) =
            (Some(conditions.into_filter()?), Encoding { name: encoding, ..DETECTED });
        Ok(Self { segments, options: Options { filter, on_error, encoding, rulebook } })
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
    let cuts = interruptible(py, |stop| {
        pgn::find_cuts(|| segment.source(), size, DETECTED, threads, stop)
    })?
    .or_raise()?;
    Ok(cuts.into_iter().map(|part| (part.bytes, part.games, part.lines)).collect())
}

/// Raises unless a table has the columns that its games are to come from.
#[pyfunction]
pub fn check_table(py: Python<'_>, segment: Segment) -> PyResult<()> {
    let mut source = segment.source();
    let check = |_: &Stop| {
        source.rows.take().map(|open| open(source, &DETECTED, Default::default()).map(drop))
    };
    Ok(interruptible(py, check)?.unwrap_or(Ok(())).or_raise()?)
}
