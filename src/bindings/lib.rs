//! The only code that knows Python: conversions, errors and releasing the GIL. No rules live here.

#[macro_use]
mod macros;

mod args;
mod arrays;
mod arrow;
mod busy;
mod callbacks;
mod chess;
mod detach;
mod engine;
mod env;
mod errors;
mod frame;
mod input;
mod lookup;
mod mahjong;
mod ml;
mod pgn;
mod pickling;
mod positions;

use pyo3::prelude::*;

/// Adds `pieceworks._core.<name>`, importable like any other module.
fn submodule(
    core: &Bound<'_, PyModule>,
    name: &str,
    register: fn(&Bound<'_, PyModule>) -> PyResult<()>,
) -> PyResult<()> {
    let py = core.py();
    let path = format!("pieceworks._core.{name}");
    let module = PyModule::new(py, &path)?;
    register(&module)?;
    py.import("sys")?.getattr("modules")?.set_item(path, &module)?;
    core.setattr(name, module)
}

/// The compiled core. Import from `pieceworks` and its public modules instead.
// The count of references to a shared `Move` is raised in place, which only the GIL makes safe.
#[pymodule(gil_used = true)]
fn _core(core: &Bound<'_, PyModule>) -> PyResult<()> {
    core.setattr("__version__", env!("CARGO_PKG_VERSION"))?;
    core.add_function(wrap_pyfunction!(callbacks::connect, core)?)?;
    submodule(core, "chess", chess::register)?;
    submodule(core, "input", input::register)?;
    submodule(core, "pgn", pgn::register)?;
    submodule(core, "lookup", lookup::register)?;
    submodule(core, "engine", engine::register)?;
    submodule(core, "frame", frame::register)?;
    submodule(core, "mahjong", mahjong::register)?;
    submodule(core, "ml", ml::register)?;
    Ok(())
}
