//! `pieceworks._core.ml`.

mod actions;
mod args;
mod batches;
mod encode;
mod env;
mod position_batches;
mod search;
mod stored;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batches::Batcher>()?;
    module.add_class::<position_batches::PositionBatcher>()?;
    module.add_class::<env::PyEnv>()?;
    module.add_class::<search::PySearch>()?;
    module.add_function(wrap_pyfunction!(actions::action_names, module)?)?;
    module.add_function(wrap_pyfunction!(actions::actions_to_moves, module)?)?;
    module.add_function(wrap_pyfunction!(actions::moves_to_actions, module)?)?;
    module.add_function(wrap_pyfunction!(actions::action_to_move, module)?)?;
    module.add_function(wrap_pyfunction!(actions::move_to_action, module)?)?;
    module.add_function(wrap_pyfunction!(position_batches::is_derived_column, module)?)?;
    module.add_function(wrap_pyfunction!(env::rewards, module)?)?;
    module.add_function(wrap_pyfunction!(encode::encode, module)?)?;
    module.add_function(wrap_pyfunction!(encode::planes_seen_by, module)?)
}
