//! A tree as plain data, from which its search carries on exactly.

use serde::{Deserialize, Serialize};

use super::node::{Node, Proof};
use super::searcher::{RootState, Searcher};
use super::tree::Tree;
use super::walk::{Leaf, Walk};
use base::parallel::{Stop, Stopped};
use base::rng::Rng;

/// A node's action, number of children, the bits of its prior, its visits, the bits of its value,
/// the kind of its proof and that proof's plies.
type SavedNode = (u16, u16, u32, u32, u32, u8, u8);

/// A tree. Its nodes go breadth first, which tells whose children they are. Version 1 lacks the
/// optional fields.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    rng: Rng,
    has_noise: bool,
    gumbel_seed: Option<u64>,
    winner: Option<u16>,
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
        let RootState { has_noise, gumbel_seed, winner } = self.root;
        Saved { rng: self.rng.clone(), has_noise, gumbel_seed, winner, nodes }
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
        let Saved { rng, has_noise, gumbel_seed, winner, .. } = saved;
        Ok(Some(Self::new(walk, tree, rng, RootState { has_noise, gumbel_seed, winner })))
    }
}
