//! Layers around a reader: looking ahead, counting, and telling errors apart.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::error::ReadError;

pub type Reader = Box<dyn Read + Send>;

/// What the readers of one pass tell of their work, from any thread.
#[derive(Debug, Default)]
pub struct Meter {
    /// Taken from the sources, before decompression.
    pub bytes: AtomicU64,
    /// Whether the text of any source differs from its bytes.
    pub is_converted: AtomicBool,
    /// What to tell the user of the first source that is in doubt as a whole, as by its encoding.
    pub doubt: OnceLock<String>,
}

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

pub fn outside(error: io::Error) -> io::Error {
    // Only the system's own interruptions are retried.
    let kind = if error.raw_os_error().is_some() { error.kind() } else { io::ErrorKind::Other };
    io::Error::new(kind, Outside(error))
}

pub struct Counted {
    pub raw: Reader,
    pub meter: Arc<Meter>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer).map_err(outside)?;
        self.meter.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// Gives each error its source's name, and tells a failed read from damaged data.
pub struct Named {
    pub reader: Reader,
    pub name: String,
    pub compression: Option<&'static str>,
    pub offset: u64,
}

impl Read for Named {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer).map_err(|error| {
            let kind = error.kind();
            let error = match (error.downcast::<Outside>(), self.compression) {
                (Err(error), Some(format)) => {
                    let name = self.name.clone();
                    ReadError::Archive { name, format, offset: self.offset, error }
                }
                (Ok(Outside(error)) | Err(error), _) => ReadError::of(&self.name, error),
            };
            io::Error::new(kind, error)
        })?;
        self.offset += count as u64;
        Ok(count)
    }
}
