//! Many games stepped together, each started again as soon as it ends.

use super::game::{Game, Status};
use super::tensors::{Tensors, take};
use crate::parallel::{self, Stop, Stopped};
use crate::rng::Rng;

/// Where results go. Each array has one row for each game, and is overwritten in full.
pub struct Output<'a> {
    pub tensors: Tensors<'a>,
    pub player: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
}

impl Output<'_> {
    /// Splits off the first `rows`.
    fn take(&mut self, rows: usize, players: usize) -> Self {
        Self {
            tensors: self.tensors.take(rows),
            player: take(&mut self.player, rows),
            rewards: take(&mut self.rewards, rows * players),
            terminated: take(&mut self.terminated, rows),
            truncated: take(&mut self.truncated, rows),
        }
    }
}

/// A vector environment. Its results are the same for any number of threads.
///
/// ```
/// use pieceworks::mahjong::{Mode, TableRules};
/// use pieceworks::ml::{Env, Game, mahjong::Mahjong};
///
/// let game = Mahjong { mode: Mode::FourPlayer, rules: TableRules::default() };
/// let (mut env, mut actions) = (Env::new(game, 8, 0, 1), [0; 8]);
/// env.sample_actions(&mut actions);
/// assert!(game.action(env.state(3), actions[3]).is_ok());
/// ```
pub struct Env<G: Game> {
    game: G,
    states: Vec<G::State>,
    sampler: Rng,
    threads: usize,
    /// No result has shown the present games yet, so a reset can keep them.
    unseen: bool,
}

impl<G: Game> Env<G> {
    /// `count` is from 1 to [`Game::MAX_STATES`].
    pub fn new(game: G, count: usize, seed: u64, threads: usize) -> Self {
        let states = (0..count).map(|index| game.first(seed, index)).collect();
        Self { game, states, sampler: Rng::stream(seed, G::SAMPLER_STREAM), threads, unseen: true }
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    pub fn count(&self) -> usize {
        self.states.len()
    }

    pub fn state(&self, index: usize) -> &G::State {
        &self.states[index]
    }

    /// Moves every place on to its next game, or with a seed, starts over as if new.
    pub fn reset(&mut self, seed: Option<u64>, out: Output) {
        if let Some(seed) = seed {
            self.sampler = Rng::stream(seed, G::SAMPLER_STREAM);
        }
        let (unseen, count) = (self.unseen, self.count());
        self.run(out, |game, index, state, rewards, _| {
            match seed {
                Some(seed) => *state = game.first(seed, index),
                None if unseen => {}
                None => game.restart(state, count, false),
            }
            rewards.fill(0.0);
            Status::Playing
        });
    }

    /// Takes one action in each game, each of which came from [`Game::action`].
    pub fn step(&mut self, actions: &[G::Action], out: Output) {
        assert_eq!(actions.len(), self.count(), "each game needs one action");
        self.run(out, |game, index, state, rewards, scratch| {
            let status = game.play(state, actions[index], rewards, scratch);
            if status != Status::Playing {
                game.restart(state, actions.len(), true);
            }
            status
        });
    }

    /// `advance` changes the state with an index, and writes its rewards.
    fn run(
        &mut self,
        mut out: Output,
        advance: impl Fn(&G, usize, &mut G::State, &mut [f32], &mut G::Scratch) -> Status + Sync,
    ) {
        self.unseen = false;
        let (game, players, size) = (&self.game, self.game.players(), self.game.states_per_job());
        let jobs = self.states.chunks_mut(size).map(|job| (out.take(job.len(), players), job));
        parallel::map(
            self.threads,
            &Stop::never(),
            jobs.enumerate(),
            |(job, (mut out, states))| {
                let mut scratch = G::Scratch::default();
                for (row, state) in states.iter_mut().enumerate() {
                    let rewards = take(&mut out.rewards, players);
                    let status = advance(game, job * size + row, state, rewards, &mut scratch);
                    out.terminated[row] = status == Status::Terminated;
                    out.truncated[row] = status == Status::Truncated;
                    out.player[row] = game.player(state) as i8;
                    game.show(state, &mut out.tensors);
                }
            },
        )
        .expect("nothing stops this work");
    }

    /// Writes a legal action for each game, chosen evenly. Later games do not depend on this.
    pub fn sample_actions(&mut self, out: &mut [i64]) {
        for (state, out) in self.states.iter().zip(out) {
            *out = self.game.sample(state, &mut self.sampler) as i64;
        }
    }

    /// Writes the action that `policy` chooses in each game.
    pub fn choose_actions(
        &self,
        policy: impl Fn(&G::State) -> usize + Sync,
        out: &mut [i64],
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let size = self.game.states_per_job();
        let jobs = self.states.chunks(size).zip(out.chunks_mut(size));
        parallel::map(self.threads, stop, jobs, |(states, out)| {
            states.iter().zip(out).for_each(|(state, out)| *out = policy(state) as i64);
        })
        .map(drop)
    }
}
