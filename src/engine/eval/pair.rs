//! Two scores that are added up side by side.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// A tapered score: one for a full board and one for an empty one. They share a word, so that one
/// instruction adds or multiplies both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair(i64);

impl Pair {
    /// Packs the two scores.
    #[inline(always)]
    pub const fn new(full: i32, empty: i32) -> Self {
        Self(full as i64 + ((empty as i64) << 32))
    }

    /// The two scores.
    #[inline(always)]
    pub const fn scores(self) -> [i32; 2] {
        [self.0 as i32, ((self.0 + (1 << 31)) >> 32) as i32]
    }

    pub(super) const fn both(score: i32) -> Self {
        Self::new(score, score)
    }

    #[inline(always)]
    pub(super) fn map(self, change: impl Fn(i32) -> i32) -> Self {
        let [full, empty] = self.scores();
        Self::new(change(full), change(empty))
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        self.map(|score| (f64::from(score) * factor).round() as i32)
    }

    /// The score in a `phase` from 0, an empty board, to 128, a full one.
    #[inline(always)]
    pub(super) fn blend(self, phase: i32) -> i32 {
        let [full, empty] = self.scores();
        (full * phase + empty * (128 - phase)) / 128
    }

    #[inline(always)]
    pub(super) fn percent(self, share: Self) -> Self {
        let [full, empty] = self.scores();
        let shares = share.scores();
        Self::new(full * shares[0] / 100, empty * shares[1] / 100)
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl<T: Into<i64>> Mul<T> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: T) -> Self {
        Self(self.0 * count.into())
    }
}

impl Div<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: i32) -> Self {
        self.map(|score| score / divisor)
    }
}
