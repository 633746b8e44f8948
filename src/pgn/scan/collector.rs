//! What takes the games of a chunk, and learns afterwards where that chunk lay.

use std::sync::Arc;

use crate::error::PgnError;
use crate::input::Extent;
use crate::parse::Game;

/// The id of a game is its number in its file, from 1, plus this for each file before.
const IDS_PER_SOURCE: u64 = 10_000_000_000;

/// Gathers the games of one chunk.
pub trait Collector: Send {
    type Output: Send;

    fn game(&mut self, game: &Game);

    /// A bad game that lacks the moves that the filter asks for, as far as they could be read.
    fn missed(&mut self, _: &Game) {}

    /// Only now is it known how many games and lines came before the chunk.
    fn finish(self, origin: &Origin) -> Self::Output;
}

/// Where a chunk begins.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The name that errors give, if any.
    pub(super) label: Option<Arc<str>>,
    /// The place of the source among those read together.
    pub source: u64,
    pub before: Extent,
}

impl Origin {
    /// The id of the game with this [`Game::number`].
    pub fn id(&self, number: u64) -> i64 {
        self.source.wrapping_mul(IDS_PER_SOURCE).wrapping_add(self.before.games + number) as i64
    }

    /// Turns numbers within the chunk into numbers within the source.
    pub fn place(&self, error: &mut PgnError) {
        error.source = self.label.as_deref().map(Into::into);
        error.game += self.before.games;
        error.line += self.before.lines;
        error.offset += self.before.bytes;
    }
}
