//! A bad game, which only its source's text holds whole.

use super::output::WriteError;
use super::tags::TagList;
use crate::limits::MAX_GAME_BYTES;
use crate::parse::{Dialect, Parser, Rulebook};
use crate::tree::Tree;
use chess::Rules;

/// One game of each kind that a bad game could run into. The last has a variation left open.
const NEIGHBOURS: [&str; 5] = [
    "[White \"?\"]\n\n1. e4 { a } *",
    "[White \"?\"]\n\n*",
    "1. e4 *",
    "{ a } 1. e4 *",
    "1. e4 ( *",
];

/// Whether `text` is read as one bad game, and leaves a game on either side of it as it is.
fn stands_alone(text: &str, neighbour: &str, rulebook: &Rulebook) -> bool {
    let games = [neighbour, text, neighbour];
    let file = games.join("\n\n");
    let mut parser = Parser::new(file.as_bytes(), rulebook, Dialect::default());
    games.into_iter().enumerate().all(|(index, game)| {
        parser.next_game(|_, _| true)
            && parser.game.text.trim_ascii() == game.as_bytes()
            && (index != 1 || parser.game.error.is_some())
    })
}

impl Tree {
    /// Writes the bad game of this tree and these tags as the `text` that it was read from. A text
    /// that needs a result to part it from the next game gets `*`.
    pub fn write_source(&self, tags: &TagList, text: &str) -> Result<String, WriteError> {
        if text.len() >= MAX_GAME_BYTES {
            return Err(WriteError::Source("it is too long to have been kept whole"));
        }
        let start = self.board(Self::MAIN).ok();
        let rules = start.map_or(Rules::standard(), |start| start.rules());
        let rulebook = Rulebook::fixed(rules.clone(), start.map(|start| *start.position()));

        let source_tags = Parser::tags(text.as_bytes());
        let source_tags = source_tags.iter().map(|(name, value)| (name.into(), value.into()));
        if source_tags.collect::<TagList>() != *tags {
            return Err(WriteError::Source("its headers differ from those of its text"));
        }
        let source = Self::from_events(start.cloned(), Parser::events(text.as_bytes(), &rulebook));
        if source.flat(Self::MAIN) != self.flat(Self::MAIN) {
            return Err(WriteError::Source("its moves or notes differ from those of its text"));
        }
        for ending in ["", "\n*"] {
            let ended = format!("{}{ending}", text.trim_ascii());
            if NEIGHBOURS.iter().all(|neighbour| stands_alone(&ended, neighbour, &rulebook)) {
                return Ok(ended + "\n");
            }
        }
        Err(WriteError::Source("its text would read back as good, or run into the games beside it"))
    }
}
