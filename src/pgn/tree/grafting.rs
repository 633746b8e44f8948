//! Editing a tree as lines: replacing moves, and moving variations in and out.

use std::mem::take;
use std::ops::Range;

use super::lines::{EditError, LineId, NodeId, Tree};
use chess::{Board, Move};

/// A variation that has left its tree, as a tree of its own.
pub struct Cutting {
    pub tree: Tree,
    /// The old and the new id of each of its lines.
    pub lines: Vec<(LineId, LineId)>,
}

/// Whether the same moves can be played on both.
pub(super) fn is_same_position(one: &Board, other: &Board) -> bool {
    one.rules() == other.rules() && one.position().repeats(other.position())
}

impl Tree {
    /// Copies a line of `other` from index `skip` on, with all its variations, into the empty line
    /// `target`. Returns the old and the new id of each line.
    fn copy_in(
        &mut self,
        target: LineId,
        other: &Self,
        line: LineId,
        skip: usize,
    ) -> Vec<(LineId, LineId)> {
        let (mut lines, mut done) = (vec![(line, target)], 0);
        while let Some(&(old, new)) = lines.get(done) {
            self.lines[new].comment = other.lines[old].comment.clone();
            for source in other.line(old)[if done == 0 { skip } else { 0 }..]
                .iter()
                .map(|&id| &other.nodes[id])
            {
                let node = self.push(new, source.mv);
                self.nodes[node].comment = source.comment.clone();
                self.nodes[node].nags = source.nags.clone();
                lines.extend(
                    source.variations.iter().map(|&inner| (inner, self.add_variation(node))),
                );
            }
            done += 1;
        }
        lines
    }

    /// A line and all that hangs on it, as a game that starts where the line does.
    pub fn copy_of(&self, line: LineId) -> Cutting {
        let mut tree = Self::new(self.board_before(line, 0).ok().map(Board::without_history));
        let lines = tree.copy_in(Self::MAIN, self, line, 0);
        Cutting { tree, lines }
    }

    /// Takes a line out, whose anchor is to forget it.
    pub fn cut(&mut self, line: LineId) -> Cutting {
        let cutting = self.copy_of(line);
        for &(old, _) in &cutting.lines {
            take(&mut self.lines[old].nodes).into_iter().for_each(|node| self.forget(node));
        }
        cutting
    }

    fn forget(&mut self, node: NodeId) {
        let node = &mut self.nodes[node];
        (node.place, node.board, node.comment, node.nags) = Default::default();
        node.variations.clear();
    }

    /// Replaces some moves of a line. Notes stay with a move that stays, and go with one that goes.
    /// Returns the variations that went.
    pub fn splice(
        &mut self,
        line: LineId,
        mut range: Range<usize>,
        mut moves: &[Move],
    ) -> Vec<Cutting> {
        while let [first, rest @ ..] = moves
            && !range.is_empty()
            && self.nodes[self.line(line)[range.start]].mv == *first
        {
            (moves, range.start) = (rest, range.start + 1);
        }
        let old = self.line(line)[range.clone()].to_vec();
        if old.is_empty() && moves.is_empty() {
            return Vec::new();
        }
        let stays = |tree: &Self, at: usize| {
            old.len() == moves.len() && tree.nodes[old[at]].mv == moves[at]
        };
        // The alternatives to the first move are alternatives to whatever takes its place.
        let first = self.line(line).get(range.start).copied();
        let is_taken_over = !moves.is_empty();
        let inherited =
            first.filter(|_| is_taken_over).map(|node| take(&mut self.nodes[node].variations));
        let leaving: Vec<NodeId> =
            (0..old.len()).filter(|&at| !stays(self, at)).map(|at| old[at]).collect();
        let variations: Vec<LineId> =
            leaving.iter().flat_map(|&node| take(&mut self.nodes[node].variations)).collect();
        let cuttings = variations.into_iter().map(|variation| self.cut(variation)).collect();

        self.walk(line, range.start)
            .into_iter()
            .for_each(|node| drop(self.nodes[node].board.take()));
        let tail = self.lines[line].nodes.split_off(range.start).split_off(old.len());
        for (at, &mv) in moves.iter().enumerate() {
            if at < old.len() && stays(self, at) {
                self.extend(line, vec![old[at]]);
            } else {
                self.push(line, mv);
            }
        }
        self.extend(line, tail);
        leaving.into_iter().for_each(|node| self.forget(node));
        if let Some(variations) = inherited {
            self.anchor_all(self.line(line)[range.start], variations);
        }
        self.changes.push((line, range.start..usize::MAX));
        cuttings
    }

    /// Makes these the variations of `node`, whose own have been taken.
    pub(super) fn anchor_all(&mut self, node: NodeId, variations: Vec<LineId>) {
        variations.iter().for_each(|&line| self.lines[line].anchor = Some(node));
        self.nodes[node].variations = variations;
    }

    /// How many moves of `other`'s main line lead to the position where `node` is played.
    pub fn way_to(&self, node: NodeId, other: &Self) -> Result<usize, EditError> {
        let (line, index) = self.place(node)?;
        let (here, moves) = (self.board_before(line, index)?, other.line(Self::MAIN));
        let is_here = |&skip: &usize| {
            other.board_before(Self::MAIN, skip).is_ok_and(|board| is_same_position(board, here))
        };
        // Where the position comes up several times, it is the one that as many moves lead to.
        let same_length = Some(here.plies()).filter(|&plies| plies <= moves.len());
        let skip =
            same_length.into_iter().filter(|&skip| self.is_led_to_by(line, index, other, skip));
        let skip = skip.chain(0..=moves.len()).find(is_here);
        let skip = skip
            .ok_or_else(|| EditError::OtherStart(here.position().fen(here.rules()).to_string()))?;
        let has_notes = |&id: &NodeId| {
            let node = &other.nodes[id];
            !(node.comment.is_empty() && node.nags.is_empty() && node.variations.is_empty())
        };
        other.board_before(Self::MAIN, moves.len())?;
        if moves[..skip].iter().any(has_notes) { Err(EditError::NotesOnTheWay) } else { Ok(skip) }
    }

    fn is_led_to_by(&self, line: LineId, index: usize, other: &Self, skip: usize) -> bool {
        let both = (self.board_before(line, index), other.board_before(Self::MAIN, skip));
        matches!(both, (Ok(mine), Ok(theirs)) if mine.plays() == theirs.plays())
    }

    /// Copies `other` in, but for the moves of [`Self::way_to`], as a line that
    /// [`Self::set_variations`] can give to `node`. Returns the old and the new id of each line.
    pub fn graft(&mut self, node: NodeId, other: &Self, skip: usize) -> Vec<(LineId, LineId)> {
        let line = self.new_line(node);
        self.copy_in(line, other, Self::MAIN, skip)
    }

    /// Sets the variations of `node`, from among its own and those grafted for it, each once.
    /// Returns those that went.
    pub fn set_variations(
        &mut self,
        node: NodeId,
        lines: Vec<LineId>,
    ) -> Result<Vec<Cutting>, EditError> {
        if !lines
            .iter()
            .all(|&line| self.lines.get(line).is_some_and(|line| line.anchor == Some(node)))
        {
            return Err(EditError::Removed);
        }
        let old = take(&mut self.nodes[node].variations);
        let cuttings = old
            .into_iter()
            .filter(|line| !lines.contains(line))
            .map(|line| self.cut(line))
            .collect();
        self.anchor_all(node, lines);
        self.touch(node);
        Ok(cuttings)
    }
}
