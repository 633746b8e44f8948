//! Counting games, plies and results, and nothing else.

use super::games::Games;
use crate::error::PgnError;
use crate::parse::Game;
use input::{Collector, Fault, Origin};

#[derive(Debug, Default)]
pub struct Tally {
    pub plies: u64,
    /// In the order of [`GameResult::ALL`](crate::GameResult::ALL).
    pub results: [u64; 4],
    pub errors: Vec<PgnError>,
}

impl Collector<Games> for Tally {
    type Output = Self;

    fn add(&mut self, game: &Game) {
        self.plies += game.plays.len() as u64;
        self.results[game.result as usize] += 1;
        self.errors.extend(game.error.as_deref().cloned());
    }

    fn finish(mut self, origin: &Origin) -> Self {
        self.errors.iter_mut().for_each(|error| error.place(origin));
        self
    }
}
