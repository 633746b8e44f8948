//! `pieceworks._core.input`: sources and sinks as Python describes them, and a pass as it drives one.

mod reading;
mod segment;
mod sink;
mod table;

use pyo3::prelude::*;

pub use reading::{Reading, on_error};
pub use segment::{Segment, encoding};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<sink::PyCompressor>()
}
