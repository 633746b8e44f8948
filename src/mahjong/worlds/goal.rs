//! What the hidden tiles of one seat have to be like.

use crate::score::Arrival;
use crate::{Counts, Hand, Kind, Melds, Mode, Suit, TableRules};

/// A win as the others saw it: the tile and the payment, but not the hand.
#[derive(Clone, Debug)]
pub struct SeenWin {
    pub kind: Kind,
    pub arrival: Arrival,
    /// None if the payment is not known.
    pub value: Option<i64>,
    pub melds: Melds,
    /// The tiles of the hand that have since gone into kongs.
    pub declared: Counts,
}

/// What is known of a hand that has not won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readiness {
    #[default]
    Unknown,
    Unready,
    /// With the value of its best wait, if that was paid.
    Ready(Option<i64>),
    WaitsOn(Kind),
}

#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// The standing tiles, without a winning tile or one that has just been drawn.
    pub size: u8,
    pub mode: Mode,
    pub melds: Melds,
    pub void: Option<Suit>,
    /// Tiles that it is known to hold.
    pub held: Counts,
    /// The most tiles of its void suit that it can have.
    pub most_void: u8,
    /// How many of its discards were of that suit, and how many were free choices.
    pub void_discards: u8,
    pub choices: u8,
    pub wins: Vec<SeenWin>,
    pub readiness: Readiness,
}

impl Goal {
    /// For a seat that was dealt `size` tiles, of which nothing is known yet.
    pub fn new(size: u8, mode: Mode, melds: Melds, void: Option<Suit>) -> Self {
        Self { size, mode, melds, void, most_void: size, ..Self::default() }
    }

    /// Some tiles of which one completes the hand, or none if it need not be ready.
    pub fn completing_kinds(&self) -> Vec<Kind> {
        match (self.wins.first(), self.readiness) {
            (Some(win), _) => vec![win.kind],
            (_, Readiness::WaitsOn(kind)) => vec![kind],
            (_, Readiness::Ready(_)) => Kind::all().collect(),
            _ => Vec::new(),
        }
    }

    pub fn hand(&self, counts: Counts, melds: Melds) -> Hand {
        Hand { counts, melds: melds.sorted(), void: self.void, mode: self.mode }
    }

    /// Whether these tiles explain the seat's payments.
    pub fn accepts(&self, counts: Counts, rules: &TableRules) -> bool {
        let explains = |win: &SeenWin| {
            let then = counts.plus(&win.declared);
            let score = self.hand(then, win.melds).score(win.kind, win.arrival, &rules.fan);
            let fits = |fan: u16| match win.value {
                Some(value) => rules.value(fan) == value,
                None => win.arrival.self_draw || fan >= rules.min_fan_on_discard.into(),
            };
            score.is_ok_and(|score| fits(score.fan()))
                && !(win.arrival.heavenly && then.kinds().any(|kind| kind > win.kind))
        };
        let hand = self.hand(counts, self.melds);
        let best = || hand.best_fan(&rules.fan).ok().flatten().map(|fan| rules.value(fan));
        self.wins.iter().all(explains)
            && match self.readiness {
                Readiness::Unknown | Readiness::Ready(None) => true,
                Readiness::Unready => hand.shanten() > 0,
                Readiness::Ready(value) => best() == value,
                Readiness::WaitsOn(kind) => {
                    hand.score(kind, Arrival::default(), &rules.fan).is_ok()
                }
            }
    }
}
