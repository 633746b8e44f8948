//! `pieceworks._core.pgn`. The public interface over it is Python, in `pieceworks._pgn`.

mod games;
mod input;
mod reading;

use pyo3::prelude::*;

pub use input::PyInput;
pub use reading::Reading;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyInput>()?;
    module.add_class::<games::PyRecord>()?;
    module.add_class::<games::Reader>()?;
    module.add_function(wrap_pyfunction!(games::clocks, module)?)?;
    module.add_function(wrap_pyfunction!(games::evals, module)?)?;
    module.add_function(wrap_pyfunction!(input::find_cuts, module)?)
}
