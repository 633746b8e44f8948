//! Copying part of a tree, and adding the lines of one tree to another.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};

use super::comments::{Merged, append};
use super::error::EditError;
use super::nodes::{NodeId, Tree};
use crate::values::View;
use chess::Board;

/// Refuses two boards unless the same moves can be played on both.
fn check_same_position(ours: &Board, theirs: &Board) -> Result<(), EditError> {
    let variant = |board: &Board| board.rules().name().to_owned();
    let fen = |board: &Board| board.position().fen(board.rules()).to_string();
    if ours.rules() != theirs.rules() {
        Err(EditError::OtherRules { ours: variant(ours), theirs: variant(theirs) })
    } else if !ours.position().repeats(theirs.position()) {
        Err(EditError::OtherStart { ours: fen(ours), theirs: fen(theirs) })
    } else {
        Ok(())
    }
}

impl Tree {
    /// A node and all that follows it, as a game. A head's starts where its line does. A move's
    /// starts at `start`, and leaves its alternatives behind.
    pub fn branch(&self, id: NodeId, start: &Board) -> Result<Self, EditError> {
        let start = if self.nodes[id].mv.is_some() { start } else { self.board(id)? };
        let mut copy = Self::new(Some(start.without_history()));
        copy.view = self.view().into();
        // Each node that is still to be copied, and the node of the copy that it follows or replaces.
        let mut pending = VecDeque::from([(id, Self::MAIN)]);
        while let Some((old, previous)) = pending.pop_front() {
            let node = &self.nodes[old];
            let new = match node.mv {
                Some(mv) => copy.push(previous, mv),
                None if old == id => Self::MAIN,
                None => copy.add_variation(previous),
            };
            copy.set_comment(new, node.comment.clone());
            copy.set_nags(new, node.nags.clone());
            pending.extend(node.next.map(|next| (next, new)));
            if old != id {
                pending.extend(node.variations.iter().map(|&head| (head, new)));
            }
        }
        if copy.misleads(Self::MAIN) {
            copy.make_evals_plain();
        }
        Ok(copy)
    }

    /// The line whose head is `top`, as a game of its own.
    pub fn copy(&self, top: NodeId) -> Self {
        let copy = self.board(top).and_then(|start| self.branch(top, start));
        copy.unwrap_or_else(|_| Self::new(None))
    }

    /// Adds every line of `other`, which starts at the position of `id`, with its notes. Returns
    /// where its main line ends. A refusal adds nothing.
    pub fn merge(&mut self, id: NodeId, other: &Self) -> Result<NodeId, EditError> {
        self.check_room(other.nodes.iter().filter(|node| node.mv.is_some()).count())?;
        check_same_position(self.board(id)?, other.board(Self::MAIN)?)?;
        for node in other.walk(Self::MAIN) {
            other.board(node)?;
        }
        if other.view() != View::Unknown && other.view() != self.view() {
            if self.open_evals(Self::MAIN).next().is_some() {
                let mut plain = other.snapshot();
                plain.make_evals_plain();
                return self.merge(id, &plain);
            }
            self.view = other.view().into();
        }
        self.join_comment(id, &other.nodes[Self::MAIN].comment);
        let mut main_end = id;
        // A move may have any number of variations that begin alike, so each search is made once.
        let mut followed = HashMap::new();
        let mut lines = VecDeque::from([(Self::MAIN, id)]);
        while let Some((head, mut parent)) = lines.pop_front() {
            for source in other.line(head).into_iter().map(|source| &other.nodes[source]) {
                let Some(mv) = source.mv else { continue };
                let node = match followed.entry((parent, mv)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(unknown) => *unknown.insert(self.follow(parent, mv)?),
                };
                if source.previous == head && head != Self::MAIN {
                    self.join_opening(node, &other.nodes[head].comment);
                }
                self.join_comment(node, &source.comment);
                self.join_nags(node, &source.nags);
                for &variation in &source.variations {
                    match other.nodes[variation].next {
                        Some(_) => lines.push_back((variation, parent)),
                        None => self.join_comment(node, &other.nodes[variation].comment),
                    }
                }
                parent = node;
            }
            if head == Self::MAIN {
                main_end = parent;
            }
        }
        Ok(main_end)
    }

    /// Follows or adds the moves of a movetext, with its notes and variations.
    pub fn add_movetext(&mut self, id: NodeId, movetext: &str) -> Result<NodeId, EditError> {
        self.merge(id, &Self::from_movetext(self.board(id)?, movetext)?)
    }

    fn join_comment(&mut self, id: NodeId, comment: &str) {
        let node = &mut self.nodes[id];
        if node.comment.is_empty() {
            node.comment = comment.into();
        } else if !comment.is_empty() {
            let merged = node.merged.get_or_insert_with(|| Merged::of(&node.comment).into());
            append(&mut node.comment, &merged.admit(comment));
        }
    }

    /// The comment that opened a variation stays before its move, or else goes on that move.
    fn join_opening(&mut self, id: NodeId, comment: &str) {
        let before = self.nodes[id].previous;
        let holder = if self.opens_variation(before, Self::MAIN) { before } else { id };
        self.join_comment(holder, comment);
    }

    fn join_nags(&mut self, id: NodeId, nags: &[u32]) {
        if !nags.is_empty() {
            let known: HashSet<u32> = self.nodes[id].nags.iter().copied().collect();
            self.nodes[id].nags.extend(nags.iter().filter(|nag| !known.contains(nag)));
        }
    }
}
