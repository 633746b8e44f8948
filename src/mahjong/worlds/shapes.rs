//! The ready hands that can be made of some tiles, each as likely as the ways to pick its copies.

use std::sync::LazyLock;

use super::goal::Goal;
use crate::{Counts, KINDS, Kind, Suit};
use base::rng::Rng;

/// Counts with four bits for each kind, to test and subtract all at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed(u128);

const TOP_BITS: u128 = u128::MAX / 15 * 8;
const SUIT_BITS: usize = 4 * 9;

impl Packed {
    pub fn of(counts: &Counts) -> Self {
        Self(counts.0.iter().rev().fold(0, |bits, &count| bits << 4 | u128::from(count)))
    }

    fn count(self, kind: usize) -> u8 {
        (self.0 >> (4 * kind)) as u8 & 15
    }

    pub fn counts(self) -> Counts {
        Counts(std::array::from_fn::<_, KINDS, _>(|kind| self.count(kind)))
    }

    /// What is left without `part`, if that is all there.
    #[inline]
    pub fn without(self, part: Self) -> Option<Self> {
        (((self.0 | TOP_BITS) - part.0) & TOP_BITS == TOP_BITS).then(|| Self(self.0 - part.0))
    }

    fn suit(self, suit: Suit) -> Self {
        Self(self.0 >> (SUIT_BITS * suit as usize) & ((1 << SUIT_BITS) - 1))
    }
}

/// Some tiles, and in how many ways their copies can be picked.
pub type Weighted = (Packed, u64);

/// One suit's part of a complete hand, by its number of tiles: of sets, and of seven pairs.
static PARTS: LazyLock<[[Vec<Packed>; 15]; 2]> = LazyLock::new(|| {
    let pairs: Vec<u128> = (0..9).map(|at| 0x2 << (4 * at)).collect();
    let runs = (0..7).map(|at| 0x111 << (4 * at));
    let sets: Vec<u128> = (0..9).map(|at| 0x3 << (4 * at)).chain(runs).collect();
    let grown = |parts: &[Packed], groups: &[u128]| {
        let sums = parts.iter().flat_map(|part| groups.iter().map(|group| Packed(part.0 + group)));
        let mut sums: Vec<_> = sums.filter(|sum| (0..9).all(|at| sum.count(at) <= 4)).collect();
        sums.sort_unstable();
        sums.dedup();
        sums
    };
    let [mut of_sets, mut of_pairs] = <[[Vec<Packed>; 15]; 2]>::default();
    of_sets[0] = vec![Packed(0)];
    of_pairs[0] = vec![Packed(0)];
    of_sets[2] = grown(&of_sets[0], &pairs);
    for size in 2..15 {
        of_pairs[size] = grown(&of_pairs[size - 2], &pairs);
        if size > 2 {
            of_sets[size] = grown(&of_sets[size - 3], &sets);
        }
    }
    [of_sets, of_pairs]
});

const CHOICES: [[u64; 5]; 5] =
    [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]];

/// Items with the running total of their weights.
struct WeightedList<T>(Vec<(T, u64)>);

impl<T> WeightedList<T> {
    fn new(items: impl Iterator<Item = (T, u64)>) -> Self {
        let mut total = 0;
        let items = items.filter(|&(_, weight)| weight > 0).map(|(item, weight)| {
            total += weight;
            (item, total)
        });
        Self(items.collect())
    }

    fn total(&self) -> u64 {
        self.0.last().map_or(0, |last| last.1)
    }

    fn pick(&self, rng: &mut Rng) -> Option<&T> {
        let point = ((u128::from(rng.next_u64()) * u128::from(self.total())) >> 64) as u64;
        self.0.get(self.0.partition_point(|item| item.1 <= point)).map(|item| &item.0)
    }

    fn iter(&self) -> impl Iterator<Item = (&T, u64)> + Clone {
        let totals = std::iter::once(0).chain(self.0.iter().map(|item| item.1));
        self.0.iter().zip(totals).map(|((item, total), earlier)| (item, total - earlier))
    }
}

/// Hands, less the tiles that they are known to hold. Each entry pairs every part in one suit with
/// every part in the other, so that a million hands take a few thousand parts.
pub struct Shapes(WeightedList<[WeightedList<Packed>; 2]>);

impl Shapes {
    /// None if the goal does not call for a ready hand.
    pub fn new(goal: &Goal, pool: Packed) -> Option<Self> {
        let kinds = Some(goal.completing_kinds()).filter(|kinds| !kinds.is_empty())?;
        let void = goal.void.unwrap_or(Suit::Characters);
        let suits = void.others();
        let size = usize::from(goal.size) + 1;
        let parts = |form: usize, size: usize, suit: Suit, last: Kind| {
            let pool = pool.suit(suit);
            let spared = Packed::of(&goal.held.with(last)).suit(suit);
            let needed = PARTS[form][size].iter().filter_map(|part| part.without(spared));
            let weighed = needed.filter(|&part| pool.without(part).is_some()).map(|part| {
                let ways = (0..9)
                    .map(|at| CHOICES[usize::from(pool.count(at))][usize::from(part.count(at))]);
                (Packed(part.0 << (SUIT_BITS * suit as usize)), ways.product())
            });
            WeightedList::new(weighed)
        };
        let mut entries = Vec::new();
        let is_possible = |kind: &Kind| kind.suit() != void && goal.held.in_suit(void) == 0;
        for last in kinds.into_iter().filter(is_possible) {
            for form in 0..if size == 14 { 2 } else { 1 } {
                let are_sizes = |&first: &usize| {
                    [first, size - first].iter().all(|&n| !PARTS[form][n].is_empty())
                };
                for first in (0..=size).filter(are_sizes) {
                    let pair = [
                        parts(form, first, suits[0], last),
                        parts(form, size - first, suits[1], last),
                    ];
                    let weight = pair[0].total() * pair[1].total();
                    entries.push((pair, weight));
                }
            }
        }
        Some(Self(WeightedList::new(entries.into_iter())))
    }

    pub fn pick(&self, rng: &mut Rng) -> Option<Packed> {
        let [first, second] = self.0.pick(rng)?;
        Some(Packed(first.pick(rng)?.0 | second.pick(rng)?.0))
    }

    /// Each hand that is `wanted`, once.
    pub fn all(&self, wanted: impl Fn(Packed) -> bool) -> Vec<Weighted> {
        let mut hands = Vec::new();
        for ([first, second], _) in self.0.iter() {
            for (one, ways) in first.iter() {
                let joined =
                    second.iter().map(|(other, more)| (Packed(one.0 | other.0), ways * more));
                hands.extend(joined.filter(|&(hand, _)| wanted(hand)));
            }
        }
        hands.sort_unstable();
        hands.dedup();
        hands
    }
}
