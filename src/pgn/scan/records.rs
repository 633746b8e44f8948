//! Games that outlive their chunk. Tags, comments and variations are parsed again when asked for.

use std::sync::Arc;

use super::collector::{Collector, Origin};
use crate::error::PgnError;
use crate::parse::{Game, Parser, Rulebook, Tags};
use crate::text::trimmed;
use crate::tree::Tree;
use crate::values::GameResult;
use chess::{Board, Play, Position, Rules};

#[derive(Debug)]
pub struct Record {
    /// Its number within the chunk, until the chunk is finished.
    pub id: i64,
    text: Box<[u8]>,
    pub rules: Arc<Rules>,
    pub start: Option<Position>,
    pub plays: Vec<Play>,
    pub result: GameResult,
    pub error: Option<Box<PgnError>>,
    pub notices: Vec<PgnError>,
    /// It is kept only for its fault to be reported.
    pub(super) is_missed: bool,
}

impl Record {
    /// The game as its source had it, without the white space around it.
    pub fn text(&self) -> &[u8] {
        trimmed(&self.text)
    }

    pub fn tags(&self) -> Tags<'_> {
        Parser::tags(&self.text)
    }

    /// The board after so many plays of the main line.
    pub fn board(&self, plies: usize) -> Option<Board> {
        let mut board = Board::new(self.rules.clone(), self.start?);
        self.plays.iter().take(plies).for_each(|&play| board.push(play));
        Some(board)
    }

    /// All its moves and notes.
    pub fn tree(&self) -> Tree {
        let rulebook = Rulebook::fixed(self.rules.clone(), self.start);
        let mut tree = Tree::from_events(self.board(0), Parser::events(&self.text, &rulebook));
        // Some faults show only in the text around the game.
        let length = tree.line(Tree::MAIN).len();
        tree.splice(Tree::MAIN, self.plays.len().min(length)..length, &[]);
        tree
    }
}

#[derive(Default)]
pub struct Records(Vec<Record>);

impl Collector for Records {
    type Output = Vec<Record>;

    fn game(&mut self, game: &Game) {
        self.0.push(Record {
            id: game.number as i64,
            text: game.text.into(),
            rules: game.rules.clone(),
            start: game.start,
            plays: game.plays.clone(),
            result: game.result,
            error: game.error.clone(),
            notices: game.notices.clone(),
            is_missed: false,
        });
    }

    fn missed(&mut self, game: &Game) {
        self.game(game);
        self.0.last_mut().into_iter().for_each(|record| record.is_missed = true);
    }

    fn finish(mut self, origin: &Origin) -> Vec<Record> {
        for record in &mut self.0 {
            record.id = origin.id(record.id as u64);
            let faults = record.error.as_deref_mut().into_iter().chain(&mut record.notices);
            faults.for_each(|fault| origin.place(fault));
        }
        self.0
    }
}
