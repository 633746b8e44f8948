//! The numbers that describe an action. Most are 0, so only the others are listed.

use arrayvec::ArrayVec;

/// Gives each group of inputs the index of its first.
macro_rules! inputs {
    ($first:expr;) => {
        /// How many inputs there are.
        pub const INPUTS: usize = $first;
    };
    ($first:expr; $name:ident: $width:expr, $($rest:tt)*) => {
        pub const $name: usize = $first;
        inputs!($name + $width; $($rest)*);
    };
}

/// A way of winning has a group for each shanten, and the last stands for any beyond it.
pub const STEPS: usize = 6;

inputs! {
    0;
    // The table, which is the same for every action.
    BIAS: 1,
    TILES_LEFT: 1,
    DRAWS_LEFT: 9,
    OPPONENTS: 3,
    THREE_PLAYERS: 1,
    BLOOD_RIVER: 1,
    FIXED_HANDS: 1,
    SELF_DRAW_DOUBLES: 1,
    FAN_CAP: 1,
    THREAT: 1,
    WORST_THREAT: 1,
    KONG_INCOME: 1,
    // The action.
    CHOOSES_VOID: 1,
    PASSES: 3,
    PUNGS: 3,
    KONGS: 4,
    WINS: 2,
    WIN_POINTS: 1,
    WIN_FAN: 4,
    DECLINES_WIN: 1,
    DANGER: 2,
    DISCARD_NUMBER: 5,
    DISCARD_NEIGHBOURS: 27,
    DISCARD_LIVE: 4,
    DISCARD_TAKERS: 1,
    // The hand that it leaves.
    VOID_TILES: 2,
    MELDS: 5,
    SURE_FAN: 4,
    BELOW_MINIMUM: 1,
    TERMINALS: 1,
    PAIRS: 4,
    LIVE_FOR_PAIRS: 1,
    LIVE_FOR_TRIPLETS: 1,
    LIVE_FOR_PUNGS: 1,
    LIVE_NEARBY: 1,
    LIVE_FOR_RUNS: 1,
    LONE_TILES: 1,
    UNWANTED_TILES: 1,
    SETS: STEPS * 5,
    USEFUL_ROOTS: 1,
    SEVEN_PAIRS: STEPS * 2,
    ALL_PUNGS: STEPS * 2,
    FLUSH: STEPS * 3,
    FLUSH_STRAYS: 1,
    FLUSH_SUPPLY: 1,
    FLUSH_UNWANTED: 1,
    READY: 1,
    BEST_VALUE: 1,
    WAITS: 2,
    WAITS_BY_DISCARD: 3,
    WAITS_BY_DRAW: 2,
    WAITS_IN_TIME: 2,
}

/// The inputs that are not 0, each with its index.
#[derive(Clone, Debug, Default)]
pub struct Inputs(ArrayVec<(u16, f32), 64>);

impl Inputs {
    #[inline]
    pub(super) fn set(&mut self, index: usize, value: impl Into<f32>) {
        let value = value.into();
        if value != 0.0 {
            self.0.push((index as u16, value));
        }
    }

    /// Sets one input of a group: that of `place`, or else the `last`.
    #[inline]
    pub(super) fn mark(&mut self, group: usize, place: impl Into<usize>, last: usize) {
        self.0.push(((group + place.into().min(last)) as u16, 1.0));
    }

    pub(super) fn get(&self, index: usize) -> f32 {
        self.iter().find(|input| input.0 == index).map_or(0.0, |input| input.1)
    }

    /// Each index and value.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        self.0.iter().map(|&(index, value)| (index.into(), value))
    }
}
