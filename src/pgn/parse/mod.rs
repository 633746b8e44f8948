//! The grammar: from text to games.
//!
//! Where a game ends depends on its tokens alone, never on whether its moves are legal or wanted.
//! So a fault costs one game, and text cut between two games reads as it does uncut.

mod boundary;
mod comment;
mod faults;
mod foreign;
mod fragment;
mod game;
mod json;
mod leap;
mod lexer;
mod markup;
mod movetext;
mod parser;
mod progress;
mod ranks;
mod replay;
mod row;
mod rulebook;
mod skim;
mod strip;
mod tag;
mod tag_section;
mod tags;
mod unpack;
mod words;

pub use boundary::{begins_game, next_game_start};
pub use comment::{Comment, escape_of, is_escape, join_comments, reads_as_one_comment};
pub use foreign::Foreign;
pub use fragment::{Part, explain, parts};
pub use game::{Form, Game};
pub use parser::{Dialect, Parser};
pub use progress::Event;
pub use row::{Row, has_tags, packed_text, row_text};
pub use rulebook::{Rulebook, is_known_variant, variant_name};
pub use strip::{Strip, ends_with_result, ends_within_tags, stripped};
pub use tag::{Tag, tag_line};
pub use tags::Tags;
