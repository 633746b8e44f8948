//! Games as training samples, one for each move.

use std::collections::VecDeque;

use super::encode::Encoder;
use super::gather::{Choice, Played};
use super::replay::{Omissions, Replay};
use super::sample::Sample;
use crate::batches::Sampler;
use base::parallel::Stop;
use pgn::{Games, Scan, ScanError};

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
        let each = self.dealt / self.count;
        let over = self.dealt % self.count;
        self.spare.take().filter(|_| (1..=self.index).contains(&over) && each.is_multiple_of(size))
    }
}

pub struct MoveSampler {
    pub choice: Choice,
    pub encoder: Encoder,
    /// With one, only its share of the positions is taken.
    dealer: Option<Dealer>,
    waiting: VecDeque<Played>,
    replay: Option<Replay>,
    omissions: Omissions,
}

impl MoveSampler {
    pub fn new(choice: Choice, encoder: Encoder, dealer: Option<Dealer>) -> Self {
        let omissions = Omissions::default();
        Self { choice, encoder, dealer, waiting: VecDeque::new(), replay: None, omissions }
    }
}

impl Sampler for MoveSampler {
    type Subject = Games;
    type Sample = Sample;

    fn read(&mut self, scan: &mut Scan, stop: &Stop) -> Result<bool, ScanError> {
        let chunks = scan.round(self.encoder.threads, stop, || self.choice.gatherer())?;
        let goes_on = !chunks.is_empty();
        self.waiting.extend(chunks.into_iter().flatten());
        Ok(goes_on)
    }

    #[inline]
    fn next(&mut self) -> Option<Sample> {
        loop {
            let wanted = || self.dealer.as_mut().is_none_or(Dealer::wants_next);
            if let Some(replay) = &mut self.replay
                && let Some(sample) = replay.next(&self.encoder, &mut self.omissions, wanted)
            {
                let Some(dealer) = &mut self.dealer else { return Some(sample) };
                if let Some(sample) = dealer.keep(sample) {
                    return Some(sample);
                }
            } else {
                let game = self.waiting.pop_front()?;
                self.replay = Replay::new(game, &self.encoder, &mut self.omissions);
            }
        }
    }

    fn padding(&mut self, size: usize) -> Option<Sample> {
        self.dealer.as_mut()?.padding(size as u64)
    }

    fn warnings(&self) -> Vec<String> {
        self.omissions.warnings().collect()
    }
}
