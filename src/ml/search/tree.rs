//! The statistics of one search: which way to go down, and what to learn on the way up.

use std::hint::select_unpredictable;

use super::node::{Children, Edge, Node, Proof};

/// Enough for a position of chess, whose moves are about 30.
const EDGES_PER_LEAF: usize = 48;
const MOST_LEAVES_RESERVED: usize = 1 << 12;
/// A sum of priors is taken to be at least this, so that dividing by it cannot overflow.
const LEAST_PRIOR: f32 = 1e-20;

/// Makes room for `count` more, without a capacity past `limit` unless they need that.
fn grow<T>(values: &mut Vec<T>, count: usize, limit: usize) -> bool {
    let spare = values.len().min(limit.saturating_sub(values.len()));
    values.len() + count <= values.capacity() || values.try_reserve_exact(count.max(spare)).is_ok()
}

/// The `mean` of some `visits` of an action, if each simulation that is `waiting` below it were lost.
#[inline]
pub fn with_virtual_loss(mean: f32, visits: f32, waiting: f32) -> f32 {
    if waiting > 0.0 { (mean * visits - waiting) / (visits + waiting) } else { mean }
}

/// The statistics of a node, as if its refuted actions were not legal.
pub struct Statistics {
    /// One for the node itself, and those of the other actions.
    pub visits: f32,
    pub value: f32,
    /// The sum of the priors of the other actions.
    prior: f32,
}

#[derive(Default)]
pub struct Tree {
    /// The root is the first, and its children are always nodes.
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The number of nodes, and of edges that have not become nodes.
    size: usize,
    /// While a batch is gathered: how many of its descents went through each node, and which have any.
    waiting: Vec<u16>,
    waited_on: Vec<usize>,
}

impl Tree {
    pub fn new() -> Self {
        Self::of(vec![Node::new(0, 1.0)])
    }

    /// The children of all the nodes must be among them.
    pub fn of(nodes: Vec<Node>) -> Self {
        let mut tree = Self { size: nodes.len(), nodes, ..Self::default() };
        for index in 0..tree.size {
            tree.note_refutations(index);
        }
        tree
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn children(&self, parent: usize) -> &[Node] {
        &self.nodes[self.nodes[parent].children()]
    }

    #[inline]
    pub fn statistics(&self, index: usize) -> Statistics {
        let node = &self.nodes[index];
        if node.form != Children::SomeRefuted {
            return Statistics { visits: node.visits as f32, value: node.value, prior: 1.0 };
        }
        let mut visits = 0.0;
        let mut total = 0.0;
        let mut prior = LEAST_PRIOR;
        for child in self.children(index).iter().filter(|child| !child.is_refuted()) {
            visits += child.visits as f32;
            total -= child.visits as f32 * child.value;
            prior += child.prior;
        }
        let value = node.proof.value().unwrap_or(total / visits.max(1.0));
        Statistics { visits: visits + 1.0, value, prior }
    }

    #[inline]
    pub fn waiting(&self, index: usize) -> f32 {
        self.waiting.get(index).map_or(0.0, |&count| count.into())
    }

    /// Puts a virtual loss on each node of a `path`.
    pub fn add_waiting(&mut self, path: &[usize]) {
        self.waiting.resize(self.nodes.len(), 0);
        for &index in path {
            if self.waiting[index] == 0 {
                self.waited_on.push(index);
            }
            self.waiting[index] += 1;
        }
    }

    #[inline]
    pub fn forget_waiting(&mut self) {
        while let Some(index) = self.waited_on.pop() {
            self.waiting[index] = 0;
        }
    }

    /// The child to visit next: the quickest sure win, or else the best by PUCT. One that has had
    /// no visit is valued as its parent is, and a sure loss is taken only if all are. Virtual
    /// losses are counted only if some leaves are `WAITING`.
    #[inline]
    pub fn select<const WAITING: bool>(&self, parent: usize, c_puct: f32) -> usize {
        let node = &self.nodes[parent];
        let Statistics { visits, value, prior } = self.statistics(parent);
        let visits = if WAITING { visits + self.waiting(parent) } else { visits };
        let exploration = c_puct * visits.sqrt() / prior;
        let is_lost = matches!(node.proof, Proof::Loss(_));
        let mut best = (f32::NEG_INFINITY, 0);
        // Whether a child has had a visit, or is the best so far, cannot be predicted.
        for (index, child) in self.children(parent).iter().enumerate() {
            let score = match child.proof {
                Proof::Open | Proof::Draw => {
                    let mut mean = select_unpredictable(child.visits == 0, value, -child.value);
                    let mut visits = child.visits as f32;
                    if WAITING {
                        let waiting = self.waiting(node.first as usize + index);
                        mean = with_virtual_loss(mean, visits, waiting);
                        visits += waiting;
                    }
                    mean + exploration * child.prior / (visits + 1.0)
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

    /// Makes room for the edges of so many more leaves, if it can. Room that stays empty is never
    /// touched, while growing step by step touches every smaller block on the way.
    pub fn reserve(&mut self, leaves: usize, limit: usize) {
        let edges = leaves.min(MOST_LEAVES_RESERVED) * EDGES_PER_LEAF;
        grow(&mut self.edges, edges.min(limit.saturating_sub(self.size)), limit);
    }

    /// Gives a leaf its children, unless that would take the tree past `limit` of them, or past the
    /// memory that there is. The root always gets them. The highest logit must be finite.
    pub fn expand(
        &mut self,
        leaf: usize,
        edges: impl ExactSizeIterator<Item = Edge>,
        value: f32,
        limit: usize,
    ) {
        let node = &mut self.nodes[leaf];
        let count = edges.len();
        let fits =
            self.size + count <= limit && node.count == 0 && grow(&mut self.edges, count, limit);
        if leaf == 0 || fits {
            node.first = self.edges.len() as u32;
            node.count = count as u16;
            node.form = Children::Edges;
            self.edges.extend(edges);
            self.size += count;
        }
        if leaf == 0 {
            self.nodes[0].value = value;
            self.make_nodes(0);
        }
    }

    /// Makes a node's edges into nodes if there is room, and says whether it has any to select from.
    #[inline]
    pub fn prepare(&mut self, parent: usize, limit: usize) -> bool {
        let Node { count, form, .. } = self.nodes[parent];
        if form == Children::Edges && grow(&mut self.nodes, count.into(), limit) {
            self.make_nodes(parent);
        }
        !self.nodes[parent].children().is_empty()
    }

    /// Makes a node of each of a parent's edges. The priors are the softmax of the logits.
    fn make_nodes(&mut self, parent: usize) {
        let edges = &self.edges[self.nodes[parent].span()];
        let first = self.nodes.len();
        let highest = edges.iter().map(|edge| edge.logit).fold(f32::MIN, f32::max);
        let value = -self.nodes[parent].value;
        let node =
            |edge: &Edge| Node { value, ..Node::new(edge.action, (edge.logit - highest).exp()) };
        self.nodes.extend(edges.iter().map(node));
        let total: f32 = self.nodes[first..].iter().map(|child| child.prior).sum();
        self.nodes[first..].iter_mut().for_each(|child| child.prior /= total);
        self.nodes[parent].first = first as u32;
        self.nodes[parent].form = Children::Nodes;
    }

    fn note_refutations(&mut self, parent: usize) {
        if self.children(parent).iter().any(Node::is_refuted) {
            self.nodes[parent].form = Children::SomeRefuted;
        }
    }

    /// What the children of an expanded node prove of it.
    fn deduce(&self, parent: usize) -> Proof {
        let mut quickest = None;
        let mut slowest = 0;
        let mut all_known = true;
        let mut can_draw = false;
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
        let mut may_be_proved = true;
        for &index in path.iter().rev() {
            if may_be_proved && !self.nodes[index].children().is_empty() {
                let proof = self.deduce(index);
                self.nodes[index].prove(proof);
                self.note_refutations(index);
            }
            let node = &mut self.nodes[index];
            may_be_proved = node.proof != Proof::Open;
            value = node.proof.value().unwrap_or(value);
            let mean = select_unpredictable(node.visits == 0, value, node.value);
            node.visits = (node.visits + 1).min(i32::MAX as u32);
            node.value = mean + (value - mean) / node.visits as f32;
            value = -value;
        }
    }

    /// A copy of all that hangs from one node, breadth first. With `only_nodes`, it has no edges.
    pub fn subtree(&self, top: usize, only_nodes: bool) -> Self {
        let mut tree = Self { nodes: vec![self.nodes[top]], size: 1, ..Self::default() };
        let mut next = 0;
        while let Some(&node) = tree.nodes.get(next) {
            tree.size += usize::from(node.count);
            if node.form == Children::Edges {
                tree.nodes[next].first = tree.edges.len() as u32;
                tree.edges.extend_from_slice(&self.edges[node.span()]);
                if only_nodes || next == 0 {
                    tree.make_nodes(next);
                }
            } else {
                tree.nodes[next].first = tree.nodes.len() as u32;
                tree.nodes.extend_from_slice(&self.nodes[node.span()]);
            }
            next += 1;
        }
        tree.nodes.shrink_to_fit();
        tree.edges.shrink_to_fit();
        tree
    }
}
