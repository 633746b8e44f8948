//! The sources of fan, and what each is worth.

use std::ops::{Index, IndexMut};

/// Something about a win that adds fan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Counts for each kong.
    Kong,
    /// Counts for each four alike that are not a kong.
    Root,
    /// Four pungs or kongs, and a pair.
    AllPungs,
    /// Four melds, so that one standing tile waited for its pair.
    GoldenWait,
    /// One suit alone.
    FullFlush,
    /// Seven pairs, of which four alike are two.
    SevenPairs,
    /// A self-draw of the tile that replaces a kong.
    KongReplacement,
    /// A win on the tile that is given up straight after a kong.
    AfterKong,
    /// A win on a tile that is being added to a pung.
    RobbedKong,
    /// A win when the wall is empty.
    LastTile,
    /// No meld but concealed kongs.
    ConcealedHand,
    /// No 1 or 9.
    AllSimples,
    /// All pungs or seven pairs, of 2s, 5s and 8s alone.
    TwoFiveEight,
    /// A win on the 5 of a 456.
    MiddleFive,
    /// A 1 or a 9 in every set, and in the pair.
    TerminalsInEachSet,
    /// The dealer's first 14 tiles are complete.
    HeavenlyWin,
    /// Another player wins on its first draw, before anyone has a meld.
    EarthlyWin,
}

/// Each pattern in order, with its name in logs and its fan under the league's rules.
const PATTERNS: [(Pattern, &str, u8); 17] = [
    (Pattern::Kong, "kong", 1),
    (Pattern::Root, "root", 1),
    (Pattern::AllPungs, "all pungs", 1),
    (Pattern::GoldenWait, "golden wait", 1),
    (Pattern::FullFlush, "full flush", 2),
    (Pattern::SevenPairs, "seven pairs", 2),
    (Pattern::KongReplacement, "kong replacement", 1),
    (Pattern::AfterKong, "after a kong", 1),
    (Pattern::RobbedKong, "robbing a kong", 1),
    (Pattern::LastTile, "last tile", 1),
    (Pattern::ConcealedHand, "concealed hand", 0),
    (Pattern::AllSimples, "all simples", 0),
    (Pattern::TwoFiveEight, "two five eight", 0),
    (Pattern::MiddleFive, "middle five", 0),
    (Pattern::TerminalsInEachSet, "terminals in each set", 0),
    (Pattern::HeavenlyWin, "heavenly win", 0),
    (Pattern::EarthlyWin, "earthly win", 0),
];

impl Pattern {
    /// Every pattern, in the order in which a score lists them.
    pub fn all() -> impl Iterator<Item = Self> {
        PATTERNS.iter().map(|row| row.0)
    }

    /// As logs have it, such as "all pungs".
    pub const fn name(self) -> &'static str {
        PATTERNS[self as usize].1
    }

    /// The pattern of that [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|pattern| pattern.name() == name)
    }
}

/// What each pattern adds each time that it counts. One that is worth 0 is not in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fans([u8; PATTERNS.len()]);

impl Default for Fans {
    fn default() -> Self {
        Self(std::array::from_fn(|index| PATTERNS[index].2))
    }
}

impl Fans {
    /// The patterns that are not worth what the league's rules say.
    pub fn changes(self) -> impl Iterator<Item = (Pattern, u8)> {
        let league = Self::default();
        Pattern::all()
            .map(move |pattern| (pattern, self[pattern]))
            .filter(move |&(pattern, fan)| fan != league[pattern])
    }

    /// No hand has more fan than this: four kongs or roots, and every other pattern at once.
    pub(crate) fn bound(&self) -> u16 {
        let others: u16 = self.0[2..].iter().map(|&fan| u16::from(fan)).sum();
        4 * u16::from(self[Pattern::Kong].max(self[Pattern::Root])) + others
    }
}

impl Index<Pattern> for Fans {
    type Output = u8;

    fn index(&self, pattern: Pattern) -> &u8 {
        &self.0[pattern as usize]
    }
}

impl IndexMut<Pattern> for Fans {
    fn index_mut(&mut self, pattern: Pattern) -> &mut u8 {
        &mut self.0[pattern as usize]
    }
}
