//! The patterns of a complete hand, and their fan.

use super::{Counts, Melds, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Kong,
    Root,
    AllPungs,
    GoldenWait,
    FullFlush,
    SevenPairs,
    KongReplacement,
    AfterKong,
    RobbedKong,
    LastTile,
}

impl Pattern {
    pub const ALL: [Self; 10] = [
        Self::Kong,
        Self::Root,
        Self::AllPungs,
        Self::GoldenWait,
        Self::FullFlush,
        Self::SevenPairs,
        Self::KongReplacement,
        Self::AfterKong,
        Self::RobbedKong,
        Self::LastTile,
    ];

    pub const fn fan(self) -> u8 {
        if matches!(self, Self::FullFlush | Self::SevenPairs) { 2 } else { 1 }
    }
}

/// How the winning tile came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival {
    pub self_draw: bool,
    /// It replaced the winner's kong, or was given up straight after the payer's.
    pub after_kong: bool,
    pub robbed_kong: bool,
    pub last_tile: bool,
}

/// How often each pattern counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score([u8; Pattern::ALL.len()]);

impl Score {
    /// Scores a complete hand, whose `standing` tiles include the winning one.
    pub(super) fn new(standing: &Counts, melds: &Melds, arrival: Arrival) -> Self {
        let all = melds.added_to(*standing);
        let kinds_held = |copies| standing.0.iter().filter(|&&count| count == copies).count();
        let kongs = melds.iter().filter(|meld| meld.is_kong()).count() as u8;
        Self(Pattern::ALL.map(|pattern| match pattern {
            Pattern::Kong => kongs,
            Pattern::Root => all.0.iter().filter(|&&count| count >= 4).count() as u8 - kongs,
            Pattern::AllPungs => (kinds_held(3) + melds.len() == 4 && kinds_held(2) == 1).into(),
            Pattern::GoldenWait => (melds.len() == 4).into(),
            Pattern::FullFlush => {
                (Suit::ALL.iter().filter(|&&suit| all.in_suit(suit) > 0).count() == 1).into()
            }
            Pattern::SevenPairs => (kinds_held(2) + 2 * kinds_held(4) == 7).into(),
            Pattern::KongReplacement => (arrival.after_kong && arrival.self_draw).into(),
            Pattern::AfterKong => (arrival.after_kong && !arrival.self_draw).into(),
            Pattern::RobbedKong => arrival.robbed_kong.into(),
            Pattern::LastTile => arrival.last_tile.into(),
        }))
    }

    /// Each pattern, as often as it counts.
    pub fn patterns(self) -> impl Iterator<Item = Pattern> {
        let counted = Pattern::ALL.into_iter().zip(self.0);
        counted.flat_map(|(pattern, times)| std::iter::repeat_n(pattern, times.into()))
    }

    /// The fan before any cap.
    pub fn fan(self) -> u8 {
        self.patterns().map(Pattern::fan).sum()
    }
}
