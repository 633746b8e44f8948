//! The one place where the core's errors become Python exceptions.

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::memory::OutOfMemory;
use crate::parallel::Stopped;
use crate::{chess, frame, lookup, mahjong, ml, pgn};

import_exception!(pieceworks._errors, PieceworksError);
import_exception!(pieceworks._errors, FenError);
import_exception!(pieceworks._errors, MoveError);
import_exception!(pieceworks._errors, PgnError);
import_exception!(pieceworks._errors, RulesError);
import_exception!(pieceworks._errors, TileError);
import_exception!(pieceworks._errors, ActionError);
import_exception!(pieceworks._errors, LimitError);
import_exception!(pieceworks._errors, _ArchiveError);
import_exception!(pieceworks._errors, _DamagedFileError);
import_exception!(pieceworks._errors, _GameLimitError);

/// The same error, led by its place among many, which also becomes its `index`.
#[cold]
pub fn at_index(py: Python<'_>, noun: &str, index: usize, error: impl Into<PyErr>) -> PyErr {
    let error = error.into();
    let value = error.value(py);
    let placed = value.setattr("args", (format!("{noun} {index}: {value}"),));
    placed.and_then(|()| value.setattr("index", index)).err().unwrap_or(error)
}

impl From<Stopped> for PyErr {
    fn from(_: Stopped) -> Self {
        PyKeyboardInterrupt::new_err(())
    }
}

impl From<OutOfMemory> for PyErr {
    #[cold]
    fn from(error: OutOfMemory) -> Self {
        PyMemoryError::new_err(error.to_string())
    }
}

impl From<Box<chess::FenError>> for PyErr {
    fn from(error: Box<chess::FenError>) -> Self {
        FenError::new_err(error.to_string())
    }
}

impl From<chess::FenFault> for PyErr {
    fn from(fault: chess::FenFault) -> Self {
        FenError::new_err(format!("invalid position: {fault}"))
    }
}

impl From<chess::RulesError> for PyErr {
    fn from(error: chess::RulesError) -> Self {
        RulesError::new_err(error.to_string())
    }
}

/// The `PgnError` of a bad game, with its place as attributes.
pub fn game_fault(py: Python<'_>, fault: &pgn::PgnError) -> PyErr {
    let message = fault.to_string();
    let error = if fault.cause.is_limit() {
        _GameLimitError::new_err(message)
    } else {
        PgnError::new_err(message)
    };
    let value = error.value(py);
    let numbers = [("game", fault.game), ("line", fault.line), ("offset", fault.offset)];
    let placed = numbers.into_iter().try_for_each(|(name, number)| value.setattr(name, number));
    placed.and_then(|()| value.setattr("token", &fault.token)).err().unwrap_or(error)
}

impl From<pgn::ScanError> for PyErr {
    fn from(error: pgn::ScanError) -> Self {
        use pgn::ScanError::*;
        let message = error.to_string();
        match error {
            Game(fault) => Python::attach(|py| game_fault(py, &fault)),
            // Given a number, `OSError` picks the subclass that fits.
            Read { name, error } => match error.raw_os_error() {
                Some(number) => PyOSError::new_err((number, error.kind().to_string(), name)),
                None => error.into(),
            },
            Archive { .. } => _ArchiveError::new_err(message),
            Format { .. } => PgnError::new_err(message),
            Table { .. } => PieceworksError::new_err(message),
            TooWide => LimitError::new_err(message),
            Stopped(stopped) => stopped.into(),
        }
    }
}

impl From<lookup::FileError> for PyErr {
    fn from(error: lookup::FileError) -> Self {
        match error {
            lookup::FileError::Read { path, error } => match error.raw_os_error() {
                Some(number) => {
                    PyOSError::new_err((number, error.kind().to_string(), path.into_os_string()))
                }
                None => error.into(),
            },
            damaged => _DamagedFileError::new_err(damaged.to_string()),
        }
    }
}

impl From<crate::frame::ColumnError> for PyErr {
    fn from(error: crate::frame::ColumnError) -> Self {
        PieceworksError::new_err(error.to_string())
    }
}

impl From<frame::PositionFault> for PyErr {
    fn from(fault: frame::PositionFault) -> Self {
        FenError::new_err(fault.to_string())
    }
}

impl From<ml::chess::BatchError> for PyErr {
    fn from(error: ml::chess::BatchError) -> Self {
        match error {
            ml::chess::BatchError::Scan(error) => error.into(),
            ml::chess::BatchError::Memory(_) => PyMemoryError::new_err(error.to_string()),
            ml::chess::BatchError::Stopped(stopped) => stopped.into(),
        }
    }
}

impl From<ml::chess::Inexpressible> for PyErr {
    fn from(error: ml::chess::Inexpressible) -> Self {
        ActionError::new_err(error.to_string())
    }
}

impl From<ml::chess::RowError> for PyErr {
    fn from(error: ml::chess::RowError) -> Self {
        match error {
            ml::chess::RowError::Fen(error) => error.into(),
            ml::chess::RowError::Inexpressible(error) => error.into(),
        }
    }
}

impl From<ml::chess::StartError> for PyErr {
    fn from(error: ml::chess::StartError) -> Self {
        match error {
            ml::chess::StartError::Inexpressible(error) => error.into(),
            ml::chess::StartError::Over(_) => FenError::new_err(error.to_string()),
        }
    }
}

impl From<mahjong::TileError> for PyErr {
    fn from(error: mahjong::TileError) -> Self {
        TileError::new_err(error.to_string())
    }
}

impl From<mahjong::ActionError> for PyErr {
    fn from(error: mahjong::ActionError) -> Self {
        ActionError::new_err(error.to_string())
    }
}

impl From<mahjong::LogError> for PyErr {
    fn from(error: mahjong::LogError) -> Self {
        use mahjong::LogError::{Action, Seat, TooLong, Wall};
        let message = error.to_string();
        match error {
            TooLong(_) => LimitError::new_err(message),
            Wall(_) => TileError::new_err(message),
            Action { .. } | Seat { .. } => ActionError::new_err(message),
            _ => PieceworksError::new_err(message),
        }
    }
}
