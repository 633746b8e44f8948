//! When a search ends.

use std::time::Duration;

/// Kept back on a clock, for the time that a move takes to arrive.
const OVERHEAD: Duration = Duration::from_millis(10);
const MOVES_EXPECTED: u32 = 25;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// What it shows.
    pub left: Duration,
    /// What a move adds to it.
    pub increment: Duration,
    /// The moves until more time is given.
    pub moves_to_go: Option<u32>,
}

/// A search ends at the first of these. With none, it goes as deep as it can.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// The positions to visit.
    pub nodes: Option<u64>,
    /// The time to take.
    pub time: Option<Duration>,
    /// A clock, of which it takes a share.
    pub clock: Option<Clock>,
}

impl Limits {
    /// The time after which no new depth is begun, and that at which the search is cut off.
    pub(super) fn times(&self) -> (Duration, Duration) {
        let fixed = self.time.unwrap_or(Duration::MAX);
        let Some(Clock { left, increment, moves_to_go }) = self.clock else {
            return (fixed, fixed);
        };
        let left = left.saturating_sub(OVERHEAD);
        let share = left / moves_to_go.unwrap_or(MOVES_EXPECTED).clamp(1, MOVES_EXPECTED)
            + increment * 3 / 4;
        let most = (share * 3).min(left * 2 / 3).min(fixed);
        ((share * 2 / 3).min(most), most)
    }
}
