//! Adding, promoting and removing moves. No edit touches the moves that merely come after it.

use std::mem::take;

use super::comments::Merged;
use super::error::EditError;
use super::nodes::{Node, NodeId, Tree, play_of, played};
use crate::limits::{MAX_NESTING, MAX_PLIES};
use chess::Move;

impl Tree {
    /// Follows the moves as far as the tree has them, and adds the rest. Returns the last node. A
    /// refusal adds none.
    pub fn add(&mut self, mut id: NodeId, moves: &[Move]) -> Result<NodeId, EditError> {
        self.check_room(moves.len())?;
        moves.iter().try_fold(self.board(id)?.clone(), |board, &mv| played(&board, mv))?;
        for &mv in moves {
            if self.nodes[id].next.is_some() && self.is_deepest(id) && self.child(id, mv)?.is_none()
            {
                return Err(EditError::TooDeep);
            }
            id = self.follow(id, mv)?;
        }
        Ok(id)
    }

    /// Begins a variation of a move with that same move, and returns the copy. A head stays itself.
    pub fn repeat(&mut self, id: NodeId) -> Result<NodeId, EditError> {
        let Some(mv) = self.nodes[id].mv else { return Ok(id) };
        self.check_room(1)?;
        if self.is_deepest(id) {
            return Err(EditError::TooDeep);
        }
        let head = self.add_variation(id);
        Ok(self.push(head, mv))
    }

    /// Refuses more moves than a game may have. Any that the tree has already are counted again.
    pub(super) fn check_room(&self, plies: usize) -> Result<(), EditError> {
        let is_past = |held: usize| held + plies > MAX_PLIES;
        let held = self.nodes.iter().filter(|node| node.mv.is_some() && !node.is_removed);
        if is_past(self.nodes.len()) && is_past(held.count()) {
            return Err(EditError::TooManyPlies);
        }
        Ok(())
    }

    /// Whether a node is inside as many variations as may nest. It counts them only if that is likely.
    fn is_deepest(&mut self, id: NodeId) -> bool {
        let is_at_limit = |node: &Node| node.nesting as usize >= MAX_NESTING;
        if is_at_limit(&self.nodes[id]) {
            let way_up = std::iter::successors(Some(id), |&id| Some(self.nodes[id].previous));
            let way_up = way_up.take_while(|&id| id != Self::MAIN);
            self.nodes[id].nesting =
                way_up.filter(|&id| self.nodes[id].mv.is_none()).count() as u32;
        }
        is_at_limit(&self.nodes[id])
    }

    /// The child with this move.
    fn child(&self, id: NodeId, mv: Move) -> Result<Option<NodeId>, EditError> {
        let board = self.board(id)?;
        let play = |mv| board.position().playable(board.rules(), mv);
        // Castling has two spellings.
        let is_same = |other: Move| other == mv || other.from == mv.from && play(other) == play(mv);
        Ok(self.children(id).into_iter().find(|&child| self.nodes[child].mv.is_some_and(is_same)))
    }

    /// Follows or adds a move, however deep that makes the tree.
    pub(super) fn follow(&mut self, mut id: NodeId, mv: Move) -> Result<NodeId, EditError> {
        if let Some(child) = self.child(id, mv)? {
            return Ok(child);
        }
        let board = self.board(id)?;
        let mv = board.position().to_move(board.rules(), play_of(board, mv)?);
        if let Some(next) = self.nodes[id].next {
            id = self.add_variation(next);
        }
        Ok(self.push(id, mv))
    }

    /// Makes a move the first of its siblings. The others keep their order.
    pub fn promote(&mut self, id: NodeId, top: NodeId) {
        let demoted = self.first_sibling(id, top);
        if demoted == id {
            return;
        }
        // The two lines change places, and all alternatives become variations of the promoted move.
        let head = self.nodes[id].previous;
        let mut heads = self.alternatives(demoted);
        for sibling in self.children(self.nodes[demoted].previous) {
            self.nodes[sibling].variations = Vec::new();
        }
        heads.retain(|&other| other != head);
        heads.insert(0, head);
        self.link(self.nodes[demoted].previous, Some(id));
        self.link(head, Some(demoted));
        self.set_variations(id, heads);
        self.nodes[id].nesting = self.nodes[demoted].nesting;
        self.nodes[demoted].nesting += 1;

        // Within a line there is no place before a move, so the opening comment joins the move's own.
        let opening = take(&mut self.nodes[head].comment);
        self.nodes[head].merged = None;
        if !opening.is_empty() {
            let own = &self.nodes[id].comment;
            let joined = format!("{} {own}", Merged::of(own).admit(&opening));
            self.set_comment(id, joined.trim_ascii().into());
        }
    }

    /// Removes a move and all that follows it. Its next sibling takes its place.
    pub fn remove(&mut self, id: NodeId, top: NodeId) {
        let is_first = !self.opens_variation(self.nodes[id].previous, top);
        if is_first && let Some(&second) = self.children(self.nodes[id].previous).get(1) {
            self.promote(second, top);
        }
        let before = self.nodes[id].previous;
        if !self.opens_variation(before, top) {
            return self.cut_after(before);
        }
        // Its whole variation goes, and the alternatives that were written within that take its place.
        let replaced = self.nodes[before].previous;
        let mut heads = take(&mut self.nodes[replaced].variations);
        if let Some(at) = heads.iter().position(|&head| head == before) {
            heads.splice(at..=at, take(&mut self.nodes[id].variations));
        }
        self.set_variations(replaced, heads);
        self.discard(before);
    }

    /// Keeps only so many moves of the main line.
    pub(crate) fn truncate(&mut self, plies: usize) {
        let mut line = std::iter::successors(Some(Self::MAIN), |&id| self.nodes[id].next);
        if let Some(last) = line.nth(plies) {
            self.cut_after(last);
        }
    }

    fn cut_after(&mut self, last: NodeId) {
        if let Some(next) = self.nodes[last].next {
            self.link(last, None);
            self.discard(next);
        }
    }

    fn set_variations(&mut self, id: NodeId, heads: Vec<NodeId>) {
        for &head in &heads {
            self.nodes[head].previous = id;
        }
        self.nodes[id].variations = heads;
    }

    /// Marks a node, its variations and all after it as removed, and frees what they hold.
    fn discard(&mut self, id: NodeId) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let node = take(&mut self.nodes[id]);
            self.nodes[id].is_removed = true;
            pending.extend(node.next);
            pending.extend(node.variations);
        }
    }
}
