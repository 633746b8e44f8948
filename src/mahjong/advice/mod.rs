//! What each legal action is worth, by playing it out in worlds that the player cannot tell apart.
//!
//! A `trial` starts from the expert's opinion, and spends each `rollout` where that is in doubt.
//! `review` runs a trial for every choice that a seat has made.

mod review;
pub mod rollout;
mod tally;
mod trial;

pub use review::{Judgement, review};
pub use trial::{Advice, AdviceError, MAX_ROLLOUTS, advise};
