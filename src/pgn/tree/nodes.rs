//! A tree as nodes: the children of a move are the next move of its line, and all alternatives to that.

use std::mem::take;

use super::grafting::Cutting;
use super::lines::{EditError, LineId, NodeId, Tree, played};
use crate::limits::MAX_NESTING;
use chess::{Board, Move};

/// A position within a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// Before the first move of a line.
    Start(LineId),
    After(NodeId),
}

/// `addition` joined to `comment`, unless it is there already.
pub(super) fn joined(comment: &str, addition: &str) -> String {
    let holds = |whole: &str, part: &str| {
        part.is_empty() || format!(" {whole} ").contains(&format!(" {part} "))
    };
    match () {
        _ if holds(comment, addition) => comment.into(),
        _ if holds(addition, comment) => addition.into(),
        _ => format!("{comment} {addition}"),
    }
}

/// In these, `top` is the line that counts as the whole game.
impl Tree {
    /// The line and the index of the move that continues from `spot`, whether or not there is one.
    pub fn continuation(&self, spot: Spot) -> Result<(LineId, usize), EditError> {
        match spot {
            Spot::Start(line) => Ok((line, 0)),
            Spot::After(node) => self.place(node).map(|(line, index)| (line, index + 1)),
        }
    }

    pub fn board(&self, spot: Spot) -> Result<&Board, EditError> {
        let (line, index) = self.continuation(spot)?;
        self.board_before(line, index)
    }

    /// All alternatives to `node`, with those that are written within the others.
    fn alternatives(&self, node: NodeId) -> Vec<LineId> {
        let (mut found, mut open) = (Vec::new(), self.nodes[node].variations.clone());
        open.reverse();
        while let Some(line) = open.pop() {
            found.push(line);
            open.extend(
                self.line(line)
                    .first()
                    .iter()
                    .flat_map(|&&first| self.nodes[first].variations.iter().rev()),
            );
        }
        found
    }

    /// The first continues the line.
    pub fn children(&self, spot: Spot) -> Result<Vec<NodeId>, EditError> {
        let (line, index) = self.continuation(spot)?;
        let Some(&next) = self.line(line).get(index) else { return Ok(Vec::new()) };
        let others =
            self.alternatives(next).into_iter().filter_map(|line| self.line(line).first().copied());
        Ok([next].into_iter().chain(others).collect())
    }

    /// The first among the siblings of `node`.
    fn eldest(&self, mut node: NodeId, top: LineId) -> Result<NodeId, EditError> {
        loop {
            match self.place(node)? {
                (line, 0) if line != top => {
                    node = self.lines[line].anchor.ok_or(EditError::Removed)?
                }
                _ => return Ok(node),
            }
        }
    }

    pub fn parent(&self, node: NodeId, top: LineId) -> Result<Spot, EditError> {
        Ok(match self.place(self.eldest(node, top)?)? {
            (line, 0) => Spot::Start(line),
            (line, index) => Spot::After(self.line(line)[index - 1]),
        })
    }

    /// The lines on the way from `node` up to `top`, each with the number of moves taken in it.
    fn way_up(&self, node: NodeId, top: LineId) -> impl Iterator<Item = (LineId, usize)> {
        std::iter::successors(self.nodes[node].place, move |&(line, _)| {
            self.nodes[self.lines[line].anchor.filter(|_| line != top)?].place
        })
    }

    /// How many moves lead to `node`, itself included. An error too if it is no longer under `top`.
    pub fn ply(&self, node: NodeId, top: LineId) -> Result<usize, EditError> {
        let (line, plies) = (self.way_up(node, top))
            .fold((None, 1), |(_, plies), (line, index)| (Some(line), plies + index));
        if line == Some(top) { Ok(plies) } else { Err(EditError::Removed) }
    }

    /// The child with this move, which is as the board writes it.
    fn child(&self, spot: Spot, mv: Move) -> Result<Option<NodeId>, EditError> {
        let board = self.board(spot)?;
        let play = |mv| board.position().playable(board.rules(), mv);
        // Castling has two spellings.
        let is_it = |other: Move| other == mv || other.from == mv.from && play(other) == play(mv);
        Ok(self.children(spot)?.into_iter().find(|&child| is_it(self.nodes[child].mv)))
    }

    /// Follows or adds a move that is known to be legal, however deep that makes the tree.
    pub(super) fn follow(&mut self, spot: Spot, mv: Move) -> Result<NodeId, EditError> {
        if let Some(child) = self.child(spot, mv)? {
            return Ok(child);
        }
        let (mut line, index) = self.continuation(spot)?;
        match self.line(line).get(index) {
            Some(&next) => {
                self.changes.push((line, index..index + 1));
                line = self.add_variation(next);
            }
            None => self.changes.push((line, index..usize::MAX)),
        }
        Ok(self.push(line, mv))
    }

    /// Follows the moves as far as the tree has them, and adds the rest. A refusal adds none.
    pub fn add(&mut self, mut spot: Spot, moves: &[Move]) -> Result<Spot, EditError> {
        moves.iter().try_fold(self.board(spot)?.clone(), |board, &mv| played(&board, mv))?;
        for &mv in moves {
            if let Spot::After(node) = spot
                && self.lines.len() > MAX_NESTING
                && !self.children(spot)?.is_empty()
                && self.child(spot, mv)?.is_none()
                && self.way_up(node, Self::MAIN).count() > MAX_NESTING
            {
                return Err(EditError::TooDeep);
            }
            spot = Spot::After(self.follow(spot, mv)?);
        }
        Ok(spot)
    }

    /// Makes `node` the first of its siblings. The others keep their order.
    pub fn promote(&mut self, node: NodeId, top: LineId) -> Result<(), EditError> {
        let eldest = self.eldest(node, top)?;
        if eldest == node {
            return Ok(());
        }
        let ((side, _), (main, index)) = (self.place(node)?, self.place(eldest)?);
        let mut others = self.alternatives(eldest);
        for &line in &others {
            if let Some(&first) = self.line(line).first() {
                self.nodes[first].variations.clear();
            }
            self.changes.push((line, 0..if line == side { usize::MAX } else { 1 }));
        }
        self.nodes[eldest].variations.clear();
        others.retain(|&line| line != side);
        others.insert(0, side);
        let (demoted, promoted) =
            (self.lines[main].nodes.split_off(index), take(&mut self.lines[side].nodes));
        self.extend(main, promoted);
        self.extend(side, demoted);
        self.anchor_all(node, others);
        // Within a line there is no place before a move, and the comment must stay with this one.
        self.nodes[node].comment =
            joined(&take(&mut self.lines[side].comment), &self.nodes[node].comment);
        self.changes.push((main, index..usize::MAX));
        Ok(())
    }

    /// Removes `node` and all that follows it. Its next sibling takes its place. Returns the
    /// variations that went.
    pub fn remove(&mut self, node: NodeId, top: LineId) -> Result<Vec<Cutting>, EditError> {
        if let [first, second, ..] = self.children(self.parent(node, top)?)?[..]
            && first == node
        {
            self.promote(second, top)?;
        }
        let (line, index) = self.place(node)?;
        let Some(anchor) = self.lines[line].anchor.filter(|_| index == 0 && line != top) else {
            return Ok(self.splice(line, index..self.line(line).len(), &[]));
        };
        let (mut variations, inner) =
            (take(&mut self.nodes[anchor].variations), take(&mut self.nodes[node].variations));
        let at = variations.iter().position(|&other| other == line).ok_or(EditError::Removed)?;
        variations.splice(at..=at, inner);
        self.anchor_all(anchor, variations);
        self.touch(anchor);
        Ok(vec![self.cut(line)])
    }
}
