//! Putting in words what `movegen` has ruled. Nothing here decides whether a move is legal.

mod judge;
mod verdict;
mod wording;

pub use judge::Judge;
pub use verdict::{Reason, Verdict};
