//! Gumbel search, after Danihelka et al., "Policy improvement by planning with Gumbel", 2022.

use super::node::{Children, Node, Proof};
use super::noise::gumbel;
use super::policy::rank;
use super::tree::{Tree, with_virtual_loss};
use base::rng::Rng;

/// The paper's constants for chess and Go, where a value runs from 0 to 1.
const C_VISIT: f64 = 50.0;
const C_SCALE: f64 = 1.0;
/// The logit of an action without a prior. It is finite, since all the others may be refuted.
const LEAST_LOGIT: f64 = -1e30;

#[derive(Clone, Copy, Debug)]
pub struct Gumbel {
    /// How many of the root's actions are tried.
    pub considered: usize,
    /// The factor of the noise.
    pub scale: f32,
}

fn logit(child: &Node) -> f64 {
    if child.prior > 0.0 { f64::from(child.prior).ln() } else { LEAST_LOGIT }
}

/// The evaluator's own value of a node, which its untried children still hold.
fn estimate(children: &[Node]) -> Option<f32> {
    children.iter().find(|child| !child.is_tried()).map(|child| -child.value)
}

/// The Q of an action that has been tried. Replies that are proved to lose do not count in it.
fn tried_q(tree: &Tree, index: usize) -> f32 {
    let node = &tree.nodes[index];
    if node.form != Children::SomeRefuted || node.proof != Proof::Open {
        return -node.value;
    }
    let replies = tree.statistics(index);
    let Some(own) = estimate(tree.children(index)) else { return -replies.value };
    -(own + (replies.visits - 1.0) * replies.value) / replies.visits
}

/// The Q of each of a node's actions. An untried one gets the paper's mixed value: the node's own,
/// as one visit, with those of the tried actions, weighed by their priors.
pub fn completed_q(tree: &Tree, parent: usize) -> impl Iterator<Item = f32> {
    let children = tree.nodes[parent].children();
    let mut visits = 0.0;
    let mut prior = f64::MIN_POSITIVE;
    let mut weighed = 0.0;
    for (index, child) in children.clone().zip(tree.children(parent)) {
        if child.is_tried() && !child.is_refuted() {
            let weight = f64::from(child.prior.max(f32::MIN_POSITIVE));
            visits += f64::from(child.visits);
            prior += weight;
            weighed += weight * f64::from(tried_q(tree, index));
        }
    }
    let own = f64::from(estimate(tree.children(parent)).unwrap_or(0.0));
    let mixed = ((own + visits * weighed / prior) / (1.0 + visits)) as f32;
    children.map(move |at| if tree.nodes[at].is_tried() { tried_q(tree, at) } else { mixed })
}

/// Overwrites `logits` with those of a node's improved policy: −∞ where a proof rules an action out.
fn improved_logits(tree: &Tree, parent: usize, with_waiting: bool, logits: &mut Vec<f64>) {
    let children = tree.children(parent);
    let best = children.iter().map(rank).max();
    let kept = children.iter().filter(|child| Some(rank(child)) == best);
    let most_visits = kept.map(|child| child.visits).max().unwrap_or(0);
    let scale = (C_VISIT + f64::from(most_visits)) * C_SCALE / 2.0;
    logits.clear();
    for (index, q) in tree.nodes[parent].children().zip(completed_q(tree, parent)) {
        let child = &tree.nodes[index];
        let waiting = if with_waiting { tree.waiting(index) } else { 0.0 };
        let q = with_virtual_loss(q, child.visits as f32, waiting);
        let is_kept = Some(rank(child)) == best;
        logits.push(if is_kept { logit(child) + scale * f64::from(q) } else { f64::NEG_INFINITY });
    }
}

fn softmax(logits: &mut [f64]) {
    let highest = logits.iter().copied().fold(f64::MIN, f64::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let total: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= total);
}

/// The share of each of the root's actions in the target for a policy.
pub fn improved_policy(tree: &Tree) -> Vec<f64> {
    let mut policy = Vec::new();
    improved_logits(tree, 0, false, &mut policy);
    softmax(&mut policy);
    policy
}

/// The first of the items with the highest score.
fn best<T>(scored: impl Iterator<Item = (T, f64)>) -> Option<T> {
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
}

/// One of the root's actions.
struct Candidate {
    /// Its place among the root's children.
    place: usize,
    noise: f64,
    /// Those of this run, be they complete or waiting.
    visits: u32,
}

/// Sequential halving of the root's actions, over one run.
#[derive(Default)]
pub struct Halving {
    simulations: u32,
    /// The first `racing` are still visited. The next takes the place of one that is refuted.
    candidates: Vec<Candidate>,
    racing: usize,
    phases: u32,
    /// The visits that each has had by the end of this phase.
    target: u32,
    /// Working memory, with a value for each child of a node.
    logits: Vec<f64>,
}

impl Halving {
    pub fn begin(&mut self, simulations: u32) {
        self.simulations = simulations;
        self.candidates.clear();
    }

    /// Samples the actions to try, without replacement. Their noise depends on `seed` alone.
    pub fn draw(&mut self, tree: &Tree, options: Gumbel, seed: u64) {
        let children = tree.children(0);
        self.candidates.extend(children.iter().enumerate().map(|(place, child)| {
            let noise = gumbel(&mut Rng::stream(seed, child.action.into()));
            Candidate { place, noise: f64::from(options.scale) * noise, visits: 0 }
        }));
        let score = |one: &Candidate| one.noise + logit(&children[one.place]);
        self.candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
        self.racing = options.considered.min(self.simulations as usize);
        self.drop_refuted(children);
        self.phases = self.racing.next_power_of_two().ilog2().max(1);
        self.target = self.visits_per_phase();
    }

    pub fn has_drawn(&self) -> bool {
        !self.candidates.is_empty()
    }

    fn drop_refuted(&mut self, children: &[Node]) {
        self.candidates.retain(|one| !children[one.place].is_refuted());
        let likely = self.candidates.iter().filter(|one| children[one.place].prior > 0.0).count();
        self.racing = self.racing.min(likely).max(1);
    }

    fn visits_per_phase(&self) -> u32 {
        (self.simulations / (self.phases * self.racing as u32)).max(1)
    }

    /// The child of the root to visit next, of which some must be undecided. There is none at the
    /// end of a phase while leaves are `waiting`, since their values decide who goes on.
    pub fn select_at_root(&mut self, tree: &Tree, is_waiting: bool) -> Option<usize> {
        self.drop_refuted(tree.children(0));
        improved_logits(tree, 0, false, &mut self.logits);
        loop {
            let score = |one: &Candidate| one.noise + self.logits[one.place];
            let racing = &mut self.candidates[..self.racing];
            let least = racing.iter().map(|one| one.visits).min()?;
            if least < self.target {
                let due = racing.iter().filter(|one| one.visits == least);
                let place = best(due.map(|one| (one.place, score(one))))?;
                return Some(tree.root().first as usize + place);
            } else if is_waiting {
                return None;
            }
            racing.sort_by(|a, b| score(b).total_cmp(&score(a)));
            self.racing = (self.racing / 2).max(2).min(self.racing);
            self.target = self.target.saturating_add(self.visits_per_phase());
        }
    }

    /// Notes a simulation through a child of the root.
    pub fn count(&mut self, tree: &Tree, child: usize) {
        let place = child - tree.root().first as usize;
        if let Some(one) = self.candidates.iter_mut().find(|one| one.place == place) {
            one.visits += 1;
        }
    }

    /// Below the root: the child whose visits fall furthest short of the improved policy.
    pub fn select_below(&mut self, tree: &Tree, parent: usize) -> Option<usize> {
        improved_logits(tree, parent, true, &mut self.logits);
        softmax(&mut self.logits);
        let visits = |at: usize| f64::from(tree.nodes[at].visits) + f64::from(tree.waiting(at));
        let open = tree.nodes[parent].children().zip(&self.logits);
        let open = open.filter(|&(at, _)| !tree.nodes[at].is_refuted());
        let total = 1.0 + open.clone().map(|(at, _)| visits(at)).sum::<f64>();
        best(open.map(|(at, share)| (at, share - visits(at) / total)))
    }

    /// After the run: the best of the actions that lasted longest.
    pub fn winner(&mut self, tree: &Tree) -> Option<u16> {
        let children = tree.children(0);
        self.drop_refuted(children);
        improved_logits(tree, 0, false, &mut self.logits);
        let most = self.candidates.iter().map(|one| one.visits).max()?;
        let last = self.candidates.iter().filter(|one| one.visits == most);
        best(last.map(|one| (children[one.place].action, one.noise + self.logits[one.place])))
    }
}
