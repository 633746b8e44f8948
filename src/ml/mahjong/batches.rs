//! Logs as training samples, one for each action.

use std::collections::{TryReserveError, VecDeque};
use std::ops::Range;

use super::logs::{Faults, Log, Logs, ReadError};
use crate::mahjong::planes::{Planes, ROWS, write_planes};
use crate::mahjong::{Action, ActionSet, KINDS, Table};
use crate::ml::shuffle::Shuffler;
use crate::parallel::{Stop, Stopped};
use crate::rng::{Rng, mix};

pub struct Sample {
    pub planes: Planes,
    pub legal: ActionSet,
    pub action: Action,
    /// The seat's score at the end of the deal, or NaN if the log stops short of that.
    pub value: f32,
    pub seat: u8,
    pub deal: u64,
    pub step: u16,
}

/// Which deals are wanted, by where the hash of a wall falls between 0 and 1. A wall stays on one
/// side of a split however often it is played.
#[derive(Clone)]
pub struct Choice(pub Range<f64>);

impl Choice {
    fn takes(&self, deal: &Table) -> bool {
        let kinds = deal.wall().tiles().iter().map(|tile| tile.kind().index() as u64);
        let hash = kinds.fold(0, |hash, kind| mix(hash ^ (kind + 1)));
        self.0.contains(&((hash >> 11) as f64 / (1_u64 << 53) as f64))
    }
}

fn samples(logs: &mut dyn Iterator<Item = Log>, choice: &Choice) -> (Vec<Sample>, Faults) {
    let (mut samples, mut faults) = (Vec::new(), Faults::default());
    for log in logs {
        faults.count(&log);
        let Some(deal) = log.table.as_ref().ok().filter(|deal| choice.takes(deal)) else {
            continue;
        };
        samples.reserve(deal.history().len());
        deal.replay(|before, action| {
            let view = before.view(before.player().unwrap_or(0));
            let mut sample = Sample {
                planes: [[0; KINDS]; ROWS],
                legal: view.legal,
                action,
                value: deal.final_score(view.seat).map_or(f32::NAN, |score| score as f32),
                seat: view.seat as u8,
                deal: log.place.deal,
                step: before.history().len() as u16 + 1,
            };
            write_planes(&view, &mut sample.planes);
            samples.push(sample);
        });
    }
    (samples, faults)
}

#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error("not enough memory for the batch and the shuffle buffer, at 1.2 kB an action")]
    Memory(#[from] TryReserveError),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// One pass over some logs, in an order that no number of threads changes.
pub struct Batches {
    /// None once they have ended.
    logs: Option<Logs>,
    choice: Choice,
    shuffler: Shuffler<Sample>,
    ready: VecDeque<std::vec::IntoIter<Sample>>,
    pub faults: Faults,
    /// What cut the reading short. The samples from before it are still given.
    pub failure: Option<ReadError>,
}

impl Batches {
    pub fn new(logs: Logs, choice: Choice, shuffle: usize, rng: Rng) -> Self {
        let (shuffler, faults) = (Shuffler::new(shuffle, rng), Faults::default());
        Self { logs: Some(logs), choice, shuffler, ready: VecDeque::new(), faults, failure: None }
    }

    /// The next `size` samples, or fewer at the end.
    pub fn next(&mut self, size: usize, stop: &Stop) -> Result<Vec<Sample>, BatchError> {
        let mut batch = Vec::new();
        batch.try_reserve(size.min(1 << 12))?;
        while batch.len() < size {
            let sample = if let Some(job) = self.ready.front_mut() {
                let Some(sample) = job.next() else {
                    self.ready.pop_front();
                    continue;
                };
                self.shuffler.exchange(sample)?
            } else if let Some(logs) = &mut self.logs {
                let (jobs, ending) = logs.round(stop, |logs| samples(logs, &self.choice))?;
                for (samples, faults) in jobs {
                    self.faults.add(faults);
                    self.ready.push_back(samples.into_iter());
                }
                if let Some(ending) = ending {
                    (self.logs, self.failure) = (None, ending.err());
                }
                None
            } else {
                let Some(sample) = self.shuffler.pop() else { break };
                Some(sample)
            };
            batch.try_reserve(1)?;
            batch.extend(sample);
        }
        Ok(batch)
    }
}
