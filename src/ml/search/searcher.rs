//! One game with its tree. A simulation goes down in one call, and comes back up in another.

use serde::{Deserialize, Serialize};

use super::node::{CHILD_BYTES, Edge, Node, Proof};
use super::noise::dirichlet;
use super::tree::Tree;
use super::walk::{Leaf, Walk};
use crate::tensors::Tensors;
use base::parallel::{Stop, Stopped};
use base::rng::Rng;

/// How many simulations that need no evaluation are made between two looks at the `Stop`.
const SIMULATIONS_PER_CHECK: u32 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub c_puct: f32,
    /// The share of the root's priors that noise replaces.
    pub noise: f32,
    /// The most that one tree may take.
    pub tree_bytes: usize,
    pub threads: usize,
}

impl Settings {
    /// The most nodes and edges that one tree may have.
    fn limit(&self) -> usize {
        (self.tree_bytes / CHILD_BYTES).min(i32::MAX as usize)
    }
}

pub struct Searcher<W> {
    pub walk: W,
    pub tree: Tree,
    rng: Rng,
    has_noise: bool,
    /// The simulations still to make.
    left: u32,
    /// The way to the leaf that waits for its evaluation. It is empty if none does. Going down
    /// changes no statistics, so a leaf can be given up at no cost.
    path: Vec<usize>,
    leaf: Leaf,
}

impl<W: Walk> Searcher<W> {
    pub fn new(walk: W, rng: Rng) -> Self {
        let (path, leaf) = Default::default();
        Self { walk, tree: Tree::new(), rng, has_noise: false, left: 0, path, leaf }
    }

    pub fn begin(&mut self, simulations: u32, settings: &Settings) {
        self.left = if self.walk.ending().is_some() { 0 } else { simulations };
        self.tree.reserve(self.left as usize, settings.limit());
        self.path.clear();
    }

    pub fn is_waiting(&self) -> bool {
        !self.path.is_empty()
    }

    /// The legal actions of the waiting leaf.
    pub fn legal(&self) -> &[u16] {
        &self.leaf.legal
    }

    /// Simulates until a leaf needs its evaluation, or no simulation is left.
    pub fn simulate(&mut self, settings: &Settings, stop: &Stop) -> Result<(), Stopped> {
        while self.left > 0 {
            if self.left.is_multiple_of(SIMULATIONS_PER_CHECK) {
                stop.check()?;
            }
            self.add_noise(settings.noise);
            let last = self.descend(settings);
            if last == 0 || self.tree.nodes[last].proof == Proof::Open {
                let proof = match self.walk.examine(&mut self.leaf) {
                    Some(end) => end.into(),
                    None if last > 0 && self.leaf.winning.is_some() => Proof::Win(1),
                    None => return Ok(()),
                };
                self.tree.nodes[last].prove(proof);
            }
            self.back_up(0.0);
        }
        Ok(())
    }

    /// Goes down to a node without children, or below the root to one whose value is certain.
    #[inline]
    fn descend(&mut self, settings: &Settings) -> usize {
        let mut at = 0;
        let tree = &mut self.tree;
        self.walk.rewind();
        self.path.push(0);
        while tree.prepare(at, settings.limit()) {
            at = tree.select(at, settings.c_puct);
            self.path.push(at);
            if tree.nodes[at].proof != Proof::Open {
                break;
            }
            self.walk.descend(tree.nodes[at].action);
        }
        at
    }

    /// Expanding the root visits no action, and so is not counted as a simulation. Neither is the
    /// refutation of one of its actions, so that a run never ends without trying another.
    #[inline]
    fn back_up(&mut self, value: f32) {
        self.tree.back_up(&self.path, value);
        if let Some(&child) = self.path.get(1) {
            if self.tree.nodes[child].is_refuted() && self.tree.root().proof == Proof::Open {
                self.tree.nodes[child].visits -= 1;
            } else {
                self.left -= 1;
            }
        }
        self.path.clear();
    }

    #[inline]
    fn add_noise(&mut self, share: f32) {
        let children = self.tree.root().children();
        if share > 0.0 && !self.has_noise && !children.is_empty() {
            self.has_noise = true;
            let noise = dirichlet(children.len(), &mut self.rng);
            for (child, noise) in self.tree.nodes[children].iter_mut().zip(noise) {
                child.prior += share * (noise - child.prior);
            }
        }
    }

    pub fn show(&self, out: &mut Tensors) {
        self.walk.show(&self.leaf.legal, out);
    }

    /// Completes the waiting simulation. The highest of the legal logits must be finite.
    pub fn accept(&mut self, logits: &[f32], value: f32, settings: &Settings) {
        let Some(&last) = self.path.last() else { return };
        let Leaf { legal, winning } = &self.leaf;
        let edges = legal.iter().map(|&action| Edge { action, logit: logits[usize::from(action)] });
        self.tree.expand(last, edges, settings.limit());
        // Below the root, a leaf with a winning action is proved without an evaluation.
        if let Some(child) = winning.and_then(|index| self.tree.root().children().nth(index)) {
            self.tree.nodes[child].prove(Proof::Loss(0));
        }
        self.back_up(value);
    }

    /// Makes a legal action's node the root.
    pub fn advance(&mut self, action: u16) {
        let kept = self.tree.root().children().find(|&child| {
            let node = &self.tree.nodes[child];
            node.action == action && node.count > 0
        });
        self.tree = kept.map_or_else(Tree::new, |child| self.tree.subtree(child, false));
        self.walk.advance(action);
        self.has_noise = false;
        self.path.clear();
    }
}

/// A node's action, number of children, the bits of its prior, its visits, the bits of its value,
/// the kind of its proof and that proof's plies.
type SavedNode = (u16, u16, u32, u32, u32, u8, u8);

/// A tree, version 1. Its nodes go breadth first, which tells whose children they are.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    rng: Rng,
    has_noise: bool,
    nodes: Vec<SavedNode>,
}

fn save_node(node: &Node) -> SavedNode {
    let (kind, plies) = match node.proof {
        Proof::Open => (0, 0),
        Proof::Draw => (1, 0),
        Proof::Win(plies) => (2, plies),
        Proof::Loss(plies) => (3, plies),
    };
    (node.action, node.count, node.prior.to_bits(), node.visits, node.value.to_bits(), kind, plies)
}

fn load_tree(saved: Vec<SavedNode>) -> Option<Tree> {
    let mut nodes = Vec::with_capacity(saved.len());
    let mut next = 1u32;
    for (action, count, prior, visits, value, kind, plies) in saved {
        let proofs = [Proof::Open, Proof::Draw, Proof::Win(plies), Proof::Loss(plies)];
        let prior = f32::from_bits(prior);
        let value = f32::from_bits(value);
        let is_sound = prior.is_finite() && value.is_finite() && visits <= i32::MAX as u32;
        let is_a_child = nodes.len() < next as usize;
        let proof = *proofs.get(usize::from(kind)).filter(|_| is_sound && is_a_child)?;
        nodes.push(Node { count, first: next, visits, value, proof, ..Node::new(action, prior) });
        next = next.checked_add(count.into())?;
    }
    (nodes.len() == next as usize).then(|| Tree::of(nodes))
}

impl<W: Walk> Searcher<W> {
    pub fn save(&self) -> Saved {
        let nodes = self.tree.subtree(0, true).nodes.iter().map(save_node).collect();
        Saved { rng: self.rng.clone(), has_noise: self.has_noise, nodes }
    }

    /// `None` unless `saved` is a tree of the legal actions from the walk's root.
    pub fn load(mut walk: W, saved: Saved, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let Some(tree) = load_tree(saved.nodes) else { return Ok(None) };
        let mut leaf = Leaf::default();
        let mut line = Vec::new();
        // Each node that has children and is still to be checked, with its depth.
        let mut pending = if tree.root().count > 0 { vec![(0, 0usize)] } else { Vec::new() };
        while let Some((index, depth)) = pending.pop() {
            stop.check()?;
            line.truncate(depth.saturating_sub(1));
            if depth > 0 {
                line.push(tree.nodes[index].action);
            }
            walk.rewind();
            line.iter().for_each(|&action| walk.descend(action));
            let mut actions: Vec<_> = tree.children(index).iter().map(|node| node.action).collect();
            let is_open = walk.examine(&mut leaf).is_none();
            actions.sort_unstable();
            leaf.legal.sort_unstable();
            if !is_open || actions != leaf.legal {
                return Ok(None);
            }
            let expanded =
                tree.nodes[index].children().filter(|&child| tree.nodes[child].count > 0);
            pending.extend(expanded.map(|child| (child, depth + 1)));
        }
        Ok(Some(Self { tree, has_noise: saved.has_noise, ..Self::new(walk, saved.rng) }))
    }
}
