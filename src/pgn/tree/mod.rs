//! One game with its variations and notes, for editing.
//!
//! A tree is kept as PGN writes it: lines of moves, where a move can have other lines as its
//! alternatives. It can also be seen as nodes, each with the moves that can follow as its children.

mod build;
mod grafting;
mod lines;
mod merge;
mod nodes;

pub use grafting::Cutting;
pub use lines::{EditError, LineId, NodeId, Tree};
pub use nodes::Spot;
