//! The patterns of a complete hand, and their fan.

use super::meld::Form;
use super::pattern::{Fans, Pattern};
use super::shanten::{Suits, shanten};
use super::{Counts, Kind, Melds, Suit};

/// How the winning tile came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival {
    /// The winner drew it.
    pub self_draw: bool,
    /// It replaced the winner's kong, or was given up straight after the payer's.
    pub after_kong: bool,
    /// Another player was adding it to a pung.
    pub robbed_kong: bool,
    /// No tile is left in the wall.
    pub last_tile: bool,
    /// It is among the dealer's first 14 tiles.
    pub heavenly: bool,
    /// It is another player's first draw, and nobody has a meld.
    pub earthly: bool,
}

/// The patterns that count, and their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// A bit for each pattern.
    present: u32,
    kongs: u8,
    roots: u8,
    fan: u16,
}

/// Whether a complete hand can be read with `kind` as the 5 of a 456.
fn has_middle_five(standing: &Counts, kind: Kind) -> bool {
    let run = kind.suit().kinds().skip(3).take(3);
    kind.number() == 5 && run.clone().all(|kind| standing[kind] > 0) && {
        let rest = run.fold(*standing, |rest, kind| rest.without(kind, 1));
        shanten(&rest, Suits::All) < 0
    }
}

/// Whether the tiles are 123s, 789s, pungs of 1s and 9s, and one pair of those.
fn has_terminals_in_each_set(standing: &Counts) -> bool {
    let mut pairs = 0;
    let mut fits = |end: u8, second: u8, third: u8| {
        pairs += u8::from(end == second + 2);
        second == third && matches!(end.checked_sub(second), Some(0 | 2 | 3))
    };
    let (suits, _) = standing.0.as_chunks::<9>();
    suits.iter().all(|n| n[3..6] == [0; 3] && fits(n[0], n[1], n[2]) && fits(n[8], n[7], n[6]))
        && pairs == 1
}

impl Score {
    /// Scores a complete hand, whose `standing` tiles include the winning one, `kind`.
    pub(super) fn new(
        standing: &Counts,
        melds: &Melds,
        kind: Kind,
        arrival: Arrival,
        fans: &Fans,
    ) -> Self {
        use Pattern::*;
        let all = melds.added_to(*standing);
        let kinds_held = |copies| standing.0.iter().filter(|&&count| count == copies).count();
        let kongs = melds.kongs() as u8;
        let roots = all.0.iter().filter(|&&count| count >= 4).count() as u8 - kongs;
        let suits = Suit::ALL.iter().filter(|&&suit| all.in_suit(suit) > 0).count();
        let only = |pattern, fits: fn(Kind) -> bool| fans[pattern] > 0 && all.kinds().all(fits);
        let with = |mut score: Self, patterns: &[(Pattern, bool)]| {
            for &(pattern, _) in patterns.iter().filter(|&&(pattern, is)| is && fans[pattern] > 0) {
                score.present |= 1 << pattern as u32;
                score.fan += u16::from(score.times(pattern)) * u16::from(fans[pattern]);
            }
            score
        };
        let any_reading = with(
            Self { kongs, roots, ..Self::default() },
            &[
                (Kong, kongs > 0),
                (Root, roots > 0),
                (GoldenWait, melds.len() == 4),
                (FullFlush, suits == 1),
                (KongReplacement, arrival.after_kong && arrival.self_draw),
                (AfterKong, arrival.after_kong && !arrival.self_draw),
                (RobbedKong, arrival.robbed_kong),
                (LastTile, arrival.last_tile),
                (ConcealedHand, melds.iter().all(|meld| meld.form == Form::ConcealedKong)),
                (AllSimples, only(AllSimples, |kind| !kind.is_terminal())),
                (HeavenlyWin, arrival.heavenly),
                (EarthlyWin, arrival.earthly),
            ],
        );
        // The other patterns depend on how the tiles are grouped.
        let pairs = kinds_held(2) + 2 * kinds_held(4) == 7;
        let pungs = kinds_held(3) + melds.len() == 4 && kinds_held(2) == 1;
        let generals = (pairs || pungs) && only(TwoFiveEight, |kind| kind.number() % 3 == 2);
        let terminal_pungs = pungs && only(TerminalsInEachSet, Kind::is_terminal);
        let terminals = fans[TerminalsInEachSet] > 0
            && melds.iter().all(|meld| meld.kind.is_terminal())
            && has_terminals_in_each_set(standing);
        let readings: [&[_]; 3] = [
            &[
                (SevenPairs, pairs),
                (AllPungs, pungs),
                (TwoFiveEight, generals),
                (TerminalsInEachSet, terminal_pungs),
            ],
            &[(MiddleFive, fans[MiddleFive] > 0 && has_middle_five(standing, kind))],
            &[(TerminalsInEachSet, terminals)],
        ];
        let better = |best: Self, next: Self| if next.fan > best.fan { next } else { best };
        readings.into_iter().map(|reading| with(any_reading, reading)).fold(any_reading, better)
    }

    fn times(self, pattern: Pattern) -> u8 {
        match pattern {
            _ if self.present >> pattern as u32 & 1 == 0 => 0,
            Pattern::Kong => self.kongs,
            Pattern::Root => self.roots,
            _ => 1,
        }
    }

    /// Each pattern, as often as it counts.
    pub fn patterns(self) -> impl Iterator<Item = Pattern> {
        Pattern::all()
            .flat_map(move |pattern| std::iter::repeat_n(pattern, self.times(pattern).into()))
    }

    /// The fan before any cap.
    pub fn fan(self) -> u16 {
        self.fan
    }
}
