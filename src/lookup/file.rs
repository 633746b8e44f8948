//! Reading parts of a file, from any thread.
//!
//! Nothing is mapped into memory: a mapped file that shrinks or whose disk fails kills the process.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// A book or a table that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {error}", path.display())]
    Read { path: PathBuf, error: io::Error },
    #[error("{} is damaged, or is not {expected}: {cause}", path.display())]
    Damaged { path: PathBuf, expected: &'static str, cause: &'static str },
}

/// A [`FileError`] that has no path yet.
#[derive(Debug)]
pub enum Fault {
    Read(io::Error),
    Damaged(&'static str),
}

pub const CUT_OFF: Fault = Fault::Damaged("it is cut off");

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { CUT_OFF } else { Self::Read(error) }
    }
}

impl Fault {
    #[cold]
    pub fn in_file(self, path: &Path, expected: &'static str) -> FileError {
        match self {
            Self::Read(error) => FileError::Read { path: path.into(), error },
            Self::Damaged(cause) => FileError::Damaged { path: path.into(), expected, cause },
        }
    }
}

/// Where the bytes of a file are.
pub enum Storage {
    Memory(Vec<u8>),
    Open(File),
    /// Opened for each read, to spare a descriptor.
    Closed(PathBuf),
}

impl Storage {
    /// Opens a file, and gives its size.
    pub fn open(path: &Path) -> Result<(Self, u64), Fault> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(Fault::Damaged("it is not a regular file"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok((Self::Open(file), size))
    }

    /// `length` bytes from `start`, for which `buffer` is used if they must be read.
    #[inline]
    pub fn get<'a>(
        &'a self,
        start: u64,
        length: usize,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Fault> {
        match self {
            Self::Memory(bytes) => {
                let rest = usize::try_from(start).ok().and_then(|start| bytes.get(start..));
                rest.and_then(|rest| rest.get(..length)).ok_or(CUT_OFF)
            }
            Self::Open(file) => read(file, start, length, buffer),
            Self::Closed(path) => read(&File::open(path)?, start, length, buffer),
        }
    }
}

fn read<'a>(
    file: &File,
    start: u64,
    length: usize,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8], Fault> {
    buffer.resize(length, 0);
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, start)?;
    #[cfg(windows)]
    if std::os::windows::fs::FileExt::seek_read(file, buffer, start)? < length {
        return Err(CUT_OFF);
    }
    Ok(buffer)
}
