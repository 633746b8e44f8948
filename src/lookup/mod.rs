//! What others have found out about positions: names, books, endgame tables and engines' answers.

mod file;
mod openings;
pub mod polyglot;
pub mod syzygy;
pub mod uci;

pub use file::FileError;
pub use openings::{Opening, latest_opening, opening};
pub use polyglot::polyglot_key;
