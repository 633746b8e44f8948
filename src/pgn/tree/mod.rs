//! One game with its variations and notes, for editing.
//!
//! A tree is kept as PGN writes it: lines of moves, where a move can have other lines as its
//! variations. Each line begins with a head, a node that has no move and holds the comment before
//! the first. The children of a node are the next move of its line, and the alternatives to that.

mod build;
mod comments;
mod edit;
mod error;
mod evals;
mod flat;
mod merge;
mod nodes;

pub use error::EditError;
pub use flat::FlatLine;
pub use nodes::{NodeId, Tree};
