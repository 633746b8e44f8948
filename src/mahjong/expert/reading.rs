//! What the other seats' void suits, melds and discards tell: what a discard is likely to cost, and
//! which of the unseen tiles are likely to be in the wall.
//!
//! Each estimate is a product of factors, one from each of a few tables.

use arrayvec::ArrayVec;

use crate::pattern::Pattern;
use crate::table::{MAX_SEATS, View};
use crate::{Counts, Kind, Mode, Suit, TableRules};

const LEANINGS: usize = 6 * 4 * 4;

// For the cost of a discard.
const PROGRESS: usize = 0;
const STAGE: usize = PROGRESS + 6 * 10;
const LEANING: usize = STAGE + 4 * 8;
const DISCARDED: usize = LEANING + LEANINGS;
const ROOM: usize = DISCARDED + 5 * 3 * 5;
// For how likely a seat is to hold a tile.
const HOLDS_SUIT: usize = ROOM + 4 * 5;
const HOLDS_VOID: usize = HOLDS_SUIT + LEANINGS;
const HOLDS_NUMBER: usize = HOLDS_VOID + 5;
const HOLDS_NEAR: usize = HOLDS_NUMBER + 4 * 5;
/// How many factors the tables have in all.
pub const FACTORS: usize = HOLDS_NEAR + 32;

/// The factors of every table.
pub type Factors = [f32; FACTORS];

/// What a hand is worth, up to the most that the expert has met in training.
pub(super) fn worth(rules: &TableRules, fan: u16) -> f32 {
    rules.value(fan.min(5)) as f32
}

/// What can be read from another seat.
#[derive(Clone, Copy)]
pub struct Rival {
    /// Where it sits.
    pub seat: usize,
    /// It has not left play.
    pub is_in: bool,
    /// What its kongs alone would make a win worth.
    pub value: f32,
    pub(super) void: Option<Suit>,
    tiles: f32,
    /// Its discards outside its void suit.
    choices: usize,
    /// The factors that are the same for every tile, and those for each suit.
    general: [usize; 2],
    leanings: [usize; 3],
    holdings: [usize; 3],
    /// A bit for each kind that it has discarded, that it has lately, and that it last won on.
    discarded: u32,
    recent: u32,
    won_on: u32,
}

/// The other seats, in order of play.
pub fn rivals(view: &View) -> ArrayVec<Rival, 3> {
    let mut by_suit = [[0_u8; 3]; MAX_SEATS];
    let mut discarded = [0_u32; MAX_SEATS];
    let mut latest = [[0_u32; 2]; MAX_SEATS];
    for tile in view.river.iter().filter(|tile| !tile.taken) {
        let seat = usize::from(tile.seat);
        let bit = 1 << tile.kind.index();
        by_suit[seat][tile.kind.suit() as usize] += 1;
        discarded[seat] |= bit;
        latest[seat] = [bit, latest[seat][0]];
    }
    let rival = |seat: usize| {
        let shown = &view.public.seats[seat];
        let mut melds = [0_usize; 3];
        shown.melds.iter().for_each(|meld| melds[meld.kind.suit() as usize] += 1);
        let fan = shown.melds.kongs() as u16 * u16::from(view.rules.fan[Pattern::Kong]);
        let mut free = by_suit[seat].map(usize::from);
        let voided = shown.void.map_or(0, |void| std::mem::take(&mut free[void as usize]));
        let choices: usize = free.iter().sum();
        let progress = if shown.won_on.is_some() { 5 } else { shown.melds.len() };
        let game = 2 * usize::from(view.mode == Mode::ThreePlayer)
            + usize::from(fan < view.rules.min_fan_on_discard.into());
        let leanings = [0, 1, 2].map(|suit| {
            let lean = match (melds[suit], shown.melds.len() - melds[suit]) {
                (own, 0) => own.min(2),
                (0, other) => 2 + other.min(2),
                _ => 5,
            };
            16 * lean + 4 * free[suit].min(3) + (choices - free[suit]).div_ceil(2).min(3)
        });
        let mut holdings = leanings.map(|leaning| HOLDS_SUIT + leaning);
        if let Some(void) = shown.void {
            let is_rid = choices > 0 || shown.won_on.is_some();
            holdings[void as usize] = HOLDS_VOID + if is_rid { 4 } else { voided.min(3) };
        }
        Rival {
            seat,
            is_in: !shown.has_left,
            value: worth(view.rules, fan),
            void: shown.void,
            tiles: (13 - 3 * shown.melds.len()) as f32,
            choices,
            general: [
                PROGRESS + 10 * progress + choices.min(9),
                STAGE + 8 * game + (view.public.tiles_left / 7).min(7),
            ],
            leanings: leanings.map(|leaning| LEANING + leaning),
            holdings,
            discarded: discarded[seat],
            recent: latest[seat][0] | latest[seat][1],
            won_on: shown.won_on.map_or(0, |kind| 1 << kind.index()),
        }
    };
    (view.seat + 1..view.mode.seats()).chain(0..view.seat).map(rival).collect()
}

/// The factor for how many pairs and runs the `live` tiles leave that could wait on a kind.
pub fn room(kind: Kind, live: &Counts) -> usize {
    let mut near = [0; 13];
    near[2..11].copy_from_slice(live.of_suit(kind.suit()));
    let [a, b, _, c, d] = *near[usize::from(kind.number()) - 1..].first_chunk().unwrap_or(&[0; 5]);
    let runs = usize::from(a * b + b * c / 2 + c * d);
    ROOM + 5 * usize::from(live[kind]).min(3) + runs.div_ceil(5).min(4)
}

impl Rival {
    /// The factors of cost for a kind with that [`room`], or None if it cannot win on that.
    #[inline]
    pub fn cost_factors(&self, kind: Kind, room: usize) -> Option<[usize; 5]> {
        if Some(kind.suit()) == self.void || !self.is_in {
            return None;
        }
        let bit = 1_u32 << kind.index();
        // A two-sided wait on this tile is also a wait on one of these.
        let partners = (bit << 3 | bit >> 3) & 0x1FF << (9 * kind.suit() as usize);
        let history = match () {
            () if self.won_on & bit != 0 => 4,
            () if self.recent & bit != 0 => 3,
            () if self.discarded & bit != 0 => 2,
            () => usize::from(self.won_on & partners != 0),
        };
        let gone = self.discarded & partners;
        let gone = usize::from(gone != 0) + usize::from(gone == partners);
        let discarded =
            DISCARDED + 15 * history + 5 * gone + usize::from(kind.number().abs_diff(5));
        let [progress, stage] = self.general;
        Some([progress, stage, self.leanings[kind.suit() as usize], discarded, room])
    }

    /// The points that it can expect from a discard of this kind.
    #[inline]
    pub(super) fn cost(&self, kind: Kind, room: usize, factors: &Factors) -> f32 {
        let product = |cells: [usize; 5]| cells.iter().fold(self.value, |p, &at| p * factors[at]);
        self.cost_factors(kind, room).map_or(0.0, product)
    }

    /// How dangerous it is, whatever the tile.
    pub(super) fn threat(&self, factors: &Factors) -> f32 {
        self.value * factors[self.general[0]] * factors[self.general[1]]
    }

    /// The factors of how likely it is to hold the tile at a `place` of a suit, from 0 to 8.
    #[inline]
    pub fn holding_factors(&self, suit: Suit, place: usize) -> [usize; 3] {
        let near = (self.discarded >> (9 * suit as usize) & 0x1FF) << 2 >> place & 31;
        let number = 5 * self.choices.div_ceil(2).min(3) + place.abs_diff(4);
        [self.holdings[suit as usize], HOLDS_NUMBER + number, HOLDS_NEAR + near as usize]
    }

    /// For each tile of a suit: its hand is as likely a place for a copy as so many of the wall.
    #[inline]
    pub fn places(&self, suit: Suit, factors: &Factors) -> [f32; 9] {
        std::array::from_fn(|place| {
            let [all, number, near] = self.holding_factors(suit, place);
            self.tiles * factors[all] * factors[number] * factors[near]
        })
    }
}

/// For each tile of a suit, how many places of the wall all the hidden places amount to.
#[inline]
pub fn places(view: &View, rivals: &[Rival], suit: Suit, factors: &Factors) -> [f32; 9] {
    let mut all = [view.public.tiles_left.max(1) as f32; 9];
    for rival in rivals {
        all.iter_mut().zip(rival.places(suit, factors)).for_each(|(all, more)| *all += more);
    }
    all
}
