//! The statistics of one search: which way to go down, and what to learn on the way up.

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

/// An action, and the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub action: u16,
    /// Its children are the `count` nodes from `first` on. There are none until it is expanded.
    pub count: u16,
    pub first: u32,
    pub prior: f32,
    pub visits: u32,
    /// The mean over its visits, for the player to move in it.
    pub value: f32,
    pub proof: Proof,
}

impl Node {
    pub fn new(action: u16, prior: f32) -> Self {
        Self { action, count: 0, first: 0, prior, visits: 0, value: 0.0, proof: Proof::Open }
    }

    pub fn children(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    pub fn prove(&mut self, proof: Proof) {
        (self.proof, self.value) = (proof, proof.value().unwrap_or(self.value));
    }
}

/// The root is the first node.
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    pub fn new() -> Self {
        Self { nodes: vec![Node::new(0, 1.0)] }
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn children(&self, parent: usize) -> &[Node] {
        &self.nodes[self.nodes[parent].children()]
    }

    /// The child to visit next: the quickest sure win, or else the best by PUCT. One that has had
    /// no visit is valued as its parent is, and a sure loss is taken only if all are.
    #[inline]
    pub fn select(&self, parent: usize, c_puct: f32) -> usize {
        let node = &self.nodes[parent];
        let urge = c_puct * (node.visits as f32).sqrt();
        let is_lost = matches!(node.proof, Proof::Loss(_));
        let mut best = (f32::NEG_INFINITY, 0);
        for (index, child) in self.children(parent).iter().enumerate() {
            let score = match child.proof {
                Proof::Loss(plies) => f32::MAX / (f32::from(plies) + 1.0),
                Proof::Win(_) if !is_lost => continue,
                // The longest defence gives the opponent the most chances to go wrong.
                Proof::Win(plies) => f32::from(plies) + child.prior,
                _ if child.visits == 0 => node.value + urge * child.prior,
                _ => urge * child.prior / (child.visits as f32 + 1.0) - child.value,
            };
            if score > best.0 {
                best = (score, index);
            }
        }
        node.first as usize + best.1
    }

    /// Gives a node its children, unless that would take the tree past `room` nodes or the memory
    /// that there is. The root always gets them.
    pub fn expand(
        &mut self,
        parent: usize,
        children: impl ExactSizeIterator<Item = Node>,
        room: usize,
    ) {
        let (first, count) = (self.nodes.len(), children.len());
        if parent > 0 && first + count > self.nodes.capacity().min(room) {
            let wanted = (2 * first).max(first + count).min(room);
            if wanted < first + count || self.nodes.try_reserve_exact(wanted - first).is_err() {
                return;
            }
        }
        self.nodes.extend(children);
        (self.nodes[parent].first, self.nodes[parent].count) = (first as u32, count as u16);
    }

    /// What the children of an expanded node prove of it.
    fn deduce(&self, parent: usize) -> Proof {
        let (mut quickest, mut slowest, mut all_known, mut can_draw) = (None, 0, true, false);
        for child in self.children(parent) {
            match child.proof {
                Proof::Loss(plies) => quickest = Some(plies.min(quickest.unwrap_or(plies))),
                Proof::Win(plies) => slowest = slowest.max(plies),
                Proof::Draw => can_draw = true,
                Proof::Open => all_known = false,
            }
        }
        match quickest {
            Some(plies) => Proof::Win(plies.saturating_add(1)),
            None if !all_known => Proof::Open,
            None if can_draw => Proof::Draw,
            None => Proof::Loss(slowest.saturating_add(1)),
        }
    }

    /// Counts one visit along a `path` from the root. `value` is for the player to move at its end.
    #[inline]
    pub fn back_up(&mut self, path: &[usize], mut value: f32) {
        let mut has_news = true;
        for &index in path.iter().rev() {
            if has_news && self.nodes[index].count > 0 {
                let proof = self.deduce(index);
                self.nodes[index].prove(proof);
            }
            let node = &mut self.nodes[index];
            has_news = node.proof != Proof::Open;
            value = node.proof.value().unwrap_or(value);
            node.visits = (node.visits + 1).min(i32::MAX as u32);
            node.value += (value - node.value) / node.visits as f32;
            value = -value;
        }
    }

    /// The most visited child of the root, and of equals the one with the lowest action.
    pub fn favourite(&self) -> Option<&Node> {
        let order = |a: &&Node, b: &&Node| a.visits.cmp(&b.visits).then(b.action.cmp(&a.action));
        self.children(0).iter().max_by(order)
    }

    /// A copy of all that hangs from one node, breadth first.
    pub fn subtree(&self, top: usize) -> Self {
        let (mut nodes, mut next) = (vec![self.nodes[top]], 0);
        while let Some(&node) = nodes.get(next) {
            nodes[next].first = nodes.len() as u32;
            nodes.extend_from_slice(&self.nodes[node.children()]);
            next += 1;
        }
        nodes.shrink_to_fit();
        Self { nodes }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_node_has_the_size_in_the_manual() {
        assert_eq!(size_of::<super::Node>(), 24);
    }
}
