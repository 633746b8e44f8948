//! Two scores that are added up side by side.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// A score while the board is full, and one for when it is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair(pub i32, pub i32);

impl Pair {
    pub(super) const fn both(score: i32) -> Self {
        Self(score, score)
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        let scaled = |score: i32| (f64::from(score) * factor).round() as i32;
        Self(scaled(self.0), scaled(self.1))
    }

    /// The score for a board that is so many 128ths full.
    #[inline(always)]
    pub(super) fn blend(self, fullness: i32) -> i32 {
        (self.0 * fullness + self.1 * (128 - fullness)) / 128
    }

    #[inline(always)]
    pub(super) fn percent(self, share: Self) -> Self {
        Self(self.0 * share.0 / 100, self.1 * share.1 / 100)
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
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
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<T: Into<i64>> Mul<T> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: T) -> Self {
        let count = count.into() as i32;
        Self(self.0 * count, self.1 * count)
    }
}

impl Div<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor, self.1 / divisor)
    }
}
