//! From bytes to text. Compression, encodings and other kinds of file are all recognised by content.

use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::compression::decompress;
use crate::encoding::{Detected, Encoding, Transcoded, wide_encoding};
use crate::error::ReadError;
use crate::readers::{Counted, Meter, Named, Reader, peek};

const UNPACK: &str = "which cannot be read: unpack it first, or use zstd, gzip, bzip2 or zip";
const NESTED: &str = "packed once more, which cannot be read: unpack it first";
const OTHER: &str = "";

/// Signatures, names and what to do about each, if anything can be done.
const BINARY: [(&[u8], &str, &str); 19] = [
    (b"\xFD7zXZ", "xz", UNPACK),
    (b"7z\xBC\xAF", "7z", UNPACK),
    (b"Rar!", "RAR", UNPACK),
    (b"\x04\x22\x4D\x18", "LZ4", UNPACK),
    (b"PK\x03\x04", "zip", NESTED),
    (b"\x1F\x8B", "gzip", NESTED),
    (b"BZh9", "bzip2", NESTED),
    (b"\x28\xB5\x2F\xFD", "zstd", NESTED),
    (b"PAR1", "Parquet", OTHER),
    (b"ARROW1", "Arrow", OTHER),
    (b"SQLite format 3\0", "SQLite", OTHER),
    (b"\x93NUMPY", "NumPy", OTHER),
    (b"\x89HDF", "HDF5", OTHER),
    (b"%PDF-", "PDF", OTHER),
    (b"\x89PNG", "PNG", OTHER),
    (b"\xFF\xD8\xFF", "JPEG", OTHER),
    (b"GIF8", "GIF", OTHER),
    (b"\xD0\xCF\x11\xE0", "Microsoft Office", OTHER),
    (b"\x7FELF", "ELF", OTHER),
];

/// What a file is that holds no text.
fn binary_format(head: &[u8], wanted: &str) -> Option<String> {
    let known = BINARY.iter().find(|format| head.starts_with(format.0));
    let pickle = matches!(head, [0x80, 2..=5, ..]).then_some(("pickle", OTHER));
    Some(match known.map(|format| (format.1, format.2)).or(pickle)? {
        (format, OTHER) => format!("{format} data, not {wanted}"),
        (format, advice) => format!("{format} data, {advice}"),
    })
}

/// A file, a stream or a range of bytes, not yet opened.
pub struct Bytes {
    pub open: Box<dyn FnOnce() -> io::Result<Reader> + Send>,
    /// Where a zip archive can be read in place.
    pub path: Option<PathBuf>,
    pub encoding: Encoding,
    /// Whether they are UTF-8 already, whatever encoding was named.
    pub is_text: bool,
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        let open = Box::new(|| Ok(Box::new(Cursor::new(bytes)) as Reader));
        Self { open, path: None, encoding: Encoding::default(), is_text: false }
    }
}

pub struct Text {
    pub name: String,
    /// [`ReadError::of`] takes its errors.
    pub reader: Reader,
    /// The first bytes that `reader` will give. None of a part that begins within its file.
    pub head: Vec<u8>,
    /// Whether bytes that are not UTF-8 are a fault.
    pub is_strict: bool,
    pub meter: Arc<Meter>,
}

pub enum Opened {
    Text(Text),
    Zip(Reader),
}

impl Bytes {
    /// `offset` is the place in the file at which the bytes begin. Only its start shows its format.
    pub(crate) fn open(
        self,
        name: &str,
        offset: u64,
        wanted: &'static str,
        meter: &Arc<Meter>,
        is_in_archive: bool,
    ) -> Result<Opened, ReadError> {
        let failed = |error| ReadError::of(name, error);
        let named = |reader, compression| -> Reader {
            Box::new(Named { reader, name: name.into(), compression, offset })
        };
        let head_of = |reader: &mut Reader| if offset == 0 { peek(reader) } else { Vec::new() };
        let raw = (self.open)().map_err(failed)?;
        let counted = if is_in_archive { Arc::default() } else { meter.clone() };
        let mut reader: Reader = Box::new(Counted { raw, meter: counted });
        let mut head = head_of(&mut reader);
        let mut codec = None;
        let mut compression = None;
        if !self.is_text {
            if !is_in_archive && matches!(head[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
            {
                return Ok(Opened::Zip(named(reader, None)));
            }
            (reader, compression) = decompress(reader, &head).map_err(failed)?;
            head = head_of(&mut reader);
            codec = self.encoding.name.as_deref().or(wide_encoding(&head));
        }
        if let Some(found) = binary_format(&head, wanted) {
            return Err(ReadError::Format { name: name.into(), found, wanted });
        }
        reader = match codec {
            None => Box::new(Detected::new(reader, name.into(), meter.clone())),
            Some("utf-8") => reader,
            Some(codec) => {
                Box::new(Transcoded::new(reader, (self.encoding.codecs)(codec).map_err(failed)?))
            }
        };
        if compression.is_some() || codec.is_some_and(|codec| codec != "utf-8") {
            meter.is_converted.store(true, Relaxed);
        }
        let mut reader = named(reader, compression);
        let head = head_of(&mut reader);
        let is_strict = codec.is_some();
        Ok(Opened::Text(Text { name: name.into(), reader, head, is_strict, meter: meter.clone() }))
    }
}
