//! Judging the choices that a seat has made.

use super::trial::{AdviceError, Trial};
use crate::{Action, Table};
use base::parallel::Stop;

/// A mistake loses at least so many points, and more than so many times the error of that loss.
const LEAST_LOSS: f64 = 0.5;
const ERRORS: f64 = 3.0;
/// An error is not trusted from fewer worlds.
const LEAST_WORLDS: usize = 64;
/// A loss that is near the line gets up to so many more rounds.
const MORE_ROUNDS: usize = 32;

/// One choice, beside the best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    /// Its place in the history, from 1.
    pub step: usize,
    /// What the seat did.
    pub action: Action,
    /// The best action, by what the seat knew.
    pub best: Action,
    /// How many points more that gains.
    pub loss: f64,
    /// The standard error of the loss.
    pub error: f64,
    /// The loss is large enough to matter, and clear of its error.
    pub is_mistake: bool,
}

fn judge(
    mut trial: Trial,
    step: usize,
    action: Action,
    rollouts: usize,
) -> Result<Judgement, AdviceError> {
    let taken = trial.entries.iter().position(|entry| entry.action == action).unwrap_or(0);
    let worlds = rollouts.max(LEAST_WORLDS);
    trial.narrow(rollouts)?;
    let mut best = trial.leader();
    for _ in 0..MORE_ROUNDS {
        let loss = trial.entries[best].leads[taken];
        let is_clear =
            loss.count >= worlds && (loss.mean() - LEAST_LOSS).abs() > ERRORS * loss.error();
        if best == taken || is_clear {
            break;
        }
        let places = [trial.contenders(2), vec![best, taken]].concat();
        trial.play(places, worlds)?;
        let leader = trial.leader();
        if trial.entries[leader].leads[taken].count >= worlds {
            best = leader;
        }
    }
    let lead = trial.entries[best].leads[taken];
    let (best, loss, error) = match lead.mean() {
        ..=0.0 => (action, 0.0, 0.0),
        loss => (trial.entries[best].action, loss, lead.error()),
    };
    let is_mistake = loss >= LEAST_LOSS && loss > ERRORS * error;
    Ok(Judgement { step, action, best, loss, error, is_mistake })
}

/// Judges each decision so far at which `seat` had more than one legal action, by what it knew then.
pub fn review(
    table: &Table,
    seat: usize,
    rollouts: usize,
    seed: u64,
    threads: usize,
    stop: &Stop,
) -> Result<Vec<Judgement>, AdviceError> {
    let mut judgements = Vec::new();
    let made_up = table.notes().made_up_steps();
    let mut before = table.at(0);
    for (step, &(player, action)) in (1..).zip(table.history()) {
        if step > made_up && usize::from(player) == seat && before.legal_actions().len() > 1 {
            let trial = Trial::new(&before, seed, threads, stop)?;
            judgements.push(judge(trial, step, action, rollouts)?);
        }
        before.step(action)?;
    }
    Ok(judgements)
}
