//! One file or stream, and how it is opened as text.

use std::io::{self, Cursor};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::compression::decompress;
use super::formats::{Foreign, ZIP, binary_format, wide_encoding};
use super::readers::{Counted, Decoder, Reader, Transcoded, failure, peek};
use super::rows::RowChunks;
use crate::error::ScanError;

#[derive(Clone, Debug)]
pub struct Encoding {
    /// `None` detects UTF-16 and UTF-32, and otherwise takes UTF-8 and Windows-1252 as they come.
    pub name: Option<String>,
    /// Finds the decoder for a name.
    pub codecs: fn(&str) -> io::Result<Decoder>,
}

impl Default for Encoding {
    /// With no codecs: only UTF-8 and Windows-1252 are read.
    fn default() -> Self {
        Self { name: None, codecs: |_| Err(io::ErrorKind::Unsupported.into()) }
    }
}

/// An amount of text: that of a chunk, or all that comes before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub bytes: u64,
    pub games: u64,
    pub lines: u64,
}

impl std::ops::Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            games: self.games + other.games,
            lines: self.lines + other.lines,
        }
    }
}

type Open = Box<dyn FnOnce() -> io::Result<Reader> + Send>;

/// A file of games within a zip archive.
pub struct Member {
    pub name: String,
    /// Its size in the archive.
    pub packed_bytes: u64,
    pub open: Open,
}

/// Lists the members of the archive that the reader gives.
pub type Unzip = Box<dyn FnOnce(Reader) -> io::Result<Vec<Member>> + Send>;

/// Opens a table, with the arguments of [`Source::open`].
pub type OpenRows =
    Box<dyn FnOnce(Source, &Encoding, Arc<AtomicU64>) -> Result<RowChunks, ScanError> + Send>;

pub struct Source {
    pub name: String,
    /// Its place among the files that are read together, which the ids of its games depend on.
    pub index: u64,
    /// Whether errors in its games should name it.
    pub is_one_of_many: bool,
    /// What lies before the place where `open` begins. Only the start of a file shows its format.
    pub before: Extent,
    /// The bytes are UTF-8 already, whatever encoding was named.
    pub is_text: bool,
    /// Whether a read can wait without end, as on a pipe. Only the calling thread then reads, since
    /// no other can be interrupted.
    pub may_stall: bool,
    pub open: Open,
    pub unzip: Option<Unzip>,
    /// Set if it is a table, and not PGN.
    pub rows: Option<OpenRows>,
}

/// The text of a source.
pub struct Text {
    pub reader: Reader,
    /// The name of the compression, if any.
    pub format: Option<&'static str>,
    pub transcoded: bool,
    /// Whether bytes that are not UTF-8 are a fault.
    pub strict: bool,
    pub foreign: Option<Foreign>,
}

pub enum Opened {
    Text(Text),
    Archive(Vec<Member>),
}

impl Source {
    /// A whole file that is read alone.
    pub fn new(name: String, open: Open) -> Self {
        Self {
            name,
            index: 0,
            is_one_of_many: false,
            before: Extent::default(),
            is_text: false,
            may_stall: false,
            open,
            unzip: None,
            rows: None,
        }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::new("the input".into(), Box::new(|| Ok(Box::new(Cursor::new(bytes)) as Reader)))
    }

    /// `progress` counts the bytes taken from the source itself.
    pub fn open(self, encoding: &Encoding, progress: Arc<AtomicU64>) -> Result<Opened, ScanError> {
        let name = self.name;
        let failed = |error| failure(&name, None, 0, error);
        let mut reader: Reader =
            Box::new(Counted { raw: (self.open)().map_err(failed)?, progress });
        let (is_whole, mut format) = (self.before.bytes == 0, None);
        let mut codec = encoding.name.as_deref().filter(|_| !self.is_text);
        let mut head = if is_whole { peek(&mut reader) } else { Vec::new() };
        if is_whole && !self.is_text {
            if let Some(unzip) = self.unzip.filter(|_| ZIP.iter().any(|zip| head.starts_with(zip)))
            {
                return unzip(reader).map(Opened::Archive).map_err(failed);
            }
            (reader, format) = decompress(reader, &head).map_err(failed)?;
            if format.is_some() {
                head = peek(&mut reader);
            }
            codec = codec.or(wide_encoding(&head));
        }
        if let Some((format, advice)) = binary_format(&head) {
            return Err(ScanError::Format { name, format, advice });
        }
        let other_codec = codec.filter(|&codec| codec != "utf-8");
        if let Some(codec) = other_codec {
            reader = Box::new(Transcoded::new(reader, (encoding.codecs)(codec).map_err(failed)?));
            if is_whole {
                head = peek(&mut reader);
            }
        }
        let (transcoded, strict) = (other_codec.is_some(), codec.is_some());
        Ok(Opened::Text(Text {
            reader,
            format,
            transcoded,
            strict,
            foreign: Foreign::detect(&head),
        }))
    }
}
