//! From a file or a stream to text: decompression and encodings, both recognised by content.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ScanError;

type Reader = Box<dyn Read + Send>;

/// Turns bytes into UTF-8, a piece at a time. What it cannot decode comes out as invalid UTF-8.
/// An empty piece is the end.
pub type Decoder = Box<dyn FnMut(&[u8]) -> io::Result<Vec<u8>> + Send>;

#[derive(Clone, Debug)]
pub struct Encoding {
    /// `None` detects UTF-16 and UTF-32, and otherwise takes UTF-8 and Windows-1252 as they come.
    pub name: Option<String>,
    /// Finds the decoder for a name.
    pub codecs: fn(&str) -> io::Result<Decoder>,
}

/// Where a piece of a plain file begins: the bytes, games and lines before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub offset: u64,
    pub games: u64,
    pub lines: u64,
}

impl std::ops::Add for Part {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            offset: self.offset + other.offset,
            games: self.games + other.games,
            lines: self.lines + other.lines,
        }
    }
}

pub struct Source {
    pub name: String,
    /// Its place among the files that are read together, which the ids of its games depend on.
    pub index: u64,
    /// Whether errors in its games should name it.
    pub is_one_of_many: bool,
    /// Where `open` begins to read. Only the beginning of a file is examined for its format.
    pub part: Part,
    /// The bytes are UTF-8 already, whatever encoding was named.
    pub is_text: bool,
    pub open: Box<dyn FnOnce() -> io::Result<Reader> + Send>,
}

/// The text of a source.
pub struct Text {
    pub reader: Reader,
    /// The name of the compression, if any.
    pub format: Option<&'static str>,
    pub transcoded: bool,
    /// Whether bytes that are not UTF-8 are a fault.
    pub strict: bool,
}

impl Source {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let open = Box::new(|| Ok(Box::new(Cursor::new(bytes)) as Reader));
        Self {
            name: "the input".into(),
            index: 0,
            is_one_of_many: false,
            part: Part::default(),
            is_text: false,
            open,
        }
    }

    /// `progress` counts the bytes taken from the source itself.
    pub(super) fn into_text(
        self,
        encoding: &Encoding,
        progress: Arc<AtomicU64>,
    ) -> Result<Text, ScanError> {
        let name = self.name;
        let raw = (self.open)().map_err(|error| ScanError::Read { name: name.clone(), error })?;
        let (mut reader, mut format): (Reader, _) = (Box::new(Counted { raw, progress }), None);
        let mut codec = encoding.name.as_deref().filter(|_| !self.is_text);
        if self.part.offset == 0 && !self.is_text {
            let head = peek(&mut reader).map_err(|error| failure(&name, None, 0, error))?;
            (reader, format) = decompress(&name, reader, &head)?;
            let head = peek(&mut reader).map_err(|error| failure(&name, format, 0, error))?;
            codec = codec.or(wide_encoding(&head));
        }
        let foreign = codec.filter(|&codec| codec != "utf-8");
        if let Some(codec) = foreign {
            let decoder =
                (encoding.codecs)(codec).map_err(|error| ScanError::Read { name, error })?;
            reader =
                Box::new(Transcoded { reader, decoder, pending: Cursor::default(), ended: false });
        }
        Ok(Text { reader, format, transcoded: foreign.is_some(), strict: codec.is_some() })
    }
}

/// The first bytes, which `reader` will give again.
fn peek(reader: &mut Reader) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(6).read_to_end(&mut head)?;
    let rest = std::mem::replace(reader, Box::new(io::empty()));
    *reader = Box::new(Cursor::new(head.clone()).chain(rest));
    Ok(head)
}

fn decompress(
    name: &str,
    reader: Reader,
    head: &[u8],
) -> Result<(Reader, Option<&'static str>), ScanError> {
    let unsupported = |format| Err(ScanError::Format { name: name.into(), format });
    match head {
        // The second is a skippable frame, which Lichess dumps can begin with.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            let decoder = zstd::Decoder::new(reader).and_then(|mut decoder| {
                decoder.window_log_max(usize::BITS.min(32) - 1)?;
                Ok(decoder)
            });
            Ok((Box::new(decoder.map_err(|error| failure(name, None, 0, error))?), Some("zstd")))
        }
        [0x1F, 0x8B, ..] => Ok((Box::new(flate2::read::MultiGzDecoder::new(reader)), Some("gzip"))),
        [b'B', b'Z', b'h', ..] => {
            Ok((Box::new(bzip2::read::MultiBzDecoder::new(reader)), Some("bzip2")))
        }
        [b'P', b'K', 3, 4, ..] => unsupported("zip"),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => unsupported("xz"),
        [b'7', b'z', 0xBC, 0xAF, ..] => unsupported("7z"),
        [b'R', b'a', b'r', b'!', ..] => unsupported("RAR"),
        _ => Ok((reader, None)),
    }
}

/// By the byte-order mark, or by the zeros that pad the ASCII with which every PGN file begins.
fn wide_encoding(head: &[u8]) -> Option<&'static str> {
    match head {
        [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, 1..=255, 0] => Some("utf-32-le"),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, 0, 0] => Some("utf-32-be"),
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some("utf-16-le"),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some("utf-16-be"),
        _ => None,
    }
}

/// Marks an error as not the decompressor's own, as it passes through one.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Outside(io::Error);

fn outside(error: io::Error) -> io::Error {
    // Only the system's own interruptions are retried.
    let kind = if error.raw_os_error().is_some() { error.kind() } else { io::ErrorKind::Other };
    io::Error::new(kind, Outside(error))
}

/// Tells a failed read from damaged data.
pub(super) fn failure(
    name: &str,
    format: Option<&'static str>,
    offset: u64,
    error: io::Error,
) -> ScanError {
    match (error.downcast::<Outside>(), format) {
        (Err(error), Some(format)) => {
            ScanError::Archive { name: name.into(), format, offset, error }
        }
        (Ok(Outside(error)) | Err(error), _) => ScanError::Read { name: name.into(), error },
    }
}

struct Counted {
    raw: Reader,
    progress: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer).map_err(outside)?;
        self.progress.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

struct Transcoded {
    reader: Reader,
    decoder: Decoder,
    pending: Cursor<Vec<u8>>,
    ended: bool,
}

impl Read for Transcoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.pending.read(buffer)?;
            if count > 0 || self.ended || buffer.is_empty() {
                return Ok(count);
            }
            let count = self.reader.read(buffer)?;
            self.pending = Cursor::new((self.decoder)(&buffer[..count]).map_err(outside)?);
            self.ended = count == 0;
        }
    }
}
