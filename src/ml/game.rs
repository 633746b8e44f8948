//! What an environment needs to know of a game.

use std::fmt::Display;

use super::tensors::{Shape, Tensors};
use base::rng::Rng;

/// How things stand after an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Playing,
    /// Ended by the rules.
    Terminated,
    /// Cut short.
    Truncated,
}

/// A turn-based game with numbered actions. A value of this type holds what all of its states share:
/// rules, layouts and starts.
pub trait Game: Sync {
    /// One game in play.
    type State: Send + Sync;
    /// An action that is known to be legal.
    type Action: Copy + Send + Sync;
    /// Why a number is not a legal action.
    type Refusal: Send;
    /// Working memory for one thread.
    type Scratch: Default;

    /// With this many states a step takes about a second, so it need not be interruptible halfway.
    const MAX_STATES: usize;
    /// The stream of a seed that random actions are drawn from.
    const SAMPLER_STREAM: u64;

    fn shape(&self) -> Shape<'_>;

    fn players(&self) -> usize;

    /// Enough states to be worth waking a thread for.
    fn states_per_job(&self) -> usize;

    /// The first game to be played in place `index`.
    fn first(&self, seed: u64, index: usize) -> Self::State;

    /// Begins the next game in its place, one of `count`. This depends on no other place, and so
    /// not on threads. If the game `has_ended`, a record of it may be kept.
    fn restart(&self, state: &mut Self::State, count: usize, has_ended: bool);

    /// The seat to act, in a game that is being played.
    fn player(&self, state: &Self::State) -> usize;

    /// Overwrites the next row of `out` with what the player sees and may do.
    fn show(&self, state: &Self::State, out: &mut Tensors);

    /// The action with an index, which can be any number that a user gave.
    fn action(
        &self,
        state: &Self::State,
        index: impl TryInto<usize> + Display + Copy,
    ) -> Result<Self::Action, Self::Refusal>;

    /// The index of a legal action, chosen evenly. It draws exactly one number from `rng`.
    fn sample(&self, state: &Self::State, rng: &mut Rng) -> usize;

    /// Acts, and overwrites `rewards` with what each seat gained by that.
    fn play(
        &self,
        state: &mut Self::State,
        action: Self::Action,
        rewards: &mut [f32],
        scratch: &mut Self::Scratch,
    ) -> Status;
}
