//! What one suit can give towards a winning hand, worked out once, on first use.
//!
//! A *target* is some number of sets, with or without the pair. For each target, a suit's tiles
//! have a best overlap with the complete shapes of that target that use at most four copies of a
//! kind. The 405,350 holdings of one suit have few distinct lists of overlaps, so each list is a
//! *class*, and suits are combined by looking up a pair of classes.

use std::collections::HashMap;
use std::ops::Add;
use std::sync::LazyLock;

/// A holding's key has its nine counts as digits in base 5.
pub const PLACES: [usize; 9] = [1, 5, 25, 125, 625, 3125, 15625, 78125, 390625];
const KEYS: usize = 5 * PLACES[8];
const MAX_TILES: u8 = 14;

/// Overlaps by target, padded to fill a vector register.
type Overlaps = [u8; 16];

const fn target(sets: usize, pair: bool) -> usize {
    2 * sets + pair as usize
}

#[derive(Clone, Copy)]
pub struct Class(u16);

/// One suit's class in the low byte, and its [`Pairs`] in the high one.
#[derive(Clone, Copy, Default)]
pub struct Holding(u16);

impl Holding {
    #[inline]
    pub fn class(self) -> Class {
        Class(self.0 & 0xFF)
    }

    #[inline]
    pub fn pairs(self) -> Pairs {
        Pairs((self.0 >> 8) as u8)
    }
}

/// Pairs in the low four bits (four copies are two), and the tiles left over in the high four.
/// Those of the suits of one hand can be added.
#[derive(Clone, Copy)]
pub struct Pairs(u8);

impl Add for Pairs {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Pairs {
    /// The most tiles that can stay in a hand of seven pairs.
    #[inline]
    pub fn overlap(self) -> u8 {
        let pairs = self.0 & 0xF;
        let odd = self.0 >> 4;
        pairs + (pairs + odd).min(7)
    }
}

pub struct SuitTables {
    holdings: Vec<u16>,
    overlaps: Vec<Overlaps>,
    /// By the class of one or two suits, then by the class of one more.
    joined: Vec<[u16; 256]>,
}

pub static TABLES: LazyLock<SuitTables> = LazyLock::new(SuitTables::build);

impl SuitTables {
    /// Each count is at most 4, and their sum at most 14.
    #[inline]
    pub fn holding(&self, counts: &[u8; 9]) -> Holding {
        self.holding_of(Self::key(counts))
    }

    #[inline]
    pub fn holding_of(&self, key: usize) -> Holding {
        Holding(self.holdings[key])
    }

    #[inline]
    pub fn key(counts: &[u8; 9]) -> usize {
        let [low @ .., top] = *counts;
        // Neighbouring digits merge three times over, all within one word.
        let key = u64::from_le_bytes(low);
        let key = (key + 5 * (key >> 8)) & 0x00FF_00FF_00FF_00FF;
        let key = (key + 25 * (key >> 16)) & 0x0000_FFFF_0000_FFFF;
        let key = (key + 625 * (key >> 32)) & 0xFFFF_FFFF;
        key as usize + usize::from(top) * PLACES[8]
    }

    #[inline]
    pub fn join(&self, suits: Class, one_more: Holding) -> Class {
        Class(self.joined[usize::from(suits.0)][usize::from(one_more.class().0)])
    }

    /// The most tiles that can stay in a hand of so many sets and a pair.
    #[inline]
    pub fn overlap(&self, class: Class, sets: usize) -> u8 {
        self.overlaps[usize::from(class.0)][target(sets, true)]
    }

    fn build() -> Self {
        let mut classes = Classes::default();
        let holdings = classify(&mut classes);
        let one_suit = classes.list.len();
        assert!(one_suit <= 256, "a suit's class must fit in a byte");
        let mut joined = Vec::new();
        // The first round joins two suits, and the second joins a third to those.
        for _ in 0..2 {
            for first in joined.len()..classes.list.len() {
                let mut row = [0; 256];
                for (second, class) in row.iter_mut().enumerate().take(one_suit) {
                    *class = classes.id(join(&classes.list[first], &classes.list[second]));
                }
                joined.push(row);
            }
        }
        Self { holdings, overlaps: classes.list, joined }
    }
}

#[derive(Default)]
struct Classes {
    list: Vec<Overlaps>,
    ids: HashMap<u128, u16>,
}

impl Classes {
    fn id(&mut self, overlaps: Overlaps) -> u16 {
        *self.ids.entry(u128::from_ne_bytes(overlaps)).or_insert_with(|| {
            self.list.push(overlaps);
            self.list.len() as u16 - 1
        })
    }
}

/// Shares each target between two groups of suits in the best way.
fn join(first: &Overlaps, second: &Overlaps) -> Overlaps {
    let mut best = Overlaps::default();
    for a in 0..=target(4, true) {
        for b in (0..=target(4, true) - a).filter(|b| a & b & 1 == 0) {
            best[a + b] = best[a + b].max(first[a] + second[b]);
        }
    }
    best
}

/// Marks a holding, and every part of it, as fitting inside a shape of one target.
fn mark_parts(fits: &mut [u16], key: usize, target: usize) {
    if fits[key] & 1 << target == 0 {
        fits[key] |= 1 << target;
        for place in PLACES.into_iter().filter(|place| !(key / place).is_multiple_of(5)) {
            mark_parts(fits, key - place, target);
        }
    }
}

/// Marks every complete shape that grows from `counts`. Sets 0 to 8 are pungs and 9 to 15 are runs.
fn mark_shapes(fits: &mut [u16], counts: [u8; 9], sets: usize, first_set: usize) {
    if counts.iter().any(|&count| count > 4) {
        return;
    }
    mark_parts(fits, SuitTables::key(&counts), target(sets, false));
    for pair in (0..9).filter(|&pair| counts[pair] <= 2) {
        mark_parts(fits, SuitTables::key(&counts) + 2 * PLACES[pair], target(sets, true));
    }
    for set in (first_set..16).filter(|_| sets < 4) {
        let mut grown = counts;
        for step in 0..3 {
            grown[if set < 9 { set } else { set - 9 + step }] += 1;
        }
        mark_shapes(fits, grown, sets + 1, set);
    }
}

/// The holding with the next higher key, if there is one.
fn successor(mut counts: [u8; 9]) -> Option<[u8; 9]> {
    for digit in 0..9 {
        if counts[digit] < 4 && counts.iter().sum::<u8>() < MAX_TILES {
            counts[digit] += 1;
            return Some(counts);
        }
        counts[digit] = 0;
    }
    None
}

/// A holding that fits inside a shape overlaps it in full. Any other has a tile to spare, and so
/// does as well as its best part with one tile fewer, which has a lower key and is known already.
fn classify(classes: &mut Classes) -> Vec<u16> {
    // Each entry holds the targets that it fits until its turn comes to hold a `Holding`.
    let mut table = vec![0; KEYS];
    mark_shapes(&mut table, [0; 9], 0, 0);
    for counts in std::iter::successors(Some([0; 9]), |&counts| successor(counts)) {
        let key = SuitTables::key(&counts);
        let tiles = counts.iter().sum();
        let mut best: Overlaps =
            std::array::from_fn(|target| if table[key] >> target & 1 == 1 { tiles } else { 0 });
        for (_, place) in counts.iter().zip(PLACES).filter(|&(&count, _)| count > 0) {
            let part = &classes.list[usize::from(Holding(table[key - place]).class().0)];
            best = std::array::from_fn(|target| best[target].max(part[target]));
        }
        let odd: u8 = counts.iter().map(|count| count % 2).sum();
        table[key] = classes.id(best) | u16::from((tiles - odd) / 2) << 8 | u16::from(odd) << 12;
    }
    table
}
