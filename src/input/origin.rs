//! Where a job lies in its source.

use std::sync::Arc;

/// The id of a record is its number in its file, from 1, plus this for each file before.
const IDS_PER_SOURCE: u64 = 10_000_000_000;

/// An amount of input: that of a job, or all that comes before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub bytes: u64,
    pub records: u64,
    pub lines: u64,
}

impl std::ops::Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            records: self.records + other.records,
            lines: self.lines + other.lines,
        }
    }
}

/// Where a job begins.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The name of the source, if faults should give it.
    pub label: Option<Arc<str>>,
    /// The place of the source among those read together.
    pub source: u64,
    pub before: Extent,
}

impl Origin {
    /// The id of the job's record with this number, from 1.
    pub fn id(&self, number: u64) -> i64 {
        self.source.wrapping_mul(IDS_PER_SOURCE).wrapping_add(self.before.records + number) as i64
    }
}
