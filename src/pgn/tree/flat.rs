//! A tree as a flat list of lines, which is how pickles hold it.

use super::error::EditError;
use super::nodes::{NodeId, Tree};
use chess::{Board, Move};

/// The indices of the line and the move that a line is an alternative to, its moves in UCI, the
/// comment before them and on each, and the NAGs of each.
pub type FlatLine = (Option<(usize, usize)>, String, Vec<String>, Vec<Vec<u32>>);

impl Tree {
    /// A line and its variations, parents first.
    pub fn flat(&self, top: NodeId) -> Vec<FlatLine> {
        if self.misleads(top) {
            return self.copy(top).flat(Self::MAIN);
        }
        let mut heads = vec![(None, top)];
        let mut flat = Vec::new();
        while let Some(&(parent, head)) = heads.get(flat.len()) {
            let mut ucis = Vec::new();
            let mut comments = vec![self.nodes[head].comment.clone()];
            let mut nags = Vec::new();
            for (index, id) in self.line(head).into_iter().enumerate() {
                let node = &self.nodes[id];
                ucis.extend(node.mv.map(|mv| mv.to_string()));
                comments.push(node.comment.clone());
                nags.push(node.nags.clone());
                heads.extend(node.variations.iter().map(|&head| (Some((flat.len(), index)), head)));
            }
            flat.push((parent, ucis.join(" "), comments, nags));
        }
        flat
    }

    /// The reverse of [`Self::flat`]. Notes and variations past the last move of a line are left out.
    pub fn from_flat(start: Option<Board>, lines: Vec<FlatLine>) -> Result<Self, EditError> {
        let mut tree = Self::new(start);
        let mut made: Vec<Vec<NodeId>> = Vec::new();
        for (parent, ucis, comments, nags) in lines {
            let replaced = parent.and_then(|(line, index)| made.get(line)?.get(index));
            let head = match replaced {
                Some(&id) => tree.add_variation(id),
                None if made.is_empty() => Self::MAIN,
                None => {
                    made.push(Vec::new());
                    continue;
                }
            };
            let mut comments = comments.into_iter();
            let mut nags = nags.into_iter();
            tree.set_comment(head, comments.next().unwrap_or_default());
            let mut last = head;
            for uci in ucis.split_whitespace() {
                let mv = Move::from_uci(uci.as_bytes());
                last = tree.push(last, mv.ok_or_else(|| EditError::NotUci(uci.into()))?);
                tree.set_comment(last, comments.next().unwrap_or_default());
                tree.set_nags(last, nags.next().unwrap_or_default());
            }
            made.push(tree.line(head));
        }
        tree.settle_view();
        Ok(tree)
    }
}
