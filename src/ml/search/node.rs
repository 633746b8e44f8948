//! What a tree stores for each action.

use std::ops::Range;

use super::walk::End;

/// What is certain of a position, for the player to move. A number counts plies to the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Open,
    Draw,
    Win(u8),
    Loss(u8),
}

impl Proof {
    pub fn value(self) -> Option<f32> {
        match self {
            Self::Open => None,
            Self::Draw => Some(0.0),
            Self::Win(_) => Some(1.0),
            Self::Loss(_) => Some(-1.0),
        }
    }
}

impl From<End> for Proof {
    fn from(end: End) -> Self {
        match end {
            End::Win => Self::Win(0),
            End::Draw => Self::Draw,
            End::Loss => Self::Loss(0),
        }
    }
}

/// An action as the evaluation gave it. Most leaves are never visited again, so their edges become
/// nodes only at the second visit.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub action: u16,
    pub logit: f32,
}

/// How a node's children are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Children {
    Edges,
    Nodes,
    /// Nodes, of which at least one is refuted.
    SomeRefuted,
}

/// An action, and the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub action: u16,
    /// Its children are the `count` edges or nodes from `first` on. A leaf has none.
    pub count: u16,
    pub first: u32,
    pub form: Children,
    pub prior: f32,
    pub visits: u32,
    /// The mean over its visits, for the player to move in it. Before the first, it is what the
    /// evaluation of its parent implies.
    pub value: f32,
    pub proof: Proof,
}

/// The most that one child takes.
pub const CHILD_BYTES: usize = size_of::<Edge>() + size_of::<Node>();

impl Node {
    pub fn new(action: u16, prior: f32) -> Self {
        Self {
            action,
            count: 0,
            first: 0,
            form: Children::Nodes,
            prior,
            visits: 0,
            value: 0.0,
            proof: Proof::Open,
        }
    }

    /// The indices of its children, in either form.
    pub fn span(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// The indices of its children, once they are nodes.
    pub fn children(&self) -> Range<usize> {
        if self.form == Children::Edges { 0..0 } else { self.span() }
    }

    /// Whether its action has been visited or proved.
    pub fn is_tried(&self) -> bool {
        self.visits > 0 || self.proof != Proof::Open
    }

    /// Whether its action is proved to lose.
    pub fn is_refuted(&self) -> bool {
        matches!(self.proof, Proof::Win(_))
    }

    pub fn prove(&mut self, proof: Proof) {
        self.proof = proof;
        self.value = proof.value().unwrap_or(self.value);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_child_has_the_sizes_in_the_manual() {
        assert_eq!((size_of::<super::Edge>(), super::CHILD_BYTES), (8, 32));
    }
}
