//! Logs as training samples, one for each action.

use std::collections::VecDeque;

use crate::shuffle::Shuffler;
use crate::split::Split;
use crate::tensors::Tensors;
use base::memory::{self, OutOfMemory};
use base::parallel::{Stop, Stopped};
use base::rng::{Rng, mix};
use mahjong::planes::{Planes, ROWS, write_planes};
use mahjong::{Action, ActionSet, KINDS, Table};
use tables::deals::{Faults, Log, Logs, ReadError};

pub struct Sample {
    planes: Planes,
    legal: ActionSet,
    pub action: Action,
    /// The seat's score at the end of the deal, or NaN if the log stops short of that.
    pub value: f32,
    pub seat: u8,
    pub deal: u64,
    pub step: u16,
}

impl Sample {
    /// Overwrites the next row of `out`.
    pub fn show(&self, out: &mut Tensors) {
        *out.next_row(self.legal.indices()).bytes() = self.planes;
    }
}

/// A deal is split by this, so a wall stays on one side however often it is played.
fn wall_hash(deal: &Table) -> u64 {
    let kinds = deal.wall().tiles().iter().map(|tile| tile.kind().index() as u64);
    kinds.fold(0, |hash, kind| mix(hash ^ (kind + 1)))
}

fn samples(logs: &mut dyn Iterator<Item = Log>, split: Option<Split>) -> (Vec<Sample>, Faults) {
    let is_kept = |deal: &&Table| split.is_none_or(|split| split.holds(wall_hash(deal)));
    let (mut samples, mut faults) = (Vec::new(), Faults::default());
    for log in logs {
        faults.count(&log);
        let Some(deal) = log.table.as_ref().ok().filter(is_kept) else {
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
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// One pass over some logs, in an order that no number of threads changes.
pub struct Batches {
    /// None once they have ended.
    logs: Option<Logs>,
    split: Option<Split>,
    shuffler: Shuffler<Sample>,
    ready: VecDeque<std::vec::IntoIter<Sample>>,
    pub faults: Faults,
    /// What cut the reading short. The samples from before it are still given.
    pub failure: Option<ReadError>,
}

impl Batches {
    pub fn new(logs: Logs, split: Option<Split>, shuffle: usize, rng: Rng) -> Self {
        let (shuffler, faults) = (Shuffler::new(shuffle, rng), Faults::default());
        Self { logs: Some(logs), split, shuffler, ready: VecDeque::new(), faults, failure: None }
    }

    /// The next `size` samples, or fewer at the end.
    pub fn next(&mut self, size: usize, stop: &Stop) -> Result<Vec<Sample>, BatchError> {
        let mut batch = Vec::new();
        memory::reserve(&mut batch, size.min(1 << 12))?;
        while batch.len() < size {
            let sample = if let Some(job) = self.ready.front_mut() {
                let Some(sample) = job.next() else {
                    self.ready.pop_front();
                    continue;
                };
                self.shuffler.exchange(sample)?
            } else if let Some(logs) = &mut self.logs {
                let (jobs, ending) = logs.round(stop, |logs| samples(logs, self.split))?;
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
            if let Some(sample) = sample {
                memory::push(&mut batch, sample)?;
            }
        }
        Ok(batch)
    }
}
