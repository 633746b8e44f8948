//! The text of a game as it grows, wrapped into lines.

use crate::error::Cause;
use crate::limits::{MAX_GAME_BYTES, MAX_TAGS};
use crate::tree::EditError;
use base::text::quoted;

/// The longest line of the export format.
pub const WIDTH: usize = 79;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Tree(#[from] EditError),
    #[error("{} cannot be the name of a tag", quoted(.0))]
    TagName(String),
    #[error("the {name} tag is not {what}, so the game would read back as another: {}", quoted(.value))]
    OtherGame { name: &'static str, what: &'static str, value: String },
    #[error("{} {}", quoted(.0), .1)]
    Start(String, Cause),
    #[error("the game would not read back, having over {MAX_TAGS} tags or {} MiB", MAX_GAME_BYTES >> 20)]
    TooLarge,
    /// Why a bad game cannot be written as its source had it.
    #[error("{0}")]
    Source(&'static str),
}

#[derive(Debug, Default)]
pub struct Written {
    pub text: String,
    /// What could not be written as it was.
    pub warnings: Vec<String>,
    /// Where the last line of `text` begins.
    line_start: usize,
}

impl Written {
    pub(super) fn end_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    /// Adds parts that belong on one line, of which only a comment can have line breaks of its own.
    #[inline]
    pub(super) fn token(&mut self, parts: &[&str]) {
        let column = self.text.len() - self.line_start;
        if column + 1 + parts.iter().map(|part| part.len()).sum::<usize>() > WIDTH && column > 0 {
            self.end_line();
        } else if column > 0 {
            self.text.push(' ');
        }
        for part in parts {
            self.text.push_str(part);
        }
    }

    /// After a token with line breaks.
    pub(super) fn find_line_start(&mut self) {
        self.line_start = self.text.rfind('\n').map_or(0, |end| end + 1);
    }
}
