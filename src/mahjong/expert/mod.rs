//! A strong player, from one seat's view alone.
//!
//! `shape` measures how far a hand is from each way of winning, and `reading` what the other seats
//! hold and wait on. `options` describes what each action leaves in those terms, and a small `network` rates
//! that. A `critic` puts points to it. The numbers in `weights.txt` and `critic.txt` come from self-play, by `tools/expert`.

mod choice;
pub mod critic;
mod inputs;
pub mod network;
mod options;
pub mod reading;
mod shape;
mod supply;

pub use choice::{Expert, HIDDEN, expert_action};
pub use inputs::{INPUTS, Inputs};
pub use options::Options;
