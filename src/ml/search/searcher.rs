//! One game with its tree. A simulation goes down in one call, and comes back up in another.

use super::gumbel::{Gumbel, Halving};
use super::node::{CHILD_BYTES, Edge, Proof};
use super::noise::dirichlet;
use super::policy::is_undecided;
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
    /// The most leaves that one tree gives to a batch, from 1 to [`Self::MOST_LEAVES`].
    pub leaves: usize,
    /// With none, the search is by PUCT.
    pub gumbel: Option<Gumbel>,
    /// The most that one tree may take.
    pub tree_bytes: usize,
    pub threads: usize,
}

impl Settings {
    pub const MOST_LEAVES: usize = 1 << 14;

    /// The most nodes and edges that one tree may have.
    fn limit(&self) -> usize {
        let children = match self.leaves {
            1 => self.tree_bytes / CHILD_BYTES,
            _ => self.tree_bytes / (CHILD_BYTES + size_of::<u16>()),
        };
        children.min(i32::MAX as usize)
    }
}

/// The way down to a leaf. Going down changes no statistics, so a leaf can be given up at no cost.
#[derive(Default)]
struct Descent {
    path: Vec<usize>,
    leaf: Leaf,
}

/// What a search has drawn and decided for its present root.
#[derive(Clone, Copy, Default)]
pub struct RootState {
    pub has_noise: bool,
    pub gumbel_seed: Option<u64>,
    /// The action that sequential halving ended with.
    pub winner: Option<u16>,
}

pub struct Searcher<W> {
    pub walk: W,
    pub tree: Tree,
    pub rng: Rng,
    pub root: RootState,
    halving: Halving,
    /// The simulations still to make, those that are waiting included.
    left: u32,
    /// The first `waiting` lead to leaves that wait for their evaluation. The rest are room.
    descents: Vec<Descent>,
    waiting: usize,
}

impl<W: Walk> Searcher<W> {
    pub fn new(walk: W, tree: Tree, rng: Rng, root: RootState) -> Self {
        let halving = Halving::default();
        Self { walk, tree, rng, root, halving, left: 0, descents: Vec::new(), waiting: 0 }
    }

    pub fn begin(&mut self, simulations: u32, settings: &Settings) {
        self.left = if self.walk.ending().is_some() { 0 } else { simulations };
        self.tree.reserve(self.left as usize, settings.limit());
        self.halving.begin(self.left);
        self.waiting = 0;
        if self.left > 0 {
            self.root.winner = None;
        }
    }

    /// The number of leaves that wait for their evaluation.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The legal actions of each.
    pub fn legal(&self) -> impl Iterator<Item = &[u16]> {
        self.descents[..self.waiting].iter().map(|descent| &descent.leaf.legal[..])
    }

    /// Simulates until the leaves of a batch are waiting, or no simulation is left.
    pub fn simulate(&mut self, settings: &Settings, stop: &Stop) -> Result<(), Stopped> {
        let gathered = self.gather(settings, stop);
        self.tree.forget_waiting();
        if self.left == 0 && self.halving.has_drawn() {
            self.root.winner = self.halving.winner(&self.tree);
        }
        gathered
    }

    fn gather(&mut self, settings: &Settings, stop: &Stop) -> Result<(), Stopped> {
        // Once a leaf is waiting, only so many descents may fail to find another.
        let mut misses = settings.leaves;
        while self.waiting < settings.leaves.min(self.left as usize) && misses > 0 {
            if self.left.is_multiple_of(SIMULATIONS_PER_CHECK) {
                stop.check()?;
            }
            self.add_noise(settings.noise);
            let Some(last) = self.descend(settings) else { break };
            let Descent { path, leaf } = &mut self.descents[self.waiting];
            let is_open = last == 0 || self.tree.nodes[last].proof == Proof::Open;
            if is_open && self.tree.waiting(last) > 0.0 {
                // One more virtual loss may turn the next descent aside.
                self.tree.add_waiting(path);
                misses -= 1;
                continue;
            }
            if let (Some(_), Some(&child)) = (settings.gumbel, path.get(1)) {
                self.halving.count(&self.tree, child);
            }
            if is_open {
                let proof = match self.walk.examine(leaf) {
                    Some(end) => end.into(),
                    None if last > 0 && leaf.winning.is_some() => Proof::Win(1),
                    None => {
                        self.waiting += 1;
                        if last == 0 || self.waiting == settings.leaves {
                            break;
                        }
                        self.tree.add_waiting(path);
                        continue;
                    }
                };
                self.tree.nodes[last].prove(proof);
            }
            self.back_up(self.waiting, 0.0);
            misses -= usize::from(self.waiting > 0);
        }
        Ok(())
    }

    /// Goes down to a node without children, or below the root to one whose value is certain. It
    /// finds none if the waiting leaves must be evaluated first.
    #[inline]
    fn descend(&mut self, settings: &Settings) -> Option<usize> {
        if self.descents.len() == self.waiting {
            self.descents.push(Descent::default());
        }
        let mut at = 0;
        let limit = settings.limit();
        self.walk.rewind();
        self.descents[self.waiting].path.clear();
        self.descents[self.waiting].path.push(0);
        while self.tree.prepare(at, limit) {
            at = match settings.gumbel {
                Some(options) if is_undecided(self.tree.children(at)) => {
                    self.select_by_gumbel(at, options)?
                }
                _ if self.waiting > 0 => self.tree.select::<true>(at, settings.c_puct),
                _ => self.tree.select::<false>(at, settings.c_puct),
            };
            self.descents[self.waiting].path.push(at);
            if self.tree.nodes[at].proof != Proof::Open {
                break;
            }
            self.walk.descend(self.tree.nodes[at].action);
        }
        Some(at)
    }

    #[inline(never)]
    fn select_by_gumbel(&mut self, parent: usize, options: Gumbel) -> Option<usize> {
        if parent > 0 {
            return self.halving.select_below(&self.tree, parent);
        }
        if !self.halving.has_drawn() {
            let seed = *self.root.gumbel_seed.get_or_insert_with(|| self.rng.next_u64());
            self.halving.draw(&self.tree, options, seed);
        }
        // No virtual loss can move the schedule past a child that is itself waiting.
        let is_free = |&child: &usize| {
            self.tree.waiting(child) == 0.0
                || self.tree.nodes[child].count > 0
                || self.tree.nodes[child].proof != Proof::Open
        };
        self.halving.select_at_root(&self.tree, self.waiting > 0).filter(is_free)
    }

    /// Expanding the root visits no action, and so is not counted as a simulation. Neither is the
    /// refutation of one of its actions, so that a run never ends without trying another.
    #[inline]
    fn back_up(&mut self, descent: usize, value: f32) {
        let path = &self.descents[descent].path;
        self.tree.back_up(path, value);
        if let Some(&child) = path.get(1) {
            if self.tree.nodes[child].is_refuted() && self.tree.root().proof == Proof::Open {
                self.tree.nodes[child].visits -= 1;
            } else {
                self.left -= 1;
            }
        }
    }

    #[inline]
    fn add_noise(&mut self, share: f32) {
        let children = self.tree.root().children();
        if share > 0.0 && !self.root.has_noise && !children.is_empty() {
            self.root.has_noise = true;
            let noise = dirichlet(children.len(), &mut self.rng);
            for (child, noise) in self.tree.nodes[children].iter_mut().zip(noise) {
                child.prior += share * (noise - child.prior);
            }
        }
    }

    /// Writes a row for each waiting leaf. With one leaf to a batch, the walk is still there.
    pub fn show(&mut self, out: &mut Tensors, settings: &Settings) {
        for Descent { path, leaf } in &self.descents[..self.waiting] {
            if settings.leaves > 1 {
                self.walk.rewind();
                path[1..].iter().for_each(|&at| self.walk.descend(self.tree.nodes[at].action));
            }
            self.walk.show(&leaf.legal, out);
        }
    }

    /// Completes the waiting simulations, each with one of the `rows` of logits and a value. The
    /// highest of its legal logits must be finite.
    pub fn accept<'a>(
        &mut self,
        rows: impl Iterator<Item = (&'a [f32], f32)>,
        settings: &Settings,
    ) {
        for (descent, (logits, value)) in (0..std::mem::take(&mut self.waiting)).zip(rows) {
            let Descent { path, leaf: Leaf { legal, winning } } = &self.descents[descent];
            let edges =
                legal.iter().map(|&action| Edge { action, logit: logits[usize::from(action)] });
            self.tree.expand(path[path.len() - 1], edges, value, settings.limit());
            // Below the root, a leaf with a winning action is proved without an evaluation.
            if let Some(child) = winning.and_then(|index| self.tree.root().children().nth(index)) {
                self.tree.nodes[child].prove(Proof::Loss(0));
            }
            self.back_up(descent, value);
        }
    }

    /// Makes a legal action's node the root.
    pub fn advance(&mut self, action: u16) {
        let kept = self.tree.root().children().find(|&child| {
            let node = &self.tree.nodes[child];
            node.action == action && node.count > 0
        });
        self.tree = kept.map_or_else(Tree::new, |child| self.tree.subtree(child, false));
        self.walk.advance(action);
        self.root = RootState::default();
        self.waiting = 0;
    }

    /// Begins another game. The random numbers go on, so that it differs from the last.
    pub fn reset(&mut self, walk: W) {
        *self = Self::new(walk, Tree::new(), self.rng.clone(), RootState::default());
    }
}
