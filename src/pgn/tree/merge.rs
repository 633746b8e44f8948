//! Adding the lines of one tree to another.

use std::collections::HashSet;

use super::grafting::is_same_position;
use super::lines::{EditError, LineId, NodeId, Tree};
use super::nodes::{Spot, joined};

impl Tree {
    /// Adds every line of `other`, which begins at `spot`, with its notes. Returns where its main
    /// line ends. A refusal adds nothing.
    pub fn merge(&mut self, spot: Spot, other: &Self) -> Result<Spot, EditError> {
        let here = self.board(spot)?;
        if !is_same_position(here, other.board_before(Self::MAIN, 0)?) {
            return Err(EditError::OtherStart(here.position().fen(here.rules()).to_string()));
        }
        for node in other.walk(Self::MAIN, 0) {
            other.board(Spot::After(node))?;
        }
        self.annotate(spot, other.line_comment(Self::MAIN), &[])?;
        let (mut lines, mut done, mut main_end) = (vec![(Self::MAIN, spot)], 0, spot);
        while let Some(&(line, mut spot)) = lines.get(done) {
            for (index, source) in other.line(line).iter().map(|&id| other.node(id)).enumerate() {
                let node = self.follow(spot, source.mv)?;
                if index == 0 && line != Self::MAIN {
                    self.introduce(node, other.line_comment(line))?;
                }
                self.annotate(Spot::After(node), &source.comment, &source.nags)?;
                for &inner in &source.variations {
                    if other.line(inner).is_empty() {
                        self.annotate(Spot::After(node), other.line_comment(inner), &[])?;
                    }
                    lines.push((inner, spot));
                }
                spot = Spot::After(node);
            }
            main_end = if done == 0 { spot } else { main_end };
            done += 1;
        }
        Ok(main_end)
    }

    /// Follows or adds the moves of a movetext, with its notes and variations.
    pub fn add_movetext(&mut self, spot: Spot, movetext: &str) -> Result<Spot, EditError> {
        self.merge(spot, &Self::from_movetext(self.board(spot)?, movetext)?)
    }

    fn annotate(&mut self, spot: Spot, comment: &str, nags: &[u32]) -> Result<(), EditError> {
        match spot {
            _ if comment.is_empty() && nags.is_empty() => {}
            Spot::Start(line) => self.join_before(line, comment),
            Spot::After(id) => {
                self.touch(id);
                let node = &mut self.nodes[id];
                node.comment = joined(&node.comment, comment);
                let known: HashSet<u32> = node.nags.iter().copied().collect();
                node.nags.extend(nags.iter().filter(|nag| !known.contains(nag)));
            }
        }
        Ok(())
    }

    /// Keeps the comment that opened a variation before its move, or else on that move.
    fn introduce(&mut self, node: NodeId, comment: &str) -> Result<(), EditError> {
        match self.place(node)? {
            (line, 0) if line != Self::MAIN => self.join_before(line, comment),
            _ => self.annotate(Spot::After(node), comment, &[])?,
        }
        Ok(())
    }

    fn join_before(&mut self, line: LineId, comment: &str) {
        self.lines[line].comment = joined(&self.lines[line].comment, comment);
    }
}
