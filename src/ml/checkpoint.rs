//! Games in play as text, from which they carry on exactly.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::game::Game;
use crate::rng::Rng;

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

/// A generator is stored as its state, which is found by undoing its next number.
impl Serialize for Rng {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unshift = |z: u64, by: u32| z ^ z >> by ^ z >> (2 * by);
        let z = unshift(self.clone().next_u64(), 31).wrapping_mul(0x3196_42B2_D24D_8EC3);
        let z = unshift(z, 27).wrapping_mul(0x96DE_1B17_3F11_9089);
        unshift(z, 30).wrapping_sub(0x9E37_79B9_7F4A_7C15).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rng {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(Self::new)
    }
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
