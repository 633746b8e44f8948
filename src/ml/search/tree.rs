//! The statistics of one search: which way to go down, and what to learn on the way up.

use std::hint::select_unpredictable;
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
    /// Whether those are still buds.
    pub is_budding: bool,
    pub prior: f32,
    pub visits: u32,
    /// The mean over its visits, for the player to move in it.
    pub value: f32,
    pub proof: Proof,
}

impl Node {
    pub fn new(action: u16, prior: f32) -> Self {
        Self {
            action,
            count: 0,
            first: 0,
            is_budding: false,
            prior,
            visits: 0,
            value: 0.0,
            proof: Proof::Open,
        }
    }

    fn span(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// Those that are nodes.
    pub fn children(&self) -> Range<usize> {
        if self.is_budding { 0..0 } else { self.span() }
    }

    pub fn prove(&mut self, proof: Proof) {
        (self.proof, self.value) = (proof, proof.value().unwrap_or(self.value));
    }
}

/// A child as the evaluation gave it. Most leaves are never visited again, so their children are
/// not made into nodes until they are.
#[derive(Clone, Copy, Debug)]
pub struct Bud {
    pub action: u16,
    pub logit: f32,
}

/// The most that one child takes.
pub const CHILD_BYTES: usize = size_of::<Bud>() + size_of::<Node>();

/// Enough for a position of chess, whose moves are about 30.
const BUDS_PER_LEAF: usize = 48;
const MOST_LEAVES_FORESEEN: usize = 1 << 12;

/// Makes room for `count` more, without a capacity past `room` unless they need that.
fn grow<T>(values: &mut Vec<T>, count: usize, room: usize) -> bool {
    let spare = values.len().min(room.saturating_sub(values.len()));
    values.len() + count <= values.capacity() || values.try_reserve_exact(count.max(spare)).is_ok()
}

pub struct Tree {
    /// The root is the first, and its children are never buds.
    pub nodes: Vec<Node>,
    buds: Vec<Bud>,
    /// The root and all children, in either form.
    size: usize,
}

impl Tree {
    pub fn new() -> Self {
        Self::of(vec![Node::new(0, 1.0)])
    }

    /// None of the nodes may be budding.
    pub fn of(nodes: Vec<Node>) -> Self {
        Self { size: nodes.len(), nodes, buds: Vec::new() }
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
        // Whether a child has had a visit, or is the best so far, cannot be predicted.
        for (index, child) in self.children(parent).iter().enumerate() {
            let score = match child.proof {
                Proof::Open | Proof::Draw => {
                    let mean = select_unpredictable(child.visits == 0, node.value, -child.value);
                    mean + urge * child.prior / (child.visits as f32 + 1.0)
                }
                Proof::Loss(plies) => f32::MAX / (f32::from(plies) + 1.0),
                // The longest defence gives the opponent the most chances to go wrong.
                Proof::Win(plies) if is_lost => f32::from(plies) + child.prior,
                Proof::Win(_) => continue,
            };
            best = select_unpredictable(score > best.0, (score, index), best);
        }
        node.first as usize + best.1
    }

    /// Makes room for the buds of so many more leaves, if it can. Room that stays empty is never
    /// touched, while growing step by step touches every smaller block on the way.
    pub fn foresee(&mut self, leaves: usize, room: usize) {
        let buds = leaves.min(MOST_LEAVES_FORESEEN) * BUDS_PER_LEAF;
        grow(&mut self.buds, buds.min(room.saturating_sub(self.size)), room);
    }

    /// Gives a leaf its children, unless that would take the tree past `room` of them, or past the
    /// memory that there is. The root always gets them. The highest logit must be finite.
    pub fn expand(&mut self, leaf: usize, buds: impl ExactSizeIterator<Item = Bud>, room: usize) {
        let (node, count) = (&mut self.nodes[leaf], buds.len());
        let fits =
            self.size + count <= room && node.count == 0 && grow(&mut self.buds, count, room);
        if leaf == 0 || fits {
            (node.first, node.count, node.is_budding) =
                (self.buds.len() as u32, count as u16, true);
            self.buds.extend(buds);
            self.size += count;
        }
        if leaf == 0 {
            self.unfold(0);
        }
    }

    /// Whether a node has children to choose from, once its buds are made into nodes.
    #[inline]
    pub fn open(&mut self, parent: usize, room: usize) -> bool {
        let Node { count, is_budding, .. } = self.nodes[parent];
        if is_budding && grow(&mut self.nodes, count.into(), room) {
            self.unfold(parent);
        }
        !self.nodes[parent].children().is_empty()
    }

    /// The priors are the softmax of the logits.
    fn unfold(&mut self, parent: usize) {
        let (buds, first) = (&self.buds[self.nodes[parent].span()], self.nodes.len());
        let highest = buds.iter().map(|bud| bud.logit).fold(f32::MIN, f32::max);
        self.nodes
            .extend(buds.iter().map(|bud| Node::new(bud.action, (bud.logit - highest).exp())));
        let total: f32 = self.nodes[first..].iter().map(|child| child.prior).sum();
        self.nodes[first..].iter_mut().for_each(|child| child.prior /= total);
        (self.nodes[parent].first, self.nodes[parent].is_budding) = (first as u32, false);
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
            if has_news && !self.nodes[index].children().is_empty() {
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

    /// A copy of all that hangs from one node, breadth first. It has no buds if `unfolded`.
    pub fn subtree(&self, top: usize, unfolded: bool) -> Self {
        let (mut tree, mut next) = (Self::of(vec![self.nodes[top]]), 0);
        while let Some(&node) = tree.nodes.get(next) {
            tree.size += usize::from(node.count);
            if node.is_budding {
                tree.nodes[next].first = tree.buds.len() as u32;
                tree.buds.extend_from_slice(&self.buds[node.span()]);
                if unfolded || next == 0 {
                    tree.unfold(next);
                }
            } else {
                tree.nodes[next].first = tree.nodes.len() as u32;
                tree.nodes.extend_from_slice(&self.nodes[node.span()]);
            }
            next += 1;
        }
        tree.nodes.shrink_to_fit();
        tree.buds.shrink_to_fit();
        tree
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_child_has_the_sizes_in_the_manual() {
        assert_eq!((size_of::<super::Bud>(), super::CHILD_BYTES), (8, 32));
    }
}
