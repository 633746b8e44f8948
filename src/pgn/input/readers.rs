//! Layers around a reader: looking ahead, counting, transcoding, and telling errors apart.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::ScanError;

pub type Reader = Box<dyn Read + Send>;

/// Turns bytes into UTF-8, a piece at a time. What it cannot decode comes out as invalid UTF-8.
/// An empty piece is the end.
pub type Decoder = Box<dyn FnMut(&[u8]) -> io::Result<Vec<u8>> + Send>;

/// Enough to tell every kind of file.
const HEAD_BYTES: u64 = 512;

/// Ends as an earlier read did.
struct Ended(Option<io::Error>);

impl Read for Ended {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// The first bytes, which `reader` will give again, and after them any error that came.
pub fn peek(reader: &mut Reader) -> Vec<u8> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    let read = reader.take(HEAD_BYTES).read_to_end(&mut head);
    let goes_on = read.as_ref().is_ok_and(|&count| count as u64 == HEAD_BYTES);
    let ended: Reader = Box::new(Ended(read.err()));
    let rest = if goes_on { std::mem::replace(reader, ended) } else { ended };
    *reader = Box::new(Cursor::new(head.clone()).chain(rest));
    head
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
pub fn failure(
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

pub struct Counted {
    pub raw: Reader,
    pub progress: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer).map_err(outside)?;
        self.progress.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

pub struct Transcoded {
    reader: Reader,
    decoder: Decoder,
    pending: Cursor<Vec<u8>>,
    ended: bool,
}

impl Transcoded {
    pub fn new(reader: Reader, decoder: Decoder) -> Self {
        Self { reader, decoder, pending: Cursor::default(), ended: false }
    }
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
