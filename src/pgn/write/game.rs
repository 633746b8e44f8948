//! A whole game.

use super::output::{WriteError, Written};
use super::tags::TagList;
use crate::limits::MAX_GAME_BYTES;
use crate::tree::{EditError, LineId, Tree};
use crate::values::GameResult;

/// One line of a tree, with all that hangs on it, as a game. See [`Tree`] for an example.
pub fn write_game(
    tree: &Tree,
    line: LineId,
    tags: TagList,
    result: GameResult,
) -> Result<Written, WriteError> {
    let start = match tree.board_before(line, 0) {
        Err(EditError::NoStart) if tree.line(line).is_empty() => None,
        start => Some(start?),
    };
    let mut written = Written::default();
    written.text.reserve(1024 + 32 * tree.line(line).len());
    written.tags(tags, start, result)?;
    written.comment(tree.line_comment(line));
    if let Some(start) = start {
        written.movetext(tree, line, start)?;
    }
    written.token(&[result.as_str()]);
    written.end_line();
    if written.text.len() < MAX_GAME_BYTES { Ok(written) } else { Err(WriteError::TooLarge) }
}
