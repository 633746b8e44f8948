//! Games as training samples, one for each move.

use std::collections::VecDeque;

use super::dealer::Dealer;
use super::encode::Encoder;
use super::gather::{Choice, Played};
use super::replay::{Omissions, Replay};
use super::sample::Sample;
use crate::batches::Sampler;
use base::parallel::Stop;
use pgn::{Games, Scan, ScanError};

pub struct MoveSampler {
    pub choice: Choice,
    encoder: Encoder,
    /// With one, only its share of the positions is taken.
    dealer: Option<Dealer<Sample>>,
    waiting: VecDeque<Played>,
    replay: Option<Replay>,
    omissions: Omissions,
}

impl MoveSampler {
    pub fn new(choice: Choice, encoder: Encoder, dealer: Option<Dealer<Sample>>) -> Self {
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
