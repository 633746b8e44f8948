//! One file, stream or byte range, as Python describes it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::rows::Table;
use crate::args::Int;
use crate::detach::attached;
use pgn::{Extent, Member, Reader, Source};

/// Pieces are large, since each takes the GIL.
const PIECE_BYTES: usize = 1 << 20;

type Function = Arc<Py<PyAny>>;

/// A `Segment` of `pieceworks._pgn.segment`.
#[derive(Clone, FromPyObject)]
pub struct Segment {
    #[pyo3(from_py_with = lossy)]
    name: String,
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
}

/// A damaged shard could hold numbers that overflow when counted on from.
fn extent(value: &Bound<'_, PyAny>) -> PyResult<Extent> {
    let (bytes, games, lines): (Int, Int, Int) = value.extract()?;
    let checked = |count: Int| count.within("a shard's place", 0..=1 << 60);
    Ok(Extent { bytes: checked(bytes)?, games: checked(games)?, lines: checked(lines)? })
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
        function(value)?.map_or_else(|| value.extract().map(Self::Path), |f| Ok(Self::Opener(f)))
    }
}

impl Segment {
    pub fn source(&self) -> Source {
        let Self { file: index, is_one_of_many, is_text, may_stall, before, .. } = *self;
        let (opened, unzipped) = (self.clone(), self.clone());
        Source {
            name: self.name.clone(),
            index,
            is_one_of_many,
            is_text,
            may_stall,
            before,
            open: Box::new(move || opened.open()),
            unzip: Some(Box::new(move |reader| unzipped.members(reader))),
            rows: self.table.clone().map(Table::games),
        }
    }

    fn open(self) -> io::Result<Reader> {
        let mut file = match &self.origin {
            Origin::Path(path) => File::open(path)?,
            Origin::Opener(opener) => return open_in_python(opener),
        };
        if self.before.bytes > 0 {
            file.seek(SeekFrom::Start(self.before.bytes))?;
        }
        let range = file.take(self.length.unwrap_or(u64::MAX));
        let Some(verify) = self.verify else { return Ok(Box::new(range)) };
        attached(|py| verify.call0(py))?;
        Ok(Box::new(range.chain(Verified(Some(verify)))))
    }

    /// A zip archive is read from its end, so one that is not on disk is first copied aside.
    fn members(self, mut reader: Reader) -> io::Result<Vec<Member>> {
        let archives = attached(|py| Ok(crate::callbacks::callback(py, "archives", ())?.unbind()))?;
        let archive = match self.origin {
            Origin::Path(path) => attached(|py| Ok(path.into_pyobject(py)?.unbind()))?,
            Origin::Opener(_) => {
                let (copy, mut piece) =
                    (attached(|py| archives.call_method0(py, "spool"))?, Vec::new());
                while reader.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece)? > 0 {
                    attached(|py| copy.call_method1(py, "write", (std::mem::take(&mut piece),)))?;
                }
                copy
            }
        };
        let members: Vec<(String, u64, Py<PyAny>)> = attached(|py| {
            archives.call_method1(py, "members", (&self.name, archive))?.extract(py)
        })?;
        let member = |(name, packed_bytes, opener)| Member {
            name,
            packed_bytes,
            open: Box::new(move || open_in_python(&opener)),
        };
        Ok(members.into_iter().map(member).collect())
    }
}

/// The end of a byte range, which is reached only if the file has not changed meanwhile.
struct Verified(Option<Function>);

impl Read for Verified {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |verify| attached(|py| verify.call0(py).map(|_| 0)))
    }
}

fn open_in_python(opener: &Py<PyAny>) -> io::Result<Reader> {
    Ok(Box::new(PythonReader { read: attached(|py| opener.call0(py))?, pending: None }))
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
