//! Games in play as text, from which they carry on exactly.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::game::Game;
use base::rng::Rng;

/// A game whose states can be stored.
pub trait Checkpoint: Game {
    /// Users keep these, so a field may be added, with a default, but never changed.
    type Saved: Serialize + DeserializeOwned + Send;

    fn save(&self, state: &Self::State) -> Self::Saved;

    /// The state again, or what is wrong with `saved`, which may hold anything. It must be in play.
    fn load(&self, saved: Self::Saved) -> Result<Self::State, String>;
}

#[derive(Debug, thiserror::Error)]
#[error("the checkpoint is damaged: {0}")]
pub struct Damaged(pub String);

/// An environment, version 1.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored<S> {
    pub sampler: Rng,
    pub threads: usize,
    pub unseen: bool,
    pub states: Vec<S>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generator_is_stored_as_its_state() {
        for state in [0, 1, 1 << 63, u64::MAX, 0x1234_5678_9ABC_DEF0] {
            assert_eq!(serde_json::to_string(&Rng::new(state)).unwrap(), state.to_string());
        }
    }
}
