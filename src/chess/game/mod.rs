//! Whole games: a board with its past, and the rules by name, by variation and as text.

mod board;
mod catalogue;
mod definition;
mod edit;
mod history;
mod outcome;
mod perpetual;
mod vary;

pub use board::Board;
pub use edit::Edit;
pub use vary::Changes;
