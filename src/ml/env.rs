//! Many games stepped together, each started again as soon as it ends.

use std::fmt::Display;

use super::checkpoint::{Checkpoint, Damaged, Stored};
use super::game::{Game, Status};
use super::tensors::{Tensors, take};
use base::memory::{self, OutOfMemory};
use base::parallel::{self, Stop, Stopped};
use base::rng::Rng;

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
/// use mahjong::{Mode, TableRules};
/// use ml::{Env, Game, mahjong::Mahjong};
///
/// let game = Mahjong::new(Mode::FourPlayer, TableRules::default());
/// let mut env = Env::new(game.clone(), 8, 0, 1).unwrap();
/// let mut actions = [0; 8];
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
    pub fn new(game: G, count: usize, seed: u64, threads: usize) -> Result<Self, OutOfMemory> {
        let sampler = Rng::stream(seed, G::SAMPLER_STREAM);
        let states = (0..count).map(|index| Ok::<_, OutOfMemory>(game.first(seed, index)));
        let states = memory::collect(states)?;
        Ok(Self { game, states, sampler, threads, unseen: true })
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
        let unseen = self.unseen;
        let count = self.count();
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

    /// Moves the `chosen` places on to their next games, and leaves the others as they are.
    pub fn restart(&mut self, chosen: &[bool], out: Output) {
        self.run(out, |game, index, state, rewards, _| {
            if chosen[index] {
                game.restart(state, chosen.len(), false);
            }
            rewards.fill(0.0);
            Status::Playing
        });
    }

    /// Takes the action with each number, in the games that are `active`. If one is illegal, says
    /// which is the first, and changes nothing.
    pub fn step<N: TryInto<usize> + Display + Copy + Sync>(
        &mut self,
        numbers: &[N],
        active: &[bool],
        out: Output,
    ) -> Result<(), (usize, G::Refusal)> {
        let count = self.count();
        let size = self.game.states_per_job();
        assert_eq!((numbers.len(), active.len()), (count, count), "each game needs one action");
        let mut actions = vec![None; count];
        let jobs = actions.chunks_mut(size).enumerate();
        let checked = parallel::map_all(self.threads, jobs, |(job, actions)| {
            for (index, action) in (job * size..).zip(actions).filter(|row| active[row.0]) {
                let legal = self.game.action(&self.states[index], numbers[index]);
                *action = Some(legal.map_err(|refusal| (index, refusal))?);
            }
            Ok(())
        });
        checked.into_iter().collect::<Result<(), _>>()?;
        self.run(out, |game, index, state, rewards, scratch| {
            let Some(action) = actions[index] else {
                rewards.fill(0.0);
                return Status::Playing;
            };
            let status = game.play(state, action, rewards, scratch);
            if status != Status::Playing {
                game.restart(state, count, true);
            }
            status
        });
        Ok(())
    }

    /// `advance` changes the state with an index, and writes its rewards.
    fn run(
        &mut self,
        mut out: Output,
        advance: impl Fn(&G, usize, &mut G::State, &mut [f32], &mut G::Scratch) -> Status + Sync,
    ) {
        self.unseen = false;
        let game = &self.game;
        let players = self.game.players();
        let size = self.game.states_per_job();
        let jobs = self.states.chunks_mut(size).map(|job| (out.take(job.len(), players), job));
        let jobs = jobs.enumerate();
        parallel::map_all(self.threads, jobs, |(job, (mut out, states))| {
            let mut scratch = G::Scratch::default();
            for (row, state) in states.iter_mut().enumerate() {
                let rewards = take(&mut out.rewards, players);
                let status = advance(game, job * size + row, state, rewards, &mut scratch);
                out.terminated[row] = status == Status::Terminated;
                out.truncated[row] = status == Status::Truncated;
                out.player[row] = game.player(state) as i8;
                game.show(state, &mut out.tensors);
            }
        });
    }

    /// Writes a legal action for each game, chosen evenly. Later games do not depend on this.
    pub fn sample_actions(&mut self, out: &mut [i64]) {
        let Self { game, states, sampler, threads, .. } = self;
        let size = game.states_per_job();
        let jobs = states.chunks(size).zip(out.chunks_mut(size)).map(|(states, out)| {
            let own = sampler.clone();
            states.iter().for_each(|_| _ = sampler.next_u64());
            (states, out, own)
        });
        parallel::map_all(*threads, jobs, |(states, out, mut rng)| {
            for (state, out) in states.iter().zip(out) {
                *out = game.sample(state, &mut rng) as i64;
            }
        });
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

impl<G: Checkpoint> Env<G> {
    /// All that it takes to carry on, besides the game itself, as JSON.
    pub fn save(&self, stop: &Stop) -> Result<Vec<u8>, Stopped> {
        let states = self.states.iter().map(|state| stop.check().map(|()| self.game.save(state)));
        let states = states.collect::<Result<_, _>>()?;
        let sampler = self.sampler.clone();
        let stored = Stored { sampler, threads: self.threads, unseen: self.unseen, states };
        Ok(serde_json::to_vec(&stored).expect("a saved state is plain data"))
    }

    /// Carries on from what [`Self::save`] gave for the same game.
    pub fn load(game: G, saved: &[u8], stop: &Stop) -> Result<Result<Self, Damaged>, Stopped> {
        let Stored { sampler, threads, unseen, states: saved } = match serde_json::from_slice(saved)
        {
            Ok(stored) => stored,
            Err(error) => return Ok(Err(Damaged(error.to_string()))),
        };
        if !(1..=G::MAX_STATES).contains(&saved.len()) {
            return Ok(Err(Damaged(format!("it holds {} games", saved.len()))));
        }
        let mut states = Vec::with_capacity(saved.len());
        for (index, saved) in saved.into_iter().enumerate() {
            stop.check()?;
            match game.load(saved) {
                Ok(state) => states.push(state),
                Err(fault) => return Ok(Err(Damaged(format!("game {index}: {fault}")))),
            }
        }
        Ok(Ok(Self { game, states, sampler, threads, unseen }))
    }
}
