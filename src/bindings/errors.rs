//! The one place where the core's errors become Python exceptions.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::parallel::Stopped;

import_exception!(pieceworks._errors, PieceworksError);
import_exception!(pieceworks._errors, FenError);
import_exception!(pieceworks._errors, MoveError);
import_exception!(pieceworks._errors, PgnError);
import_exception!(pieceworks._errors, RulesError);
import_exception!(pieceworks._errors, TileError);
import_exception!(pieceworks._errors, ActionError);
import_exception!(pieceworks._errors, LimitError);

impl From<Stopped> for PyErr {
    fn from(_: Stopped) -> Self {
        PyKeyboardInterrupt::new_err(())
    }
}
