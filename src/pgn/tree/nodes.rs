//! How a tree is stored, and the ways through it.

use std::iter::successors;
use std::sync::OnceLock;

use super::comments::Merged;
use super::error::EditError;
use crate::values::View;
use chess::{Board, Move, Play};

/// An index among a tree's nodes. That of a removed node is never used again.
pub type NodeId = usize;

/// A move and its notes, or the head of a line.
#[derive(Debug, Default)]
pub struct Node {
    pub(super) mv: Option<Move>,
    /// The node before it in its line. For a head, the move to which its line is an alternative.
    pub(super) previous: NodeId,
    pub(super) next: Option<NodeId>,
    /// The heads of the lines that could be played instead.
    pub(super) variations: Vec<NodeId>,
    pub(super) comment: String,
    pub(super) nags: Vec<u32>,
    /// How many moves lead here from the start of the game.
    pub(super) ply: usize,
    /// How many variations it was inside when last counted. A promotion further up changes that.
    pub(super) nesting: u32,
    pub(super) is_removed: bool,
    /// What `comment` is made of, once another has been merged into it.
    pub(super) merged: Option<Box<Merged>>,
    /// The board after the move, once it has been asked for.
    pub(super) board: OnceLock<Box<Board>>,
}

impl Node {
    /// `None` for a head.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    pub fn next(&self) -> Option<NodeId> {
        self.next
    }

    pub fn variations(&self) -> &[NodeId] {
        &self.variations
    }

    pub fn comment(&self) -> &str {
        &self.comment
    }

    pub fn nags(&self) -> &[u32] {
        &self.nags
    }

    pub fn ply(&self) -> usize {
        self.ply
    }
}

/// Where a method takes `top`, that is the head of the line which counts as the whole game.
///
/// ```
/// use chess::{Board, Rules};
/// use pgn::{GameResult, Tree, write_game};
///
/// let rules = Rules::standard();
/// let mut tree = Tree::new(Some(Board::new(rules.clone(), rules.start())));
/// tree.add_movetext(Tree::MAIN, "1. e4 e5").unwrap();
/// tree.add_movetext(Tree::MAIN, "e4 c5 {the Sicilian}").unwrap();
/// let written = write_game(&tree, Tree::MAIN, Vec::new(), GameResult::Unknown).unwrap();
/// assert_eq!(written.text, "1. e4 e5 ( 1... c5 { the Sicilian } ) *\n");
/// ```
#[derive(Debug)]
pub struct Tree {
    pub(super) start: Option<Board>,
    pub(super) nodes: Vec<Node>,
    /// As much as is still valid of the last answer of [`Self::indexed_line`].
    index: Vec<NodeId>,
    /// Settled once, so that no later edit turns the other evaluations round.
    pub(super) view: OnceLock<View>,
}

impl Tree {
    /// The head of the main line.
    pub const MAIN: NodeId = 0;

    /// Without a start, the tree can hold no moves.
    pub fn new(start: Option<Board>) -> Self {
        Self { start, nodes: vec![Node::default()], index: Vec::new(), view: OnceLock::new() }
    }

    /// Gives a tree that has no moves another start.
    pub fn restart(&mut self, start: Board) {
        assert!(self.nodes[Self::MAIN].next.is_none());
        self.start = Some(start);
    }

    /// A copy in which each node has the same id.
    pub fn snapshot(&self) -> Self {
        let copy = |node: &Node| Node {
            variations: node.variations.clone(),
            comment: node.comment.clone(),
            nags: node.nags.clone(),
            merged: None,
            board: OnceLock::new(),
            ..*node
        };
        let nodes = self.nodes.iter().map(copy).collect();
        Self { start: self.start.clone(), nodes, index: Vec::new(), view: self.view.clone() }
    }

    /// Goes back to a snapshot. Nodes that were added since count as removed.
    pub fn restore(&mut self, mut snapshot: Self) {
        let count = self.nodes.len().max(snapshot.nodes.len());
        snapshot.nodes.resize_with(count, || Node { is_removed: true, ..Node::default() });
        *self = snapshot;
    }

    /// Refuses an id that is not in the tree. The other methods take only ids that are.
    pub fn check(&self, id: NodeId) -> Result<(), EditError> {
        match self.nodes.get(id) {
            Some(node) if !node.is_removed => Ok(()),
            _ => Err(EditError::Removed),
        }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn set_comment(&mut self, id: NodeId, comment: String) {
        self.nodes[id].comment = comment;
        self.nodes[id].merged = None;
    }

    pub fn set_nags(&mut self, id: NodeId, nags: Vec<u32>) {
        self.nodes[id].nags = nags;
    }

    /// The moves that follow a node in its line.
    pub fn line(&self, id: NodeId) -> Vec<NodeId> {
        successors(self.nodes[id].next, |&id| self.nodes[id].next).collect()
    }

    /// A head and the moves of its line. Asking again costs only as much as the line has changed.
    pub fn indexed_line(&mut self, head: NodeId) -> &[NodeId] {
        if self.index.first() != Some(&head) {
            self.index = vec![head];
        }
        let rest = self.line(self.index[self.index.len() - 1]);
        self.index.extend(rest);
        &self.index
    }

    /// The moves that follow a node, with their variations, in the order written.
    pub fn walk(&self, id: NodeId) -> Vec<NodeId> {
        let mut order = Vec::new();
        let mut pending = Vec::from_iter(self.nodes[id].next);
        while let Some(id) = pending.pop() {
            order.push(id);
            let node = &self.nodes[id];
            pending.extend(node.next);
            pending.extend(node.variations.iter().rev().filter_map(|&head| self.nodes[head].next));
        }
        order
    }

    /// The heads of all alternatives to a move, with those that are written within the others.
    pub(super) fn alternatives(&self, id: NodeId) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut pending: Vec<NodeId> = self.nodes[id].variations.iter().rev().copied().collect();
        while let Some(head) = pending.pop() {
            found.push(head);
            if let Some(first) = self.nodes[head].next {
                pending.extend(self.nodes[first].variations.iter().rev());
            }
        }
        found
    }

    /// The moves that can follow a node. The first continues the line.
    pub fn children(&self, id: NodeId) -> Vec<NodeId> {
        let Some(next) = self.nodes[id].next else { return Vec::new() };
        let mut children = vec![next];
        children.extend(self.alternatives(next).iter().filter_map(|&head| self.nodes[head].next));
        children
    }

    /// Whether a node is the head of a variation within `top`.
    pub(super) fn opens_variation(&self, id: NodeId, top: NodeId) -> bool {
        self.nodes[id].mv.is_none() && id != top && id != Self::MAIN
    }

    /// The first of the siblings of a move, which may be itself.
    pub(super) fn first_sibling(&self, mut id: NodeId, top: NodeId) -> NodeId {
        while self.opens_variation(self.nodes[id].previous, top) {
            id = self.nodes[self.nodes[id].previous].previous;
        }
        id
    }

    /// The move before a move, or else `top`.
    pub fn parent(&self, id: NodeId, top: NodeId) -> NodeId {
        let parent = self.nodes[self.first_sibling(id, top)].previous;
        if self.nodes[parent].ply > self.nodes[top].ply { parent } else { top }
    }

    /// The board at a node, with all its history. Each is made once, so all take linear time.
    pub fn board(&self, mut id: NodeId) -> Result<&Board, EditError> {
        let mut board = self.start.as_ref().ok_or(EditError::NoStart)?;
        let mut unplayed = Vec::new();
        while id != Self::MAIN {
            let node = &self.nodes[id];
            if let Some(known) = node.board.get() {
                board = known;
                break;
            }
            match node.mv {
                Some(mv) => {
                    unplayed.push((node, mv));
                    id = node.previous;
                }
                None => id = self.nodes[node.previous].previous,
            }
        }
        for (node, mv) in unplayed.into_iter().rev() {
            let after = played(board, mv)?;
            board = node.board.get_or_init(|| after.into());
        }
        Ok(board)
    }

    /// The board at a node of the line of `head`, with only that line's moves as its history.
    pub fn line_board(&self, head: NodeId, id: NodeId) -> Result<Board, EditError> {
        Ok(self.board(id)?.with_last(self.nodes[id].ply - self.nodes[head].ply))
    }

    /// `None` for a head.
    pub fn san(&self, id: NodeId) -> Result<Option<String>, EditError> {
        let Some(mv) = self.nodes[id].mv else { return Ok(None) };
        let board = self.board(self.nodes[id].previous)?;
        Ok(Some(board.position().san(board.rules(), play_of(board, mv)?).to_string()))
    }

    /// Adds a move, unchecked, after the last node of a line.
    #[inline]
    pub(super) fn push(&mut self, last: NodeId, mv: Move) -> NodeId {
        let id = self.nodes.len();
        let Node { ply, nesting, .. } = self.nodes[last];
        self.nodes[last].next = Some(id);
        self.nodes.push(Node {
            mv: Some(mv),
            previous: last,
            ply: ply + 1,
            nesting,
            ..Node::default()
        });
        id
    }

    /// Adds an empty variation after the others of a move, and returns its head.
    pub(super) fn add_variation(&mut self, id: NodeId) -> NodeId {
        let head = self.nodes.len();
        let Node { ply, nesting, .. } = self.nodes[id];
        self.nodes[id].variations.push(head);
        self.nodes.push(Node {
            previous: id,
            ply: ply - 1,
            nesting: nesting + 1,
            ..Node::default()
        });
        head
    }

    /// Changes what follows a node in its line.
    pub(super) fn link(&mut self, id: NodeId, next: Option<NodeId>) {
        self.nodes[id].next = next;
        if let Some(next) = next {
            self.nodes[next].previous = id;
        }
        if let Some(&head) = self.index.first()
            && let Some(at) = self.nodes[id].ply.checked_sub(self.nodes[head].ply)
            && self.index.get(at) == Some(&id)
        {
            self.index.truncate(at + 1);
        }
    }
}

pub(super) fn play_of(board: &Board, mv: Move) -> Result<Play, EditError> {
    let play = board.position().playable(board.rules(), mv);
    play.ok_or_else(|| EditError::Illegal(board.clone().into(), mv))
}

/// The board after a move.
pub(super) fn played(board: &Board, mv: Move) -> Result<Board, EditError> {
    Ok(board.after(play_of(board, mv)?))
}
