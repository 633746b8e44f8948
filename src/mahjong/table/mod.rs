//! One deal, played a decision at a time.
//!
//! Choices that players make at once (the pass of three, void suits, claims) are asked for in turn,
//! kept secret, and take effect together.

mod legal;
mod payments;
mod play;
mod view;

pub use payments::{Payment, Reason};
pub use view::{Phase, View};

use super::score::Score;
use super::{Action, ActionSet, Counts, Hand, Kind, Melds, Mode, Suit, TableRules, Wall};

pub const MAX_SEATS: usize = 4;

/// What everyone can see of one seat, apart from its discards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    pub melds: Melds,
    /// None until everyone has chosen.
    pub void: Option<Suit>,
    pub won_on: Option<Kind>,
    pub score: i32,
    /// What each seat has paid for this one's kongs, and may yet get back.
    pub kong_income: [u8; MAX_SEATS],
}

/// A tile that others may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub seat: usize,
    pub kind: Kind,
    /// It is being added to a pung, not discarded.
    pub robbing: bool,
    pub after_kong: bool,
}

/// What everyone can see, apart from the lists of discards and payments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Public {
    pub seats: [Seat; MAX_SEATS],
    pub tiles_left: usize,
    pub offer: Option<Offer>,
    /// Every tile that lies face up: discards, melds, the offer and winning tiles.
    shown: Counts,
    /// The seat that holds a tile more than it can keep.
    holder: Option<usize>,
    payments: usize,
}

impl Public {
    /// How many standing tiles a seat has.
    pub fn tile_count(&self, seat: usize) -> usize {
        let Seat { melds, won_on, .. } = &self.seats[seat];
        13 - 3 * melds.len() + usize::from(self.holder == Some(seat) || won_on.is_some())
    }
}

/// What only one seat knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Secret {
    pub counts: Counts,
    pub void: Option<Suit>,
    /// Its choice for the pass of three.
    pub given: Counts,
    /// The most fan that it has passed up: only a better win may be claimed.
    pub passed_fan: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Discarded {
    pub seat: u8,
    pub kind: Kind,
    /// It was claimed, and no longer lies on the table.
    pub taken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub seat: usize,
    pub kind: Kind,
    /// Who gave the tile up; None for a self-draw.
    pub source: Option<usize>,
    pub score: Score,
}

/// How a turn began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turn {
    Dealt,
    Drew(Kind),
    Replaced(Kind),
    Punged,
}

impl Turn {
    fn drawn(self) -> Option<Kind> {
        match self {
            Self::Drew(kind) | Self::Replaced(kind) => Some(kind),
            Self::Dealt | Self::Punged => None,
        }
    }

    fn after_kong(self) -> bool {
        matches!(self, Self::Replaced(_))
    }
}

/// An offer and the answers so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Claims {
    offer: Offer,
    /// The offered tile is the one that its holder had just drawn.
    fresh: bool,
    wins: [Option<Score>; MAX_SEATS],
    meld: Option<(usize, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Give,
    Void,
    Turn(Turn),
    Claim(Claims),
    Over,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    wall: Wall,
    rules: TableRules,
    dealer: usize,
    next_dealer: usize,
    stage: Stage,
    player: usize,
    legal: ActionSet,
    public: Public,
    /// The table as it was at the latest offer, until someone is seen to act. Those who wait are
    /// shown this, so that they cannot tell whether a claim is being weighed.
    withheld: Option<Public>,
    secrets: [Secret; MAX_SEATS],
    /// What each seat paid for the latest kong.
    last_kong: [u8; MAX_SEATS],
    river: Vec<Discarded>,
    payments: Vec<Payment>,
    wins: Vec<Win>,
    history: Vec<(u8, Action)>,
}

impl Table {
    /// Deals the first 14 tiles to `dealer`, which must be a seat, and 13 to each seat after it.
    pub fn new(wall: Wall, dealer: usize, rules: TableRules) -> Self {
        let seats = wall.mode().seats();
        assert!(dealer < seats, "the dealer must be a seat");
        let mut secrets = [Secret::default(); MAX_SEATS];
        let (dealt, rest) = wall.tiles().split_at(13 * seats + 1);
        for (index, tile) in dealt.iter().enumerate() {
            secrets[(dealer + index.saturating_sub(1) / 13) % seats].counts[tile.kind()] += 1;
        }
        let mut table = Self {
            public: Public { tiles_left: rest.len(), holder: Some(dealer), ..Public::default() },
            wall,
            rules,
            dealer,
            next_dealer: dealer,
            stage: Stage::Give,
            player: dealer,
            legal: ActionSet::default(),
            withheld: None,
            secrets,
            last_kong: [0; MAX_SEATS],
            river: Vec::with_capacity(64),
            payments: Vec::new(),
            wins: Vec::new(),
            history: Vec::with_capacity(96),
        };
        if !rules.pass_three {
            table.begin_voids();
        }
        table.legal = table.list_legal();
        table
    }

    pub fn wall(&self) -> &Wall {
        &self.wall
    }

    pub fn mode(&self) -> Mode {
        self.wall.mode()
    }

    pub fn seats(&self) -> usize {
        self.mode().seats()
    }

    pub fn rules(&self) -> TableRules {
        self.rules
    }

    pub fn dealer(&self) -> usize {
        self.dealer
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over)
    }

    /// The seat that has to decide.
    pub fn player(&self) -> Option<usize> {
        (!self.is_over()).then_some(self.player)
    }

    pub fn legal_actions(&self) -> ActionSet {
        self.legal
    }

    pub fn public(&self) -> &Public {
        &self.public
    }

    pub fn payments(&self) -> &[Payment] {
        &self.payments
    }

    pub fn wins(&self) -> &[Win] {
        &self.wins
    }

    /// Every action so far, with the seat that took it.
    pub fn history(&self) -> &[(u8, Action)] {
        &self.history
    }

    /// The tiles that a seat has discarded and nobody has claimed, oldest first.
    pub fn discards(&self, seat: usize) -> impl Iterator<Item = Kind> {
        let lying = move |tile: &&Discarded| usize::from(tile.seat) == seat && !tile.taken;
        self.river.iter().filter(lying).map(|tile| tile.kind)
    }

    /// A winner's hand includes the winning tile, even one that it shares with another winner.
    pub fn hand(&self, seat: usize) -> Hand {
        let Secret { counts, void, .. } = self.secrets[seat];
        Hand { counts, melds: self.public.seats[seat].melds.sorted(), void, mode: self.mode() }
    }

    /// Who deals next, as things stand.
    pub fn next_dealer(&self) -> usize {
        self.next_dealer
    }

    fn next_seat(&self, seat: usize) -> usize {
        if seat + 1 == self.seats() { 0 } else { seat + 1 }
    }

    /// The other seats that have not won, in order of play from `seat`.
    fn others_in(&self, seat: usize) -> impl Iterator<Item = usize> + use<> {
        let (seats, playing) = (self.seats(), self.public.seats.map(|seat| seat.won_on.is_none()));
        (seat + 1..seats).chain(0..seat).filter(move |&other| playing[other])
    }
}
