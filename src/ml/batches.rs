//! A pass over any game's records, as batches of training samples.
//!
//! Threads read the records and fill the arrays. What lies between, replaying and shuffling, is
//! cheap and runs on one thread, which is why no thread count changes the order.

use crate::shuffle::Shuffler;
use base::memory::{self, OutOfMemory};
use base::parallel::{Stop, Stopped};
use base::rng::Rng;
use input::{Pass, PassError, Subject};

/// How many samples are made between two looks at the `Stop`.
const SAMPLES_PER_CHECK: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error("there is not enough memory for this shuffle and batch_size")]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub type Failure<S> = PassError<<<S as Sampler>::Subject as Subject>::Fault>;

/// Turns one game's records into samples.
pub trait Sampler: Send + Sized {
    type Subject: Subject;
    type Sample: Send;

    /// Takes one more round. False at the end.
    fn read(&mut self, pass: &mut Pass<Self::Subject>, stop: &Stop) -> Result<bool, Failure<Self>>;

    /// The next sample of what has been read.
    fn next(&mut self) -> Option<Self::Sample>;

    /// Once all are out: one more, if that evens this reader's batches of `size` with another's.
    fn padding(&mut self, _size: usize) -> Option<Self::Sample> {
        None
    }

    /// What it left out of good records.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct Batches<S: Sampler> {
    pub sampler: S,
    /// It should skip bad records.
    pass: Pass<S::Subject>,
    shuffler: Shuffler<S::Sample>,
    has_ended: bool,
    /// What cut the pass short. The samples from before it are still given.
    pub failure: Option<Failure<S>>,
}

impl<S: Sampler> Batches<S> {
    pub fn new(pass: Pass<S::Subject>, sampler: S, shuffle: usize, rng: Rng) -> Self {
        let shuffler = Shuffler::new(shuffle, rng);
        Self { sampler, pass, shuffler, has_ended: false, failure: None }
    }

    /// The next `size` samples. Only the last batch is shorter, and after it they are empty.
    pub fn next(&mut self, size: usize, stop: &Stop) -> Result<Vec<S::Sample>, BatchError> {
        let mut batch = Vec::new();
        memory::reserve(&mut batch, size.min(SAMPLES_PER_CHECK))?;
        for turn in 0.. {
            if batch.len() == size {
                break;
            } else if turn % SAMPLES_PER_CHECK == 0 {
                stop.check()?;
            }
            let sample = match self.in_order(stop)? {
                Some(sample) => self.shuffler.exchange(sample)?,
                None if let Some(left) = self.shuffler.pop() => Some(left),
                None => break,
            };
            if let Some(sample) = sample {
                memory::push(&mut batch, sample)?;
            }
        }
        if batch.is_empty() && self.failure.is_none() {
            batch.extend(self.sampler.padding(size));
        }
        Ok(batch)
    }

    #[inline]
    fn in_order(&mut self, stop: &Stop) -> Result<Option<S::Sample>, Stopped> {
        loop {
            let sample = self.sampler.next();
            if sample.is_some() || self.has_ended {
                return Ok(sample);
            }
            let goes_on = self.sampler.read(&mut self.pass, stop);
            self.has_ended = !matches!(goes_on, Ok(true));
            self.failure = goes_on.err();
            stop.check()?;
        }
    }

    /// What to tell the user at the end, if anything.
    pub fn warning(&self) -> Option<String> {
        let warnings = self.pass.warning("").into_iter().chain(self.sampler.warnings());
        warnings.reduce(|first, second| format!("{first}\nAlso {second}"))
    }
}
