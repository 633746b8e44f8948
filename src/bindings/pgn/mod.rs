//! `pieceworks._core.pgn`. The public interface over it is Python, in `pieceworks.pgn`.

mod copies;
mod filter;
mod games;
mod given;
mod input;
mod notes;
mod tally;
mod tree;
mod writing;

use pyo3::prelude::*;

pub use input::PyInput;
pub use notes::{EvalPair, eval_pair};
use pgn::{Game, GameResult, Speed};
use tactics::Themes;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("ENDINGS", Game::ENDINGS.map(|ending| ending.name()))?;
    module.add("MOTIFS", Vec::from_iter(Themes::MOTIFS.names()))?;
    module.add("RESULTS", GameResult::ALL.map(GameResult::as_str))?;
    module.add("SPEEDS", Speed::ALL.map(Speed::name))?;
    module.add_class::<PyInput>()?;
    module.add_class::<games::PyRecord>()?;
    module.add_class::<games::Reader>()?;
    module.add_class::<given::PyGivenGame>()?;
    module.add_class::<tally::Counter>()?;
    module.add_class::<tree::PyTree>()?;
    module.add_function(wrap_pyfunction!(copies::copy_games, module)?)?;
    module.add_function(wrap_pyfunction!(filter::check_conditions, module)?)?;
    module.add_function(wrap_pyfunction!(filter::date_range, module)?)?;
    module.add_function(wrap_pyfunction!(filter::is_known_variant, module)?)?;
    module.add_function(wrap_pyfunction!(input::check_table, module)?)?;
    module.add_function(wrap_pyfunction!(input::find_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(writing::decided_result, module)?)?;
    module.add_function(wrap_pyfunction!(crate::args::check_version, module)?)
}
