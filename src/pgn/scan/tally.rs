//! Counting games, plies and results, and nothing else.

use super::collector::{Collector, Origin};
use crate::error::PgnError;
use crate::parse::Game;

#[derive(Debug, Default)]
pub struct Tally {
    pub plies: u64,
    /// In the order of [`GameResult::ALL`](crate::GameResult::ALL).
    pub results: [u64; 4],
    pub errors: Vec<PgnError>,
}

impl Collector for Tally {
    type Output = Self;

    fn game(&mut self, game: &Game) {
        self.plies += game.plays.len() as u64;
        self.results[game.result as usize] += 1;
        self.errors.extend(game.error.as_deref().cloned());
    }

    fn finish(mut self, origin: &Origin) -> Self {
        self.errors.iter_mut().for_each(|error| origin.place(error));
        self
    }
}
