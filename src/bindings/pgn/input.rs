//! What to read and how: the arguments that every reading call shares.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::bindings::args::{Int, threads};
use crate::bindings::detach::{attached, interruptible};
use crate::bindings::errors::PieceworksError;
use crate::pgn::{
    self, Date, Decoder, Encoding, Filter, GameResult, OnError, Options, Part, Scan, Source, Speed,
};
use crate::text::quoted;

/// A `Segment` of `pieceworks._pgn.sources`.
#[derive(Clone, FromPyObject)]
struct Segment {
    #[pyo3(from_py_with = lossy)]
    name: String,
    file: u64,
    is_one_of_many: bool,
    is_text: bool,
    /// The bytes, games and lines before it.
    #[pyo3(from_py_with = counts)]
    before: (u64, u64, u64),
    length: Option<u64>,
    #[pyo3(from_py_with = Origin::read)]
    origin: Origin,
}

/// A damaged shard could hold numbers that overflow when counted on from.
fn counts(value: &Bound<'_, PyAny>) -> PyResult<(u64, u64, u64)> {
    let (offset, games, lines): (Int, Int, Int) = value.extract()?;
    let checked = |count: Int| count.within("a shard's place", 0..=1 << 60);
    Ok((checked(offset)?, checked(games)?, checked(lines)?))
}

/// A file's name need not be valid Unicode.
fn lossy(value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(value.str()?.to_string_lossy().into_owned())
}

#[derive(Clone)]
enum Origin {
    Path(PathBuf),
    /// Returns a function like a binary file's `read`.
    Opener(Arc<Py<PyAny>>),
}

impl Origin {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if value.is_callable() {
            Ok(Self::Opener(Arc::new(value.clone().unbind())))
        } else {
            value.extract().map(Self::Path)
        }
    }
}

impl Segment {
    fn source(&self) -> Source {
        let (offset, games, lines) = self.before;
        let (origin, length) = (self.origin.clone(), self.length.unwrap_or(u64::MAX));
        let open = move || -> io::Result<Box<dyn Read + Send>> {
            match origin {
                Origin::Path(path) => {
                    let mut file = File::open(path)?;
                    if offset > 0 {
                        file.seek(SeekFrom::Start(offset))?;
                    }
                    Ok(Box::new(file.take(length)))
                }
                Origin::Opener(opener) => {
                    let read = attached(|py| opener.call0(py))?;
                    Ok(Box::new(PythonReader { read, pending: None }))
                }
            }
        };
        let Self { file: index, is_one_of_many, is_text, .. } = *self;
        Source {
            name: self.name.clone(),
            index,
            is_one_of_many,
            is_text,
            part: Part { offset, games, lines },
            open: Box::new(open),
        }
    }
}

struct PythonReader {
    read: Py<PyAny>,
    pending: Option<io::Cursor<PyBackedBytes>>,
}

impl Read for PythonReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(pending) = &mut self.pending
            && let count @ 1.. = pending.read(buffer)?
        {
            return Ok(count);
        }
        // Large pieces, since each takes the GIL.
        let bytes =
            attached(|py| self.read.bind(py).call1((1 << 20,))?.extract().map_err(PyErr::from))?;
        self.pending.insert(io::Cursor::new(bytes)).read(buffer)
    }
}

/// Any codec that Python has.
fn python_codec(name: &str) -> io::Result<Decoder> {
    let decode = attached(|py| {
        py.import("pieceworks._pgn.sources")?.call_method1("decoder", (name,)).map(Bound::unbind)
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
        let speed =
            |name: &String| Speed::NAMES.iter().find(|known| known.0 == name).map(|known| known.1);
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
        let encoding = Encoding { name: encoding, codecs: python_codec };
        Ok(Self {
            segments,
            options: Options { filter: Some(conditions.into()), on_error, encoding },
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
    Ok(cuts.into_iter().map(|part| (part.offset, part.games, part.lines)).collect())
}
