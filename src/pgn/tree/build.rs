//! From what the parser found in a movetext to a tree.

use super::lines::{EditError, LineId, NodeId, Tree};
use crate::parse::{Comment, Dialect, Event, Parser, Rulebook, join_comments};
use chess::Board;

/// A line that is still being read.
struct OpenLine<'t> {
    id: LineId,
    last: Option<NodeId>,
    /// On the last move, or before the first.
    comments: Vec<Comment<'t>>,
    /// For the first move, if that is still to come.
    early_nags: Vec<u32>,
}

impl OpenLine<'_> {
    fn new(id: LineId) -> Self {
        Self { id, last: None, comments: Vec::new(), early_nags: Vec::new() }
    }

    fn end_move(&mut self, tree: &mut Tree) {
        if !self.comments.is_empty() {
            let comment = join_comments(self.comments.drain(..));
            match self.last {
                Some(node) => tree.nodes[node].comment = comment,
                None => tree.lines[self.id].comment = comment,
            }
        }
    }
}

impl Tree {
    pub(crate) fn from_events(start: Option<Board>, events: Vec<Event>) -> Self {
        let (mut tree, mut open) = (Self::new(start.clone()), vec![OpenLine::new(Self::MAIN)]);
        tree.nodes.reserve(events.len() / 2);
        for event in events {
            let Some(line) = open.last_mut() else { break };
            match (event, line.last) {
                (Event::Play(play), _) => {
                    let Some(start) = &start else { break };
                    line.end_move(&mut tree);
                    // How a play is written is the same in every position of a game.
                    let node = tree.push(line.id, start.position().to_move(start.rules(), play));
                    (tree.nodes[node].nags, line.last) =
                        (std::mem::take(&mut line.early_nags), Some(node));
                }
                (Event::Comment(comment), _) => line.comments.push(comment),
                (Event::Nag(nag), Some(node)) => tree.nodes[node].nags.push(nag),
                (Event::Nag(nag), None) => line.early_nags.push(nag),
                (Event::Open, Some(node)) => open.push(OpenLine::new(tree.add_variation(node))),
                (Event::Open, None) => break,
                (Event::Close, _) => {
                    open.pop().iter_mut().for_each(|line| line.end_move(&mut tree))
                }
            }
        }
        open.iter_mut().for_each(|line| line.end_move(&mut tree));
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
