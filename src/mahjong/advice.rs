//! What each legal action is worth, by playing it out in worlds that the player cannot tell apart.

use std::cmp::Reverse;
use std::sync::Mutex;

use super::greedy::greedy_action;
use super::worlds::{NoWorld, Worlds};
use super::{Action, ActionError, Table};
use base::parallel::{self, Stop, Stopped, lock};
use base::rng::Rng;

/// The most worlds that [`advise`] plays each action out in.
pub const MAX_ROLLOUTS: usize = 1_000_000;
/// A job takes some tenths of a millisecond, so that threads finish together.
const WORLDS_PER_JOB: usize = 2;

/// What one action is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// The action that was played out.
    pub action: Action,
    /// The player's mean gain, from now to the end of the deal.
    pub points: f64,
    /// The standard error of that mean.
    pub error: f64,
    /// The share of worlds in which the player goes on to win.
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

/// Sums over worlds. They are whole numbers, so the order of the worlds does not matter.
#[derive(Clone, Copy, Default)]
struct Tally {
    points: i128,
    squares: u128,
    wins: u32,
}

impl Tally {
    fn add(&mut self, points: i64, has_won: bool) {
        self.points += i128::from(points);
        self.squares = self.squares.saturating_add(i128::from(points).pow(2) as u128);
        self.wins += u32::from(has_won);
    }

    fn advice(self, action: Action, worlds: usize) -> Advice {
        let count = worlds as f64;
        let points = self.points as f64 / count;
        let spread = (self.squares as f64 / count - points * points).max(0.0);
        let error = if worlds > 1 { (spread / (count - 1.0)).sqrt() } else { f64::INFINITY };
        Advice { action, points, error, win_chance: f64::from(self.wins) / count }
    }
}

/// Whether nothing can change a seat's score any more. One that has left can still get a refund.
fn is_settled(table: &Table, seat: usize) -> bool {
    let seats = &table.public().seats;
    seats[seat].has_left && seats.iter().all(|other| other.has_left || other.kong_income[seat] == 0)
}

/// Takes the action, and lets the baseline play every seat for as long as that matters to `seat`.
fn play_out(world: &Table, seat: usize, action: Action) -> Table {
    let mut table = world.clone();
    let mut next = Some(action);
    while let Some(action) = next {
        table.step(action).expect("the player's legal actions are the same in every world");
        let player = table.player().filter(|_| !is_settled(&table, seat));
        next = player.and_then(|player| greedy_action(&table.view(player)));
    }
    table
}

/// The advice for the player to act, best first, and the number of actions that were played for it.
/// Equals are led by the baseline's choice. `rollouts` is from 1 to [`MAX_ROLLOUTS`].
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
    let seat = table.player().ok_or(ActionError::Over)?;
    let view = table.view(seat);
    let worlds = Worlds::new(table, seat);
    let actions: Vec<Action> = view.legal.iter().collect();
    let tallies = Mutex::new(vec![Tally::default(); actions.len()]);
    let try_all = |number: usize| {
        let mut world = worlds.deal(&mut Rng::stream(seed, number as u64))?;
        world.share_out_wall();
        let mut steps = 0;
        let outcome = |&action: &Action| {
            let end = play_out(&world, seat, action);
            steps += end.history().len() - world.history().len();
            let gain = end.public().seats[seat].score - world.public().seats[seat].score;
            (gain, end.wins()[world.wins().len()..].iter().any(|win| win.seat == seat))
        };
        let outcomes: Vec<_> = actions.iter().map(outcome).collect();
        for (tally, (gain, has_won)) in lock(&tallies).iter_mut().zip(outcomes) {
            tally.add(gain, has_won);
        }
        Ok(steps)
    };
    let jobs = (0..rollouts).step_by(WORLDS_PER_JOB);
    let job = |first: usize| (first..rollouts.min(first + WORLDS_PER_JOB)).map(try_all).sum();
    let steps: Vec<Result<usize, NoWorld>> = parallel::map(threads, stop, jobs, job)?;
    let steps = steps.into_iter().sum::<Result<_, _>>()?;

    let baseline = greedy_action(&view);
    let mut ranked: Vec<_> = actions.into_iter().zip(lock(&tallies).clone()).collect();
    ranked.sort_by_key(|&(action, tally)| Reverse((tally.points, Some(action) == baseline)));
    Ok((ranked.into_iter().map(|(action, tally)| tally.advice(action, rollouts)).collect(), steps))
}
