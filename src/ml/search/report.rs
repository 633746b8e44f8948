//! What a search has found at its root.

use std::cmp::Reverse;

use super::gumbel::{completed_q, improved_policy};
use super::node::{Node, Proof};
use super::policy::{is_undecided, policy, rank};
use super::searcher::{Searcher, Settings};
use super::walk::Walk;

/// A number for each of a root's actions.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    /// Its mean value for the player to move. An untried action has what the search assumes of it.
    Q,
    Prior,
    /// Its share in the target for a policy.
    Policy,
}

/// The line that a search expects.
#[derive(Default)]
pub struct Variation {
    pub actions: Vec<u16>,
    /// Whether an action that wins at once comes next. The tree does not hold which.
    pub wins_next: bool,
}

impl<W: Walk> Searcher<W> {
    /// The action to play, given the root's `policy`.
    pub fn choice(&self, policy: &[(u16, u64)]) -> Option<u16> {
        let stands = |winner: &u16| {
            is_undecided(self.tree.children(0)) && policy.iter().any(|one| one.0 == *winner)
        };
        let most_visited = || {
            let best = policy.iter().max_by_key(|&&(action, visits)| (visits, Reverse(action)));
            best.map(|&(action, _)| action)
        };
        self.root.winner.filter(stands).or_else(most_visited)
    }

    /// Writes to a row of zeros, with a place for each action.
    pub fn write(&self, statistic: Statistic, settings: &Settings, row: &mut [f32]) {
        let children = self.tree.children(0);
        let mut write = |values: &mut dyn Iterator<Item = f32>| {
            for (child, value) in children.iter().zip(values) {
                // Adding zero turns -0 into 0.
                row[usize::from(child.action)] = value + 0.0;
            }
        };
        match (statistic, settings.gumbel) {
            (Statistic::Prior, _) => write(&mut children.iter().map(|child| child.prior)),
            (Statistic::Q, Some(_)) => write(&mut completed_q(&self.tree, 0)),
            (Statistic::Q, None) => {
                let assumed = self.tree.statistics(0).value;
                let q = |child: &Node| if child.is_tried() { -child.value } else { assumed };
                write(&mut children.iter().map(q));
            }
            (Statistic::Policy, Some(_)) => {
                write(&mut improved_policy(&self.tree).into_iter().map(|share| share as f32));
            }
            (Statistic::Policy, None) => {
                let policy = policy(children);
                let total = policy.iter().map(|&(_, visits)| visits).sum::<u64>().max(1) as f64;
                for (action, visits) in policy {
                    row[usize::from(action)] = (visits as f64 / total) as f32;
                }
            }
        }
    }

    /// The choice, and from there on the most visited of the actions that no proof rules out.
    pub fn variation(&self) -> Variation {
        let nodes = &self.tree.nodes;
        let choice = self.choice(&policy(self.tree.children(0)));
        let mut next = nodes[0].children().find(|&child| Some(nodes[child].action) == choice);
        let mut variation = Variation::default();
        while let Some(at) = next {
            variation.actions.push(nodes[at].action);
            variation.wins_next = nodes[at].proof == Proof::Win(1);
            let tried = nodes[at].children().filter(|&child| nodes[child].is_tried());
            let best = nodes[at].children().map(|child| rank(&nodes[child])).max();
            next = tried
                .filter(|&child| Some(rank(&nodes[child])) == best)
                .max_by_key(|&child| (nodes[child].visits, Reverse(nodes[child].action)));
        }
        variation
    }
}
