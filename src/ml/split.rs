//! Splitting games into training and held-out sets by a hash. Users' splits rest on this, so it may
//! not change.

use base::rng::fraction;

#[derive(Debug, thiserror::Error)]
#[error("split must be (low, high), with 0 <= low <= high <= 1, not ({0:?}, {1:?})")]
pub struct BadSplit(f64, f64);

/// The hashes that, over 2^64, are at least `low` and below `high`.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    low: f64,
    high: f64,
}

impl Split {
    pub fn new((low, high): (f64, f64)) -> Result<Self, BadSplit> {
        let is_sound = 0.0 <= low && low <= high && high <= 1.0;
        if is_sound { Ok(Self { low, high }) } else { Err(BadSplit(low, high)) }
    }

    pub fn holds(self, hash: u64) -> bool {
        (self.low..self.high).contains(&fraction(hash))
    }
}
