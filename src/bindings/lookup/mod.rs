//! `pieceworks._core.lookup`: books, endgame tables and the text of UCI.

mod polyglot;
mod syzygy;
mod uci;

use pyo3::prelude::*;

pub use syzygy::PyTablebase;
pub use uci::PySearch;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<polyglot::PyBook>()?;
    module.add_class::<PyTablebase>()?;
    module.add_class::<uci::Listener>()?;
    module.add_class::<PySearch>()?;
    module.add_function(wrap_pyfunction!(polyglot::write_book, module)?)?;
    module.add_function(wrap_pyfunction!(uci::is_remark, module)?)?;
    module.add_function(wrap_pyfunction!(uci::judgement, module)?)
}
