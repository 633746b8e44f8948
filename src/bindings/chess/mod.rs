//! `pieceworks._core.chess`

mod board;
pub mod compare;
mod enums;
mod laws;
mod moves;
mod piece_map;
mod pieces;
mod rules;
mod shared_board;
mod square_arithmetic;
mod squares;
mod strategies;
mod verdict;

use pyo3::prelude::*;

pub use board::{record_of, replayed};
pub use moves::{MoveArg, move_list};
pub use pieces::PyPieceKind;
pub use rules::{PyRules, RulesArg};
pub use shared_board::PyBoard;
pub use verdict::PyVerdict;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("STARTING_FEN", chess::STARTING_FEN)?;
    module.add_class::<squares::PySquare>()?;
    module.add_class::<squares::PyDirection>()?;
    module.add_class::<moves::PyMove>()?;
    module.add_class::<strategies::PyStrategy>()?;
    module.add_class::<strategies::Unlimited>()?;
    module.add_class::<strategies::Limited>()?;
    module.add_class::<strategies::Pawn>()?;
    module.add_class::<strategies::Hopper>()?;
    module.add_class::<pieces::PyPieceKind>()?;
    module.add_class::<pieces::PyPiece>()?;
    module.add_class::<PyRules>()?;
    module.add_class::<PyVerdict>()?;
    module.add_class::<verdict::PyOutcome>()?;
    module.add_class::<PyBoard>()?;
    module.add_class::<compare::NamedInt>()?;
    module.add_class::<piece_map::BySquare>()?;
    module.add_function(wrap_pyfunction!(super::args::type_name, module)?)?;
    moves::intern(module.py())
}
