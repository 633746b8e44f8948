//! `pieceworks._core.chess`

mod board;
mod enums;
mod moves;
mod pieces;
mod rules;
mod shortcuts;
mod squares;
mod strategies;
mod verdict;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub use board::PyBoard;
pub use moves::{MoveArg, move_list};
#[allow(unused_imports)]
pub use rules::{PyRules, RulesArg};
pub use verdict::PyVerdict;

/// What `__reduce__` returns: a callable and its arguments.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>;

/// Pickles a value as a call of its own class.
pub fn reduce<'py, T: pyo3::PyTypeInfo>(
    py: Python<'py>,
    arguments: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> Reduced<'py> {
    Ok((py.get_type::<T>().into_any(), arguments.into_pyobject(py)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("STARTING_FEN", crate::chess::STARTING_FEN)?;
    module.add_class::<squares::PySquare>()?;
    module.add_class::<squares::PyDirection>()?;
    module.add_class::<moves::PyMove>()?;
    module.add_class::<strategies::PyStrategy>()?;
    module.add_class::<strategies::Unlimited>()?;
    module.add_class::<strategies::Limited>()?;
    module.add_class::<strategies::Pawn>()?;
    module.add_class::<pieces::PyPieceKind>()?;
    module.add_class::<pieces::PyPiece>()?;
    module.add_class::<rules::PyRules>()?;
    module.add_class::<PyVerdict>()?;
    module.add_class::<verdict::PyOutcome>()?;
    module.add_class::<PyBoard>()?;
    shortcuts::install(module.py())
}
