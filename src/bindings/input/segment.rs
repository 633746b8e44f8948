//! One file, stream, byte range or run of records, as Python describes it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::args::{Int, Object};
use crate::callbacks::callback;
use crate::detach::attached;
use input::{Bytes, Content, Decoder, Encoding, Extent, Format, ReadError, Reader, Source};

/// Pieces are large, since each takes the GIL.
const PIECE_BYTES: usize = 1 << 20;

pub(super) type Function = Arc<Py<PyAny>>;

/// A `Segment` of `pieceworks._io.segment`.
#[derive(Clone, FromPyObject)]
pub struct Segment {
    #[pyo3(from_py_with = lossy)]
    pub name: String,
    file: u64,
    is_one_of_many: bool,
    is_text: bool,
    may_stall: bool,
    #[pyo3(from_py_with = extent)]
    before: Extent,
    length: Option<u64>,
    #[pyo3(from_py_with = Origin::read)]
    origin: Origin,
    /// Raises if the bytes are no longer those that were meant.
    #[pyo3(from_py_with = function)]
    verify: Option<Function>,
    pub table: Option<Table>,
    /// Returns an iterator of lists of objects, each of which is a record.
    #[pyo3(from_py_with = function)]
    records: Option<Function>,
}

/// The `Table` of `pieceworks._io.segment`.
#[derive(Clone, FromPyObject)]
pub struct Table {
    pub moves: String,
    pub fen: Option<String>,
    /// Returns data with Arrow's interface. It is told of any columns that are enough.
    #[pyo3(from_py_with = function)]
    pub(super) arrow: Option<Function>,
    pub(super) bytes_per_row: f64,
}

/// A damaged shard could hold numbers that overflow when counted on from.
fn extent(value: &Bound<'_, PyAny>) -> PyResult<Extent> {
    let (bytes, records, lines): (Int, Int, Int) = value.extract()?;
    let checked = |count: Int| count.within("a shard's place", 0..=1 << 60);
    Ok(Extent { bytes: checked(bytes)?, records: checked(records)?, lines: checked(lines)? })
}

/// A file's name need not be valid Unicode.
fn lossy(value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(value.str()?.to_string_lossy().into_owned())
}

fn function(value: &Bound<'_, PyAny>) -> PyResult<Option<Function>> {
    Ok(value.is_callable().then(|| Arc::new(value.clone().unbind())))
}

#[derive(Clone)]
enum Origin {
    Path(PathBuf),
    /// Returns a function like a binary file's `read`.
    Opener(Function),
}

impl Origin {
    fn read(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if value.is_none() {
            return Ok(Self::Path(PathBuf::new()));
        }
        function(value)?.map_or_else(|| value.extract().map(Self::Path), |f| Ok(Self::Opener(f)))
    }
}

/// Any codec that Python has.
fn python_codec(name: &str) -> io::Result<Decoder> {
    let decode = attached(|py| callback(py, "decoder", (name,)).map(Bound::unbind))?;
    Ok(Box::new(move |bytes| attached(|py| decode.bind(py).call1((bytes,))?.extract::<Vec<u8>>())))
}

/// An `encoding` argument.
pub fn encoding(name: Option<String>) -> Encoding {
    Encoding { name, codecs: python_codec }
}

impl Segment {
    pub(super) fn with_content<J>(&self, content: Content<J>) -> Source<J> {
        let Self { file: index, is_one_of_many, may_stall, before, .. } = *self;
        Source { name: self.name.clone(), index, is_one_of_many, before, may_stall, content }
    }

    /// Its bytes, as text of this format.
    pub fn text<J>(&self, encoding: &Encoding, format: Arc<dyn Format<J>>) -> Source<J> {
        let path = match &self.origin {
            Origin::Path(path) => Some(path.clone()),
            Origin::Opener(_) => None,
        };
        let own = self.clone();
        let open = Box::new(move || own.open());
        let bytes = Bytes { open, path, encoding: encoding.clone(), is_text: self.is_text };
        self.with_content(Content::Text(bytes, format))
    }

    /// Its objects, if it has any. `job` converts one list of them after another.
    pub fn records<J: 'static>(
        &self,
        mut job: impl FnMut(Vec<Object<'_>>) -> PyResult<J> + Send + 'static,
    ) -> Option<Source<J>> {
        let begin = self.records.clone()?;
        let name = self.name.clone();
        Some(self.with_content(Content::Records(Box::new(move |_| {
            let failed = move |error| ReadError::of(&name, error);
            let lists = attached(|py| Ok(begin.bind(py).call0()?.try_iter()?.unbind()));
            let lists = lists.map_err(&failed)?;
            Ok(Box::new(move |_| {
                let next = attached(|py| {
                    lists.bind(py).clone().next().map(|list| job(list?.extract()?)).transpose()
                });
                next.map_err(&failed)
            }))
        }))))
    }

    fn open(self) -> io::Result<Reader> {
        let mut file = match &self.origin {
            Origin::Path(path) => File::open(path)?,
            Origin::Opener(opener) => {
                return Ok(Box::new(PythonReader {
                    read: attached(|py| opener.call0(py))?,
                    pending: None,
                }));
            }
        };
        if self.before.bytes > 0 {
            file.seek(SeekFrom::Start(self.before.bytes))?;
        }
        let range = file.take(self.length.unwrap_or(u64::MAX));
        let Some(verify) = self.verify else { return Ok(Box::new(range)) };
        attached(|py| verify.call0(py))?;
        Ok(Box::new(range.chain(Verified(Some(verify)))))
    }
}

/// The end of a byte range, which is reached only if the file has not changed meanwhile.
struct Verified(Option<Function>);

impl Read for Verified {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |verify| attached(|py| verify.call0(py).map(|_| 0)))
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
        let bytes = attached(|py| {
            self.read.bind(py).call1((PIECE_BYTES,))?.extract().map_err(PyErr::from)
        })?;
        self.pending.insert(io::Cursor::new(bytes)).read(buffer)
    }
}
