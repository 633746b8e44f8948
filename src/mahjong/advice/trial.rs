//! Weighing the actions of one decision.
//!
//! Rollouts are noisy, and the best mean of a few is mostly luck. So each action's lead over the
//! expert's choice begins as a belief, taken from the expert's ratings, which rollouts then move: first by
//! the critic's estimates, and by their final scores only as those become sure.

use std::sync::Mutex;

use super::rollout::play_out;
use super::tally::Tally;
use crate::expert::critic::action_value;
use crate::expert::{Expert, expert_action};
use crate::worlds::{NoWorld, Worlds};
use crate::{Action, ActionError, Table};
use base::parallel::{self, Stop, Stopped, lock};
use base::rng::Rng;

/// The most that [`advise`] takes as `rollouts`.
pub const MAX_ROLLOUTS: usize = 1_000_000;
/// How many actions, besides the expert's, stay in each round after the first.
const ROUNDS: [usize; 6] = [4, 3, 2, 2, 1, 1];
/// Every action is played in at least so many worlds, if there are as many rollouts.
const FIRST_WORLDS: usize = 16;
/// An action stays while it is within so many standard deviations of the leader.
const DOUBT: f64 = 1.5;
/// The variance of the gap between two actions' estimates in one world, until it has been seen, and how
/// many worlds that guess counts for.
const NOISE: (f64, f64) = (3.0, 8.0);
/// In so many worlds, final scores count for as much as estimates.
const TRUSTED_WORLDS: f64 = 1000.0;
/// Outlooks are tallied in such parts of a point.
const GRAIN: f64 = 1024.0;
/// A gap in the ratings counts up to this.
const MOST_GAP: f32 = 60.0;

/// What one action is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// The action that was played out.
    pub action: Action,
    /// The gain that the player can expect, from now to the end of the deal.
    pub points: f64,
    /// The standard error of its mean gain in its rollouts.
    pub error: f64,
    /// The chance that the player goes on to win.
    pub win_chance: f64,
}

/// Why there is no advice.
#[derive(Debug, thiserror::Error)]
pub enum AdviceError {
    /// The deal is over.
    #[error(transparent)]
    Action(#[from] ActionError),
    /// The unseen tiles could not be dealt again.
    #[error(transparent)]
    NoWorld(#[from] NoWorld),
    /// The work was interrupted.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// What is believed of an action's lead over the expert's choice, in points.
#[derive(Clone, Copy, Default)]
struct Belief {
    mean: f64,
    variance: f64,
}

impl Belief {
    /// For an action that is rated `gap` below it. The numbers are fitted to the `gaps` of tools/expert.
    fn from_gap(gap: f32) -> Self {
        let gap = f64::from(gap);
        let spread = 0.1 + 0.14 * gap.sqrt();
        Self { mean: -0.06 * gap, variance: spread * spread }
    }

    /// After the leads in estimate and in gain, over the same worlds. The noise is measured about 0, so that
    /// one freak world cannot pass for a sure gap.
    fn after(self, estimates: &Tally, gains: &Tally) -> Self {
        let count = estimates.count as f64;
        let estimate = estimates.mean() / GRAIN;
        let noise = (estimates.squares() / GRAIN.powi(2) + NOISE.0 * NOISE.1) / (count + NOISE.1);
        // A handful of worlds has not met the rare large gaps, and counts for less.
        let weight = count * (count / FIRST_WORLDS as f64).min(1.0);
        let trust = weight * self.variance / (weight * self.variance + noise);
        let mean = self.mean
            + trust * (estimate - self.mean)
            + count / (count + TRUSTED_WORLDS) * (gains.mean() - estimate);
        Self { mean, variance: (1.0 - trust) * self.variance }
    }
}

pub struct Entry {
    pub action: Action,
    prior: Belief,
    gains: Tally,
    /// The worlds in which it won, and those of its worlds in which the expert's choice did.
    wins: [usize; 2],
    /// How much better its estimate was than that of the expert's choice.
    estimates: Tally,
    /// How much more it gained than each other entry, in the worlds that both were played in.
    pub leads: Vec<Tally>,
}

pub struct Trial<'a> {
    worlds: Worlds,
    seed: u64,
    threads: usize,
    stop: &'a Stop<'a>,
    /// The expert's choice is the first, and is played in every world.
    pub entries: Vec<Entry>,
    steps: usize,
}

impl<'a> Trial<'a> {
    pub fn new(
        table: &Table,
        seed: u64,
        threads: usize,
        stop: &'a Stop<'a>,
    ) -> Result<Self, ActionError> {
        let seat = table.player().ok_or(ActionError::Over)?;
        let view = table.view(seat);
        let choice = expert_action(&view);
        let gaps = Expert::tuned().gaps(&view);
        let entry = |(place, action): (usize, Action)| {
            // What the expert does not rate is a tile to give, or a win that it would not let go.
            let unrated = if choice == Some(Action::Win) { MOST_GAP } else { 5.0 };
            let gap = gaps.as_ref().map_or(unrated, |gaps| gaps[place].min(MOST_GAP));
            let prior =
                if choice == Some(action) { Belief::default() } else { Belief::from_gap(gap) };
            let leads = vec![Tally::default(); view.legal.len()];
            let (gains, estimates) = Default::default();
            Entry { action, prior, gains, wins: [0; 2], estimates, leads }
        };
        let mut entries: Vec<_> = view.legal.iter().enumerate().map(entry).collect();
        entries.sort_by_key(|entry| Some(entry.action) != choice);
        Ok(Self { worlds: Worlds::new(table, seat), seed, threads, stop, entries, steps: 0 })
    }

    fn belief(&self, place: usize) -> Belief {
        let entry = &self.entries[place];
        entry.prior.after(&entry.estimates, &entry.leads[0])
    }

    fn dealt(&self) -> usize {
        self.entries[0].gains.count
    }

    /// The place of the entry that is believed to be best, and of equals the first.
    pub fn leader(&self) -> usize {
        let lag = |&place: &usize| -self.belief(place).mean;
        (0..self.entries.len()).min_by(|a, b| lag(a).total_cmp(&lag(b))).unwrap_or(0)
    }

    /// Up to `most` entries that may yet prove better than the expert's choice and all others.
    pub fn contenders(&self, most: usize) -> Vec<usize> {
        let leader = self.leader();
        let best = self.belief(leader);
        let doubt = |place: usize| {
            let Belief { mean, variance } = self.belief(place);
            (best.mean - mean) / (variance + best.variance).sqrt()
        };
        let mut places: Vec<_> = (1..self.entries.len()).filter(|&at| doubt(at) < DOUBT).collect();
        places.sort_by(|&a, &b| doubt(a).total_cmp(&doubt(b)));
        places.truncate(most);
        places
    }

    /// Plays the expert's choice, and the entries at these places, in so many new worlds.
    pub fn play(&mut self, mut places: Vec<usize>, worlds: usize) -> Result<(), AdviceError> {
        places.push(0);
        places.sort_unstable();
        places.dedup();
        let actions: Vec<_> = places.iter().map(|&place| self.entries[place].action).collect();
        let numbers = self.dealt()..self.dealt() + worlds;
        let shared = Mutex::new((&mut self.entries, &mut self.steps));
        let try_all = |number: usize| {
            let world = self.worlds.deal(&mut Rng::stream(self.seed, number as u64))?;
            let play = |&action| play_out(&world, action, expert_action, action_value);
            let outcomes: Vec<_> = actions.iter().map(play).collect();
            let (entries, steps) = &mut *lock(&shared);
            for (&place, outcome) in places.iter().zip(&outcomes) {
                let entry = &mut entries[place];
                entry.gains.add(outcome.gain.into());
                entry.estimates.add((GRAIN * (outcome.estimate - outcomes[0].estimate)) as i128);
                entry.wins[0] += usize::from(outcome.has_won);
                entry.wins[1] += usize::from(outcomes[0].has_won);
                for (&other, theirs) in places.iter().zip(&outcomes) {
                    entry.leads[other].add(i128::from(outcome.gain) - i128::from(theirs.gain));
                }
                **steps += outcome.steps;
            }
            Ok(())
        };
        let played = parallel::map(self.threads, self.stop, numbers, try_all)?;
        Ok(played.into_iter().collect::<Result<_, NoWorld>>()?)
    }

    /// Plays every action a little, and then ever fewer. Each round has about `rollouts` rollouts.
    pub fn narrow(&mut self, rollouts: usize) -> Result<(), AdviceError> {
        let first_worlds = rollouts.div_ceil(12).max(rollouts.min(FIRST_WORLDS));
        self.play((0..self.entries.len()).collect(), first_worlds)?;
        for most in ROUNDS {
            let places = self.contenders(most);
            let is_settled = places.iter().all(|&place| place == self.leader())
                && places
                    .iter()
                    .map(|&place| self.belief(place))
                    .all(|lead| lead.mean > DOUBT * lead.variance.sqrt());
            let worlds = match is_settled {
                true => rollouts.saturating_sub(self.dealt()),
                false => rollouts / (places.len() + 1),
            };
            self.play(places, worlds)?;
        }
        Ok(())
    }

    /// The share of its worlds that an entry won, less the luck of those worlds. The expert's choice shows
    /// that luck, since it was played in more.
    fn win_chance(&self, entry: &Entry) -> f64 {
        let shares = |entry: &Entry| entry.wins.map(|wins| wins as f64 / entry.gains.count as f64);
        let [own, expert] = shares(entry);
        let [usual, _] = shares(&self.entries[0]);
        if entry.action == Action::Win { own } else { (own - (expert - usual)).clamp(0.0, 1.0) }
    }

    /// Points are counted from the action whose own are surest, such as a win.
    fn advice(&self) -> Vec<Advice> {
        let is_sure = |entry: &Entry| entry.action == Action::Win && entry.gains.error() == 0.0;
        let anchor = self.entries.iter().position(is_sure).unwrap_or(0);
        let advice = |(place, entry): (usize, &Entry)| Advice {
            action: entry.action,
            points: self.entries[anchor].gains.mean()
                + (self.belief(place).mean - self.belief(anchor).mean),
            error: entry.gains.error(),
            win_chance: self.win_chance(entry),
        };
        let mut advice: Vec<_> = self.entries.iter().enumerate().map(advice).collect();
        advice.sort_by(|a, b| b.points.total_cmp(&a.points));
        advice
    }
}

/// The advice for the player to act, best first, and the number of actions that were played for it.
/// Equals are led by the expert's choice. `rollouts` is from 1 to [`MAX_ROLLOUTS`].
///
/// ```
/// use mahjong::{Mode, Table, TableRules, Wall, advice::advise};
/// use base::parallel::Stop;
///
/// let table = Table::new(Wall::shuffled(Mode::FourPlayer, 7), 0, TableRules::default());
/// let (advice, _) = advise(&table, 20, 0, 2, &Stop::never()).unwrap();
/// assert!(advice.len() == 3 && advice[0].points >= advice[2].points);
/// ```
pub fn advise(
    table: &Table,
    rollouts: usize,
    seed: u64,
    threads: usize,
    stop: &Stop,
) -> Result<(Vec<Advice>, usize), AdviceError> {
    let mut trial = Trial::new(table, seed, threads, stop)?;
    trial.narrow(rollouts)?;
    Ok((trial.advice(), trial.steps))
}
