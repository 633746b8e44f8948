//! What others have found out about positions: names, books and endgame tables.

mod file;
mod openings;
pub mod polyglot;
pub mod syzygy;

pub use file::FileError;
pub use openings::{Opening, latest_opening, line_opening, opening};
pub use polyglot::polyglot_key;
