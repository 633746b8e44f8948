//! The one place where the core's errors become Python exceptions.

use std::ffi::OsString;
use std::io;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::callbacks::callback;
use base::memory::OutOfMemory;
use base::parallel::Stopped;
use input::{PassError, ReadError};
use tables::positions::{BadRow, PositionFault};

import_exception!(pieceworks, PieceworksError);
import_exception!(pieceworks, FenError);
import_exception!(pieceworks, MoveError);
import_exception!(pieceworks, PgnError);
import_exception!(pieceworks, RulesError);
import_exception!(pieceworks, TileError);
import_exception!(pieceworks, ActionError);
import_exception!(pieceworks, LimitError);

/// An error of the core, as Python sees it.
pub trait Raise {
    fn raised(self) -> PyErr;
}

impl Raise for PyErr {
    fn raised(self) -> PyErr {
        self
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Raise> OrRaise<T> for Result<T, E> {
    #[inline(always)]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(E::raised)
    }
}

/// An exception of a class that has no public name.
fn private_error(class: &str, message: String) -> PyErr {
    Python::attach(|py| {
        callback(py, class, (message,)).map_or_else(|error| error, PyErr::from_value)
    })
}

/// The same error, led by its place among many, which also becomes its `index`.
#[cold]
pub fn at_index(py: Python<'_>, noun: &str, index: usize, error: impl Raise) -> PyErr {
    let error = error.raised();
    let value = error.value(py);
    let placed = value.setattr("args", (format!("{noun} {index}: {value}"),));
    placed.and_then(|()| value.setattr("index", index)).err().unwrap_or(error)
}

impl Raise for Stopped {
    fn raised(self) -> PyErr {
        PyKeyboardInterrupt::new_err(())
    }
}

raised_as!(PyMemoryError: OutOfMemory);
raised_as!(FenError: Box<chess::FenError>, PositionFault);
raised_as!(RulesError: chess::RulesError);
raised_as!(LimitError: tables::TooWide);
raised_as!(PieceworksError: frame::ColumnError);
raised_as!(ActionError: ml::chess::Inexpressible, mahjong::ActionError);
raised_as!(TileError: mahjong::TileError);

impl Raise for chess::FenFault {
    fn raised(self) -> PyErr {
        FenError::new_err(format!("invalid position: {self}"))
    }
}

/// The `PgnError` of a bad game, with its place as attributes.
pub fn game_fault(py: Python<'_>, fault: &pgn::PgnError) -> PyErr {
    let message = fault.to_string();
    let error = if fault.cause.is_limit() {
        private_error("GameLimitError", message)
    } else {
        PgnError::new_err(message)
    };
    let value = error.value(py);
    let numbers = [("game", fault.game), ("line", fault.line), ("offset", fault.offset)];
    let placed = numbers.into_iter().try_for_each(|(name, number)| value.setattr(name, number));
    placed.and_then(|()| value.setattr("token", &fault.token)).err().unwrap_or(error)
}

impl Raise for pgn::PgnError {
    fn raised(self) -> PyErr {
        Python::attach(|py| game_fault(py, &self))
    }
}

/// Given a number, `OSError` picks the subclass that fits.
fn os_error(error: io::Error, file: OsString) -> PyErr {
    match error.raw_os_error() {
        Some(number) => PyOSError::new_err((number, error.kind().to_string(), file)),
        None => error.into(),
    }
}

const TABLE_ADVICE: &str =
    ": read it with from_table(path, moves=...), or give --moves to convert or filter";

impl Raise for ReadError {
    fn raised(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::Read { name, error } => os_error(error, name.into()),
            Self::Archive { .. } => private_error("ArchiveError", message),
            Self::Format { wanted: "PGN", found, .. } if found.starts_with("Parquet") => {
                PgnError::new_err(message + TABLE_ADVICE)
            }
            Self::Format { wanted: "PGN", .. } => PgnError::new_err(message),
            Self::Format { .. } | Self::Malformed { .. } => PieceworksError::new_err(message),
            Self::PastLimit { .. } => LimitError::new_err(message),
            Self::Stopped(stopped) => stopped.raised(),
        }
    }
}

impl<F: Raise> Raise for PassError<F> {
    fn raised(self) -> PyErr {
        match self {
            Self::Fault(fault) => (*fault).raised(),
            Self::Read(error) => error.raised(),
        }
    }
}

impl Raise for std::convert::Infallible {
    fn raised(self) -> PyErr {
        match self {}
    }
}

impl Raise for BadRow {
    fn raised(self) -> PyErr {
        Python::attach(|py| at_index(py, "row", self.row, self.fault))
    }
}

impl Raise for lookup::FileError {
    fn raised(self) -> PyErr {
        match self {
            Self::Read { path, error } => os_error(error, path.into()),
            damaged => private_error("DamagedFileError", damaged.to_string()),
        }
    }
}

impl Raise for ml::chess::RowError {
    fn raised(self) -> PyErr {
        match self {
            Self::Fen(error) => error.raised(),
            Self::Inexpressible(error) => error.raised(),
        }
    }
}

impl Raise for ml::chess::StartError {
    fn raised(self) -> PyErr {
        match self {
            Self::Inexpressible(error) => error.raised(),
            Self::Over(_) => FenError::new_err(self.to_string()),
        }
    }
}

impl Raise for mahjong::LogError {
    fn raised(self) -> PyErr {
        use mahjong::LogError::{Action, Seat, TooLong, Wall};
        let message = self.to_string();
        match self {
            TooLong(_) => LimitError::new_err(message),
            Wall(_) => TileError::new_err(message),
            Action { .. } | Seat { .. } => ActionError::new_err(message),
            _ => PieceworksError::new_err(message),
        }
    }
}
