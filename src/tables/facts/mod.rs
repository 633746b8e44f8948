//! Facts about a position, as columns of moves and of positions, and as conditions of a filter.

mod columns;
mod conditions;
mod list;

pub use columns::{FactColumn, Line, SharedPawns, fact_column};
pub use conditions::{BadFact, FactFilter, Wanted};
pub use list::side_names;
