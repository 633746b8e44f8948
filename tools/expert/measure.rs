//! What one action gains on another, with the hidden hands as they really are.

use std::ops::Range;

use base::parallel::Stop;
use base::rng::Rng;
use mahjong::advice::advise;
use mahjong::advice::rollout::play_out;
use mahjong::expert::{Expert, expert_action};
use mahjong::table::View;
use mahjong::worlds::Worlds;
use mahjong::{Action, Mode, Table, TableRules, Wall};

type Policy = fn(&View) -> Option<Action>;

fn new_table(seed: usize) -> Table {
    Table::new(Wall::shuffled(Mode::FourPlayer, seed as u64), 0, TableRules::default())
}

/// The same deal, with the undrawn tiles in another order.
fn reshuffled(table: &Table, rng: &mut Rng) -> Table {
    let mut tiles = table.wall().tiles().to_vec();
    let drawn = tiles.len() - table.public().tiles_left;
    rng.shuffle(&mut tiles[drawn..]);
    let wall = Wall::new(table.mode(), tiles).unwrap();
    let mut other = Table::new(wall, table.dealer(), *table.rules());
    table.history().iter().for_each(|&(_, action)| other.step(action).unwrap());
    other
}

/// What the player gains by `action` over `choice` in one world.
fn gain_over(
    world: &Table,
    action: Action,
    choice: Action,
    policy: impl Fn(&View) -> Option<Action>,
) -> f64 {
    let gain = |action| play_out(world, action, &policy, |_, _| None).gain;
    (gain(action) - gain(choice)) as f64
}

/// What the player gains by `action` over the expert's choice, if it then plays as the expert does.
fn lead(table: &Table, action: Action, others: Policy, walls: u32, rng: &mut Rng) -> f64 {
    let seat = table.player().unwrap();
    let policy = |view: &View| if view.seat == seat { expert_action(view) } else { others(view) };
    let choice = expert_action(&table.view(seat)).unwrap();
    let walls = if action == choice { 0 } else { walls };
    let gain = |_| gain_over(&reshuffled(table, rng), action, choice, policy);
    (0..walls).map(gain).map(|gain| gain / f64::from(walls)).sum()
}

/// The mean, and the margin of its 95% interval.
fn interval(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    (mean, 1.96 * (squares / (count - 1.0) / count).sqrt())
}

/// One seat follows advice. What it gains on the expert in a deal is, on average, the sum of the
/// leads of its choices, and that sum is far less noisy than the gap between two scores.
pub fn advice(deals: Range<usize>, rollouts: usize, others: Policy) {
    let mut rng = Rng::new(2);
    let mut gains = Vec::new();
    for deal in deals.clone() {
        let mut table = new_table(1_000_000 + deal);
        let mut gain = 0.0;
        while let Some(seat) = table.player() {
            let mut action = others(&table.view(seat)).unwrap();
            if seat == deal % 4 && table.legal_actions().len() > 1 {
                action = advise(&table, rollouts, 0, 1, &Stop::never()).unwrap().0[0].action;
                gain += lead(&table, action, others, 100, &mut rng);
            }
            table.step(action).unwrap();
        }
        gains.push(gain);
        if gains.len() % 20 == 0 || gains.len() == deals.len() {
            let (mean, margin) = interval(&gains);
            println!("{} deals: {mean:+.3} ± {margin:.3} points a deal", gains.len());
        }
    }
}

/// Each lead is measured twice: with the real hands, and in the worlds that advice supposes. What the
/// two have in common is the spread that advice can find.
pub fn gaps(deals: usize) {
    let mut rng = Rng::new(3);
    let mut bins: [Vec<[f64; 3]>; 7] = Default::default();
    for deal in 0..deals {
        let mut table = new_table(deal);
        while let Some(seat) = table.player() {
            let view = table.view(seat);
            let choice = expert_action(&view).unwrap();
            let gaps = Expert::tuned().gaps(&view).unwrap_or_default();
            for (action, gap) in view.legal.iter().zip(gaps) {
                // Most actions are far from the best, and say little.
                if action != choice && gap.is_finite() && rng.below(4 + 2 * gap as usize) == 0 {
                    let worlds = Worlds::new(&table, seat);
                    let gain = |world: Table| gain_over(&world, action, choice, expert_action);
                    let dealt = (0..48).map(|_| worlds.deal(&mut rng).unwrap());
                    let supposed = dealt.map(|world| gain(world) / 48.0).sum();
                    let real = lead(&table, action, expert_action, 32, &mut rng);
                    let bin = ((1 + gap as u32).ilog2() as usize).min(6);
                    bins[bin].push([gap.into(), real, supposed]);
                }
            }
            table.step(choice).unwrap();
        }
    }
    println!("actions   gap  real lead       supposed lead   shared variance");
    for bin in bins.iter().filter(|bin| bin.len() > 1) {
        let [gap, real, supposed] =
            [0, 1, 2].map(|at| interval(&Vec::from_iter(bin.iter().map(|row| row[at]))));
        let products = bin.iter().map(|row| (row[1] - real.0) * (row[2] - supposed.0));
        let shared = interval(&Vec::from_iter(products));
        let cells =
            [real, supposed, shared].map(|(mean, margin)| format!("{mean:+.3} ± {margin:.3}"));
        println!("{:7} {:5.1}  {}", bin.len(), gap.0, cells.join("  "));
    }
}
