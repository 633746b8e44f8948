//! Many tables stepped together, each dealt again as soon as it ends.

use super::greedy::greedy_action;
use super::planes::{Planes, ROWS, write_planes};
use super::wall::portable_seed;
use super::{Action, ActionError, KINDS, Mode, Table, TableRules, Wall};
use crate::parallel::{self, Stop, Stopped};
use crate::rng::Rng;

/// At this size a step takes a fraction of a second, so it need not be interruptible halfway.
pub const MAX_GAMES: usize = 1 << 18;
/// Enough games to be worth starting a thread for.
const GAMES_PER_JOB: usize = 512;

/// Where results go. Each slice has one equal share for each game.
pub struct Output<'a> {
    pub planes: &'a mut [u8],
    pub mask: &'a mut [bool],
    pub player: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
}

impl<'a> Output<'a> {
    fn jobs(self, seats: usize) -> impl Iterator<Item = Output<'a>> {
        (self.planes.chunks_mut(GAMES_PER_JOB * ROWS * KINDS))
            .zip(self.mask.chunks_mut(GAMES_PER_JOB * Action::COUNT))
            .zip(self.player.chunks_mut(GAMES_PER_JOB))
            .zip(self.rewards.chunks_mut(GAMES_PER_JOB * seats))
            .zip(self.terminated.chunks_mut(GAMES_PER_JOB))
            .map(|((((planes, mask), player), rewards), terminated)| Output {
                planes,
                mask,
                player,
                rewards,
                terminated,
            })
    }

    fn show(&mut self, index: usize, table: &Table) {
        let player = table.player().expect("a finished deal is replaced at once");
        let planes: &mut Planes = &mut self.planes.as_chunks_mut().0.as_chunks_mut().0[index];
        write_planes(&table.view(player), planes);
        let mask = &mut self.mask.as_chunks_mut::<{ Action::COUNT }>().0[index];
        mask.fill(false);
        table.legal_actions().indices().for_each(|action| mask[action] = true);
        self.player[index] = player as i8;
    }
}

struct Game {
    table: Table,
    /// Its own stream of seeds, so that no deal depends on other games or on threads.
    seeds: Rng,
}

fn deal(seeds: &mut Rng, mode: Mode, rules: TableRules) -> Table {
    Table::new(Wall::shuffled(mode, portable_seed(seeds.next_u64())), 0, rules)
}

impl Game {
    fn deal_again(&mut self) {
        self.table = deal(&mut self.seeds, self.table.mode(), self.table.rules());
    }
}

pub struct Env {
    games: Vec<Game>,
    sampler: Rng,
    threads: usize,
    /// No result has shown the present deals yet, so a reset can keep them.
    unseen: bool,
}

impl Env {
    /// `count` is from 1 to [`MAX_GAMES`].
    pub fn new(count: usize, mode: Mode, rules: TableRules, seed: u64, threads: usize) -> Self {
        let game = |index| {
            let mut seeds = Rng::stream(seed, index as u64);
            Game { table: deal(&mut seeds, mode, rules), seeds }
        };
        let games = (0..count).map(game).collect();
        Self { games, sampler: Rng::stream(seed, u64::MAX), threads, unseen: true }
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    pub fn table(&self, index: usize) -> &Table {
        &self.games[index].table
    }

    /// Starts every game on its next deal, or with a seed, on the first deal of that seed.
    pub fn reset(&mut self, seed: Option<u64>, out: Output) {
        if let Some(seed) = seed {
            let table = self.table(0);
            *self = Self::new(self.count(), table.mode(), table.rules(), seed, self.threads);
        }
        let keep = self.unseen;
        self.run(out, |_, game, rewards| {
            if !keep {
                game.deal_again();
            }
            rewards.fill(0.0);
            false
        });
    }

    /// Takes one action in each game. If any is illegal, says in which game, and steps none.
    pub fn step(&mut self, actions: &[Action], out: Output) -> Result<(), (usize, ActionError)> {
        assert_eq!(actions.len(), self.count(), "each game needs one action");
        for (index, (game, &action)) in self.games.iter().zip(actions).enumerate() {
            game.table.check(action).map_err(|error| (index, error))?;
        }
        self.run(out, |index, game, rewards| {
            let paid = game.table.payments().len();
            game.table.step(actions[index]).expect("the action was checked");
            rewards.fill(0.0);
            for payment in &game.table.payments()[paid..] {
                rewards[payment.payer] -= payment.points as f32;
                rewards[payment.payee] += payment.points as f32;
            }
            let over = game.table.is_over();
            if over {
                game.deal_again();
            }
            over
        });
        Ok(())
    }

    /// `advance` changes one game, writes its rewards and says whether its deal ended.
    fn run(&mut self, out: Output, advance: impl Fn(usize, &mut Game, &mut [f32]) -> bool + Sync) {
        let seats = self.table(0).seats();
        self.unseen = false;
        let jobs = self.games.chunks_mut(GAMES_PER_JOB).zip(out.jobs(seats)).enumerate();
        parallel::map(self.threads, &Stop::never(), jobs, |(job, (games, mut out))| {
            for (index, game) in games.iter_mut().enumerate() {
                let rewards = &mut out.rewards[index * seats..][..seats];
                out.terminated[index] = advance(job * GAMES_PER_JOB + index, game, rewards);
                out.show(index, &game.table);
            }
        })
        .expect("nothing stops this work");
    }

    /// Writes a legal action for each game, chosen evenly. Deals do not depend on this.
    pub fn sample_actions(&mut self, out: &mut [i64]) {
        for (game, out) in self.games.iter().zip(out) {
            let legal = game.table.legal_actions();
            *out = legal.indices().nth(self.sampler.below(legal.len())).unwrap_or_default() as i64;
        }
    }

    /// Writes the baseline player's action for each game.
    pub fn greedy_actions(&self, out: &mut [i64], stop: &Stop) -> Result<(), Stopped> {
        let jobs = self.games.chunks(GAMES_PER_JOB).zip(out.chunks_mut(GAMES_PER_JOB));
        parallel::map(self.threads, stop, jobs, |(games, out)| {
            for (Game { table, .. }, out) in games.iter().zip(out) {
                let action = table.player().and_then(|seat| greedy_action(&table.view(seat)));
                *out = action.expect("a game always has a player").index() as i64;
            }
        })
        .map(drop)
    }
}
