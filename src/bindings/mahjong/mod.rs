//! `pieceworks._core.mahjong`.

mod action;
mod advice;
mod args;
mod classes;
mod data;
mod env;
mod hand;
mod notes;
mod outline;
mod policies;
mod records;
mod shanten;
mod table;
mod tile;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MOST_NOTE_BYTES", mahjong::notes::MAX_BYTES)?;
    module.add_class::<action::PyAction>()?;
    module.add_class::<data::Batcher>()?;
    module.add_class::<data::Reader>()?;
    module.add_function(wrap_pyfunction!(data::deals_table, module)?)?;
    module.add_class::<env::PyEnv>()?;
    module.add_class::<hand::PyHand>()?;
    module.add_class::<table::PyTable>()?;
    module.add_class::<classes::PyMeld>()?;
    module.add_class::<classes::PyTile>()?;
    module.add_function(wrap_pyfunction!(shanten::shanten, module)?)?;
    module.add_function(wrap_pyfunction!(policies::greedy_action, module)?)?;
    module.add_function(wrap_pyfunction!(policies::expert_action, module)?)?;
    module.add_function(wrap_pyfunction!(advice::review_table, module)?)?;
    module.add_function(wrap_pyfunction!(args::changed_fan, module)?)?;
    module.add_function(wrap_pyfunction!(tile::tiles, module)?)
}
