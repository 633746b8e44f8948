//! Mahjong as data: an environment's game, and logs read into training batches.

mod game;
mod sampler;

pub use game::{Deal, Mahjong};
pub use sampler::{ActionSampler, Sample};
