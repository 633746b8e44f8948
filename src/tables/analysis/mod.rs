//! Lichess's measures of a game, restated from its published formulas.

mod accuracy;
mod phase;

pub use accuracy::{Judgement, Score, Swing, accuracy, centipawn_loss};
pub use phase::Phase;
