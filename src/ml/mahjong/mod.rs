//! Mahjong as data: an environment's game, and logs read into training batches.

mod batches;
mod game;

pub use batches::{BatchError, Batches, Sample};
pub use game::{Deal, Mahjong};
