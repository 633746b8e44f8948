//! A whole game.

use super::output::{WriteError, Written};
use super::tags::TagList;
use crate::limits::MAX_GAME_BYTES;
use crate::tree::{EditError, NodeId, Tree};
use crate::values::GameResult;

/// The line whose head is `top`, with its variations, as a game. See [`Tree`] for an example.
pub fn write_game(
    tree: &Tree,
    top: NodeId,
    tags: TagList,
    result: GameResult,
) -> Result<Written, WriteError> {
    let start = match tree.board(top) {
        Err(EditError::NoStart) if tree.node(top).next().is_none() => None,
        start => Some(start?),
    };
    if let Some(start) = start.filter(|_| tree.misleads(top)) {
        return write_game(&tree.branch(top, start)?, Tree::MAIN, tags, result);
    }
    let mut written = Written::default();
    written.text.reserve(4096);
    written.tags(tags, start, result)?;
    written.comment(tree.node(top).comment());
    if let Some(start) = start {
        written.movetext(tree, top, start)?;
    }
    written.token(&[result.as_str()]);
    written.end_line();
    if written.text.len() < MAX_GAME_BYTES { Ok(written) } else { Err(WriteError::TooLarge) }
}
