//! Games as text in PGN's export format, which reads back as the same game.

mod comment;
mod game;
mod movetext;
mod output;
mod packing;
mod source;
mod tags;

pub use game::write_game;
pub use output::{WriteError, Written};
pub use tags::{TagList, start_tags};
