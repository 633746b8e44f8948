//! A PGN source as a stream of training samples.
//!
//! Threads parse the games and fill the arrays. What lies between, replaying and shuffling, is
//! cheap and runs on one thread, which is why no thread count changes the order.

use std::collections::VecDeque;

use super::encode::Encoder;
use super::gather::{Choice, Played};
use super::replay::{Omissions, Replay};
use super::sample::Sample;
use crate::shuffle::Shuffler;
use base::memory::{self, OutOfMemory};
use base::parallel::{Stop, Stopped};
use base::rng::Rng;
use pgn::{Scan, ScanError};

/// How many samples are made between two looks at the `Stop`.
const SAMPLES_PER_CHECK: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error("there is not enough memory for this shuffle and batch_size")]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// Deals positions in turn to `count` readers of the same games, so that each gets as many batches.
pub struct Dealer {
    index: u64,
    count: u64,
    dealt: u64,
    /// The very first sample, which a reader repeats if it would otherwise be one batch short.
    spare: Option<Sample>,
}

impl Dealer {
    /// `index` is below `count`.
    pub fn new(index: u64, count: u64) -> Self {
        Self { index, count, dealt: 0, spare: None }
    }

    /// Whether the next sample need be made.
    #[inline]
    fn wants_next(&mut self) -> bool {
        self.dealt += 1;
        self.dealt == 1 || (self.dealt - 1) % self.count == self.index
    }

    /// The sample just made, if it is this reader's.
    #[inline]
    fn keep(&mut self, sample: Sample) -> Option<Sample> {
        if self.dealt == 1 && self.index > 0 {
            self.spare = Some(sample);
            return None;
        }
        Some(sample)
    }

    /// Once all is dealt: what evens this reader's batches of `size` with those of the first.
    fn padding(&mut self, size: u64) -> Option<Sample> {
        let (each, over) = (self.dealt / self.count, self.dealt % self.count);
        self.spare.take().filter(|_| (1..=self.index).contains(&over) && each % size == 0)
    }
}

pub struct Batches {
    scan: Scan,
    choice: Choice,
    dealer: Option<Dealer>,
    encoder: Encoder,
    waiting: VecDeque<Played>,
    replay: Option<Replay>,
    shuffler: Shuffler<Sample>,
    omissions: Omissions,
    /// Set once the scan has ended: to its error, until the samples before that are all out.
    ended: Option<Result<(), ScanError>>,
}

impl Batches {
    /// The scan should skip bad games.
    pub fn new(scan: Scan, choice: Choice, encoder: Encoder, shuffle: usize, rng: Rng) -> Self {
        let (waiting, shuffler) = (VecDeque::new(), Shuffler::new(shuffle, rng));
        Self {
            scan,
            choice,
            dealer: None,
            encoder,
            waiting,
            replay: None,
            shuffler,
            omissions: Omissions::default(),
            ended: None,
        }
    }

    /// Takes only the dealer's share of the positions.
    pub fn dealt_by(self, dealer: Dealer) -> Self {
        Self { dealer: Some(dealer), ..self }
    }

    pub fn choice(&self) -> &Choice {
        &self.choice
    }

    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The next `size` samples. Only the last batch is shorter, and after it they are empty.
    pub fn next(&mut self, size: usize, stop: &Stop) -> Result<Vec<Sample>, BatchError> {
        let mut batch = Vec::new();
        for turn in 0.. {
            if batch.len() == size {
                break;
            } else if turn % SAMPLES_PER_CHECK == 0 {
                stop.check()?;
            }
            let sample = match self.in_file_order(stop)? {
                Some(sample) => self.shuffler.exchange(sample)?,
                None if let Some(left) = self.shuffler.pop() => Some(left),
                None => break,
            };
            if let Some(sample) = sample {
                memory::push(&mut batch, sample)?;
            }
        }
        if batch.is_empty() {
            self.ended.replace(Ok(())).transpose()?;
            batch.extend(self.dealer.as_mut().and_then(|dealer| dealer.padding(size as u64)));
        }
        Ok(batch)
    }

    #[inline]
    fn in_file_order(&mut self, stop: &Stop) -> Result<Option<Sample>, Stopped> {
        loop {
            let wanted = || self.dealer.as_mut().is_none_or(Dealer::wants_next);
            if let Some(replay) = &mut self.replay
                && let Some(sample) = replay.next(&self.encoder, &mut self.omissions, wanted)
            {
                let Some(dealer) = &mut self.dealer else { return Ok(Some(sample)) };
                if let Some(sample) = dealer.keep(sample) {
                    return Ok(Some(sample));
                }
            } else if let Some(game) = self.waiting.pop_front() {
                self.replay = Replay::new(game, &self.encoder, &mut self.omissions);
            } else if self.ended.is_some() {
                return Ok(None);
            } else {
                match self.scan.round(self.encoder.threads, stop, || self.choice.gatherer()) {
                    Ok(chunks) if chunks.is_empty() => self.ended = Some(Ok(())),
                    Ok(chunks) => {
                        let mut chunks = chunks.into_iter();
                        let taken = chunks
                            .try_for_each(|games| games.map(|games| self.waiting.extend(games)));
                        self.ended = taken.err().map(Err);
                    }
                    Err(error) => self.ended = Some(Err(error)),
                }
                stop.check()?;
            }
        }
    }

    /// The error that will follow the samples still held.
    pub fn failure(&self) -> Option<&ScanError> {
        self.ended.as_ref()?.as_ref().err()
    }

    /// What to tell the user at the end, if anything.
    pub fn warning(&self) -> Option<String> {
        let warnings = self.scan.warning().into_iter().chain(self.omissions.warnings());
        warnings.reduce(|first, second| format!("{first}\nAlso {second}"))
    }
}
