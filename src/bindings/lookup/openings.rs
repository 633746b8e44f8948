//! Opening names.

use crate::chess::Board;
use crate::lookup;

/// The code and the name, as `Board.opening` gives them.
pub fn opening(board: &Board) -> Option<(&'static str, &'static str)> {
    lookup::opening(board).map(|opening| (opening.eco, opening.name))
}
