//! The transposition table.

use base::memory::{OutOfMemory, reserve};
use chess::Play;

use super::score::is_decisive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Found {
    /// [`Play::PASS`] for none. Keys can collide, so it need not be legal.
    pub play: Play,
    pub score: i32,
    pub eval: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl Found {
    /// Whether the true score is known to be on the same side of `threshold` as this one.
    #[inline]
    pub fn settles(&self, threshold: i32) -> bool {
        self.bound != if self.score >= threshold { Bound::Upper } else { Bound::Lower }
    }

    /// An evaluation, or the score of a search that has shown it to be too high or too low.
    #[inline]
    pub fn refine(found: Option<Self>, eval: i32) -> i32 {
        let known = found.filter(|found| found.settles(eval) && !is_decisive(found.score));
        known.map_or(eval, |found| found.score)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    check: u32,
    play: Play,
    score: i16,
    eval: i16,
    /// The search that stored it.
    search: u16,
    depth: u8,
    bound: Bound,
}

/// One line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

const UNUSED: Entry = Entry {
    check: 0,
    play: Play::PASS,
    score: 0,
    eval: 0,
    search: 0,
    depth: 0,
    bound: Bound::Upper,
};

pub struct Table {
    buckets: Vec<Bucket>,
    search: u16,
    /// Entries from before this search count as empty, so that forgetting takes no time.
    oldest: u16,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let count = megabytes.saturating_mul((1 << 20) / size_of::<Bucket>()).max(1);
        let mut buckets = Vec::new();
        reserve(&mut buckets, count)?;
        buckets.resize(count, Bucket([UNUSED; 4]));
        Ok(Self { buckets, search: 1, oldest: 1 })
    }

    pub fn begin_search(&mut self, forgets: bool) {
        if self.search == u16::MAX {
            self.buckets.fill(Bucket([UNUSED; 4]));
            self.search = 0;
        }
        self.search += 1;
        if forgets || self.oldest > self.search {
            self.oldest = self.search;
        }
    }

    #[inline]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline]
    pub fn get(&self, key: u64, ply: usize) -> Option<Found> {
        let entries = &self.buckets[self.index(key)].0;
        let entry = entries.iter().find(|e| e.check == key as u32 && e.search >= self.oldest)?;
        Some(Found {
            play: entry.play,
            score: shifted(entry.score.into(), -(ply as i32)),
            eval: entry.eval.into(),
            depth: entry.depth.into(),
            bound: entry.bound,
        })
    }

    #[inline]
    pub fn put(&mut self, key: u64, ply: usize, found: Found) {
        let Self { search, oldest, .. } = *self;
        let index = self.index(key);
        let is_same = |entry: &Entry| entry.check == key as u32 && entry.search >= oldest;
        let usefulness = |entry: &&mut Entry| match entry.search >= oldest {
            true if is_same(entry) => i32::MIN,
            true => i32::from(entry.depth) - 4 * i32::from(search - entry.search),
            false => i32::MIN + 1,
        };
        let Some(entry) = self.buckets[index].0.iter_mut().min_by_key(usefulness) else { return };
        let mut play = found.play;
        if is_same(entry) {
            let is_deeper = i32::from(entry.depth) > found.depth + 3 && entry.search == search;
            if is_deeper && found.bound != Bound::Exact {
                return;
            } else if play == Play::PASS {
                play = entry.play;
            }
        }
        *entry = Entry {
            check: key as u32,
            play,
            score: shifted(found.score, ply as i32) as i16,
            eval: found.eval as i16,
            search,
            depth: found.depth as u8,
            bound: found.bound,
        };
    }
}

/// A win is stored by its distance from the position, and not from the root.
#[inline]
fn shifted(score: i32, plies: i32) -> i32 {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}
