//! The one place where the core's errors become Python exceptions.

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
pub fn private_error(class: &str, message: String) -> PyErr {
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

impl Raise for OutOfMemory {
    #[cold]
    fn raised(self) -> PyErr {
        PyMemoryError::new_err(self.to_string())
    }
}

impl Raise for Box<chess::FenError> {
    fn raised(self) -> PyErr {
        FenError::new_err(self.to_string())
    }
}

impl Raise for chess::FenFault {
    fn raised(self) -> PyErr {
        FenError::new_err(format!("invalid position: {self}"))
    }
}

impl Raise for chess::RulesError {
    fn raised(self) -> PyErr {
        RulesError::new_err(self.to_string())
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

impl Raise for ReadError {
    fn raised(self) -> PyErr {
        let message = self.to_string();
        match self {
            // Given a number, `OSError` picks the subclass that fits.
            Self::Read { name, error } => match error.raw_os_error() {
                Some(number) => PyOSError::new_err((number, error.kind().to_string(), name)),
                None => error.into(),
            },
            Self::Archive { .. } => private_error("ArchiveError", message),
            Self::Format { wanted: "PGN", .. } => PgnError::new_err(message),
            Self::Format { .. } | Self::Malformed { .. } => PieceworksError::new_err(message),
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

impl Raise for tables::TooWide {
    fn raised(self) -> PyErr {
        LimitError::new_err(self.to_string())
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
            lookup::FileError::Read { path, error } => match error.raw_os_error() {
                Some(number) => {
                    PyOSError::new_err((number, error.kind().to_string(), path.into_os_string()))
                }
                None => error.into(),
            },
            damaged => private_error("DamagedFileError", damaged.to_string()),
        }
    }
}

impl Raise for frame::ColumnError {
    fn raised(self) -> PyErr {
        PieceworksError::new_err(self.to_string())
    }
}

impl Raise for PositionFault {
    fn raised(self) -> PyErr {
        FenError::new_err(self.to_string())
    }
}

impl Raise for ml::chess::Inexpressible {
    fn raised(self) -> PyErr {
        ActionError::new_err(self.to_string())
    }
}

impl Raise for ml::chess::RowError {
    fn raised(self) -> PyErr {
        match self {
            ml::chess::RowError::Fen(error) => error.raised(),
            ml::chess::RowError::Inexpressible(error) => error.raised(),
        }
    }
}

impl Raise for ml::chess::StartError {
    fn raised(self) -> PyErr {
        match self {
            ml::chess::StartError::Inexpressible(error) => error.raised(),
            ml::chess::StartError::Over(_) => FenError::new_err(self.to_string()),
        }
    }
}

impl Raise for mahjong::TileError {
    fn raised(self) -> PyErr {
        TileError::new_err(self.to_string())
    }
}

impl Raise for mahjong::ActionError {
    fn raised(self) -> PyErr {
        ActionError::new_err(self.to_string())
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
