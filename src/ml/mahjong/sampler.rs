//! Logs as training samples, one for each action.

use crate::batches::{Failure, Sampler};
use crate::split::Split;
use crate::tensors::Tensors;
use base::parallel::Stop;
use base::rng::mix;
use input::{Collector, Origin, Pass};
use mahjong::planes::{Planes, ROWS, write_planes};
use mahjong::{Action, ActionSet, KINDS, Table};
use tables::deals::{Log, Logs};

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

/// The samples of one job.
struct Gatherer {
    split: Option<Split>,
    samples: Vec<Sample>,
}

impl Collector<Logs> for Gatherer {
    type Output = Vec<Sample>;

    fn add(&mut self, log: &Log) {
        let Ok(deal) = &log.table else { return };
        if self.split.is_some_and(|split| !split.holds(wall_hash(deal))) {
            return;
        }
        self.samples.reserve(deal.history().len());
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
            self.samples.push(sample);
        });
    }

    fn finish(self, _: &Origin) -> Vec<Sample> {
        self.samples
    }
}

pub struct ActionSampler {
    split: Option<Split>,
    threads: usize,
    ready: std::iter::Flatten<std::vec::IntoIter<Vec<Sample>>>,
}

impl ActionSampler {
    pub fn new(split: Option<Split>, threads: usize) -> Self {
        Self { split, threads, ready: Default::default() }
    }
}

impl Sampler for ActionSampler {
    type Subject = Logs;
    type Sample = Sample;

    fn read(&mut self, pass: &mut Pass<Logs>, stop: &Stop) -> Result<bool, Failure<Self>> {
        let split = self.split;
        let jobs = pass.round(self.threads, stop, || Gatherer { split, samples: Vec::new() })?;
        let goes_on = !jobs.is_empty();
        self.ready = jobs.into_iter().flatten();
        Ok(goes_on)
    }

    fn next(&mut self) -> Option<Sample> {
        self.ready.next()
    }
}
