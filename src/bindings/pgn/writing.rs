//! Games as text, and the errors of editing and writing.

use pyo3::prelude::*;

use crate::chess::MoveArg;
use crate::errors::{FenError, LimitError, PgnError, PieceworksError, Raise};
use pgn::{Cause, EditError, GameResult, NodeId, TagList, Tree, WriteError, write_game};

impl Raise for EditError {
    /// A move that cannot be played gets its verdict.
    fn raised(self) -> PyErr {
        let refusal = match &self {
            EditError::Illegal(board, mv) => MoveArg::Move(*mv).play(board).err(),
            EditError::Movetext(fault, board) if fault.cause.is_about_main_move() => {
                MoveArg::Text(fault.token.as_str().into()).play(board).err()
            }
            EditError::Movetext(fault, _) if fault.cause.is_limit() => {
                Some(LimitError::new_err(self.to_string()))
            }
            EditError::Movetext(..) | EditError::SeveralGames | EditError::NoStart => {
                Some(PgnError::new_err(self.to_string()))
            }
            EditError::TooDeep | EditError::TooManyPlies => {
                Some(LimitError::new_err(self.to_string()))
            }
            _ => None,
        };
        refusal.unwrap_or_else(|| PieceworksError::new_err(self.to_string()))
    }
}

impl Raise for WriteError {
    fn raised(self) -> PyErr {
        match self {
            WriteError::Tree(error) => error.raised(),
            WriteError::TooLarge => LimitError::new_err(self.to_string()),
            WriteError::Start(_, Cause::Fen(_)) => FenError::new_err(self.to_string()),
            _ => PgnError::new_err(self.to_string()),
        }
    }
}

/// PGN, and the warnings that go with it.
pub type Text = (String, Vec<String>);

pub fn text_of(tree: &Tree, top: NodeId, tags: TagList, result: &str) -> Result<Text, WriteError> {
    let written =
        write_game(tree, top, tags, GameResult::parse(result).unwrap_or(GameResult::Unknown))?;
    Ok((written.text, written.warnings))
}

/// The result that a tag's value gives, as the standard writes it. None if it leaves it open.
#[pyfunction]
pub fn decided_result(text: &str) -> Option<&'static str> {
    GameResult::parse(text).and_then(GameResult::decided).map(GameResult::as_str)
}
