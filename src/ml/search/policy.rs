//! The visits that a root reports, which are the target for a policy.

use super::node::{Node, Proof};

/// Higher is better: a quick win, a slow win, anything undecided, a slow loss, a quick loss.
pub fn rank(child: &Node) -> i32 {
    match child.proof {
        Proof::Loss(plies) => 256 - i32::from(plies),
        Proof::Open | Proof::Draw => 0,
        Proof::Win(plies) => i32::from(plies) - 256,
    }
}

/// Whether none of a node's `children` is a sure win, and not all are sure losses.
pub fn is_undecided(children: &[Node]) -> bool {
    children.iter().map(rank).max() == Some(0)
}

/// The actions among a root's `children` that no proof rules out, each with its visits.
///
/// They share the visits of the rest, in proportion to their own. So that a few visits do not decide
/// where many go, one more for each action is counted in, and divided as the priors are.
pub fn policy(children: &[Node]) -> Vec<(u16, u64)> {
    let best = children.iter().map(rank).max();
    let kept = || children.iter().filter(|child| Some(rank(child)) == best);
    let mut policy: Vec<_> = kept().map(|child| (child.action, u64::from(child.visits))).collect();
    let total: u64 = children.iter().map(|child| u64::from(child.visits)).sum();
    let own: u64 = policy.iter().map(|&(_, visits)| visits).sum();
    if own == total {
        return policy;
    }
    let prior = |child: &Node| f64::from(child.prior.max(f32::MIN_POSITIVE));
    let scale = policy.len() as f64 / kept().map(prior).sum::<f64>();
    let weights = kept().map(|child| f64::from(child.visits) + scale * prior(child));
    let shares = apportion(total - own, &weights.collect::<Vec<_>>());
    for ((_, visits), share) in policy.iter_mut().zip(shares) {
        *visits += share;
    }
    policy
}

/// Divides `count` in proportion to `weights`, by the method of largest remainders.
fn apportion(count: u64, weights: &[f64]) -> Vec<u64> {
    let scale = count as f64 / weights.iter().sum::<f64>();
    let mut shares: Vec<u64> = weights.iter().map(|weight| (weight * scale) as u64).collect();
    let remainder = |index: usize| (weights[index] * scale).fract();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| remainder(b).total_cmp(&remainder(a)));
    let left = count.saturating_sub(shares.iter().sum());
    for index in order.into_iter().take(left as usize) {
        shares[index] += 1;
    }
    shares
}
