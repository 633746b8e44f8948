//! The rows of a table as games.

mod columns;

pub use columns::GameRows;
