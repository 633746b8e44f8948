//! `pieceworks._core.frame`: tables in and out, through Arrow's C interface.

mod analyses;
mod games;
mod positions;
mod table;

pub use analyses::in_memory;
pub use positions::position_job;
use pyo3::prelude::*;
pub use table::PyTable;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<table::Batches>()?;
    module.add_class::<table::PyTable>()?;
    module.add_function(wrap_pyfunction!(super::positions::holds_objects, module)?)?;
    module.add_function(wrap_pyfunction!(analyses::analyses_table, module)?)?;
    module.add_function(wrap_pyfunction!(positions::read_boards, module)?)?;
    module.add_function(wrap_pyfunction!(positions::positions_table, module)?)?;
    module.add_function(wrap_pyfunction!(games::games_table, module)?)
}
