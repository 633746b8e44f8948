//! Trees from movetext, and from the moves played on a board.

use std::mem::take;

use super::error::EditError;
use super::nodes::{NodeId, Tree};
use crate::parse::{Comment, Dialect, Event, Parser, Rulebook, join_comments};
use chess::Board;

/// A line that is still being read.
struct OpenLine<'t> {
    head: NodeId,
    last: NodeId,
    /// Those that belong to `last`.
    comments: Vec<Comment<'t>>,
    /// For the first move, if that is still to come.
    early_nags: Vec<u32>,
}

impl OpenLine<'_> {
    fn new(head: NodeId) -> Self {
        Self { head, last: head, comments: Vec::new(), early_nags: Vec::new() }
    }

    fn store_comments(&mut self, tree: &mut Tree) {
        if !self.comments.is_empty() {
            tree.set_comment(self.last, join_comments(self.comments.drain(..)));
        }
    }
}

impl Tree {
    /// The moves played on a board.
    pub fn of_history(board: &Board) -> Self {
        let mut tree = Self::new(Some(Board::new(board.rules().clone(), board.root().to_owned())));
        let mut last = Self::MAIN;
        for mv in board.moves() {
            last = tree.push(last, mv);
        }
        tree
    }

    pub(crate) fn from_events(start: Option<Board>, events: Vec<Event>) -> Self {
        let mut tree = Self::new(start.clone());
        let mut open = vec![OpenLine::new(Self::MAIN)];
        tree.nodes.reserve(events.len() / 2);
        for event in events {
            let Some(line) = open.last_mut() else { break };
            let has_move = line.last != line.head;
            match event {
                Event::Play(play) => {
                    let Some(start) = &start else { break };
                    line.store_comments(&mut tree);
                    // How a play is written is the same in every position of a game.
                    line.last = tree.push(line.last, start.position().to_move(start.rules(), play));
                    tree.set_nags(line.last, take(&mut line.early_nags));
                }
                Event::Comment(comment) => line.comments.push(comment),
                Event::Nag(nag) if has_move => tree.nodes[line.last].nags.push(nag),
                Event::Nag(nag) => line.early_nags.push(nag),
                Event::Open if has_move => {
                    let head = tree.add_variation(line.last);
                    open.push(OpenLine::new(head));
                }
                Event::Open => break,
                Event::Close => {
                    line.store_comments(&mut tree);
                    open.pop();
                }
            }
        }
        for line in &mut open {
            line.store_comments(&mut tree);
        }
        tree
    }

    /// The tree of a movetext that is played from `start`, and has no fault.
    pub fn from_movetext(start: &Board, movetext: &str) -> Result<Self, EditError> {
        // After a tag, the first move may have any number.
        let text = format!("[_ \"\"] {movetext}");
        let rulebook = Rulebook::fixed(start.rules().clone(), Some(*start.position()));
        let mut parser = Parser::new(text.as_bytes(), &rulebook, Dialect::default());
        parser.next_game(|_, _| true);
        if let Some(error) = parser.game.error.take() {
            let board = Board::new(start.rules().clone(), parser.game.end);
            return Err(EditError::Movetext(error, board.into()));
        } else if parser.game.tags.iter().count() > 1 || parser.next_game(|_, _| false) {
            return Err(EditError::SeveralGames);
        }
        Ok(Self::from_events(Some(start.clone()), Parser::events(text.as_bytes(), &rulebook)))
    }
}
