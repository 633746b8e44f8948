//! What a table holds, and what can be read from it.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::notes::Notes;
use crate::score::{Arrival, Score};
use crate::{Action, ActionSet, Counts, Hand, Kind, Melds, Mode, Suit, TableRules, Wall};

pub(crate) const MAX_SEATS: usize = 4;
const MAX_MELDS: usize = 4 * MAX_SEATS;
/// A turn begins with the deal, with one of at most 55 draws, or with a pung.
const MAX_TURNS: usize = 1 + 55 + MAX_MELDS;
/// Each seat gives three tiles and chooses a void suit. Then all may answer each turn.
const MAX_ACTIONS: usize = (4 + MAX_TURNS) * MAX_SEATS;

/// What everyone can see of one seat, apart from its discards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    /// In the order in which they were declared.
    pub melds: Melds,
    /// Its void suit: None until everyone has chosen.
    pub void: Option<Suit>,
    /// The tile of its latest win.
    pub won_on: Option<Kind>,
    /// A bit for each kind that it has won on.
    pub(crate) all_won_on: u32,
    /// It has won and left play, with the winning tile in its hand.
    pub has_left: bool,
    /// The points that it has gained in this deal, less those paid.
    pub score: i64,
    /// What each seat has paid for this one's kongs, and may yet get back.
    pub kong_income: [u8; MAX_SEATS],
}

/// A tile that others may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The seat that gives it up.
    pub seat: usize,
    /// The tile.
    pub kind: Kind,
    /// It is being added to a pung, not discarded.
    pub robbing: bool,
    /// It is given up straight after a kong of that seat's.
    pub after_kong: bool,
}

impl Offer {
    /// How the tile comes to a seat that wins on it.
    pub(crate) fn arrival(&self, tiles_left: usize) -> Arrival {
        Arrival {
            after_kong: self.after_kong,
            robbed_kong: self.robbing,
            last_tile: tiles_left == 0,
            ..Arrival::default()
        }
    }
}

/// What everyone can see, apart from the lists of discards and payments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Public {
    /// By seat. With three players, the last is unused.
    pub seats: [Seat; MAX_SEATS],
    /// The tiles still in the wall.
    pub tiles_left: usize,
    /// The tile that can be claimed now.
    pub offer: Option<Offer>,
    /// Every tile that lies face up: discards, melds, the offer and winning tiles.
    pub(super) shown: Counts,
    /// The seat that holds a tile more than it can keep.
    pub(super) holder: Option<usize>,
    pub(super) payments: usize,
}

impl Public {
    /// How many standing tiles a seat has.
    pub fn tile_count(&self, seat: usize) -> usize {
        let Seat { melds, has_left, .. } = &self.seats[seat];
        13 - 3 * melds.len() + usize::from(self.holder == Some(seat) || *has_left)
    }
}

/// What only one seat knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Secret {
    /// Its standing tiles.
    pub counts: Counts,
    /// Its void suit, from the moment that it has chosen.
    pub void: Option<Suit>,
    /// Its choice for the pass of three.
    pub given: Counts,
    /// The most fan that it has passed up: only a better win may be claimed.
    pub passed_fan: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Discarded {
    pub seat: u8,
    pub kind: Kind,
    /// It was claimed, and no longer lies on the table.
    pub taken: bool,
}

/// One win of a deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    /// The winner.
    pub seat: usize,
    /// The winning tile.
    pub kind: Kind,
    /// Who gave the tile up; None for a self-draw.
    pub source: Option<usize>,
    pub(crate) arrival: Arrival,
    /// The patterns of the hand, and their fan.
    pub score: Score,
}

/// What a payment is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A kong of the payer's discard.
    ClaimedKong,
    /// A kong of four from the hand.
    ConcealedKong,
    /// A fourth tile added to a pung.
    AddedKong,
    /// A win on the payer's discard, or by robbing the payer's kong.
    Win,
    /// A win on the payee's own draw.
    SelfDraw,
    /// Someone won straight after the kong.
    KongReturned,
    /// Someone won straight after the kong, under the `kong_to_winner` option.
    KongTransferred,
    /// The wall ran out, and the kong's owner was not ready.
    KongRefunded,
    /// The wall ran out with the payee ready, and the payer not.
    NotReady,
}

impl Reason {
    /// Every reason, in the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::ClaimedKong,
        Self::ConcealedKong,
        Self::AddedKong,
        Self::Win,
        Self::SelfDraw,
        Self::KongReturned,
        Self::KongTransferred,
        Self::KongRefunded,
        Self::NotReady,
    ];

    /// In snake case, as in `self_draw`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ClaimedKong => "claimed_kong",
            Self::ConcealedKong => "concealed_kong",
            Self::AddedKong => "added_kong",
            Self::Win => "win",
            Self::SelfDraw => "self_draw",
            Self::KongReturned => "kong_returned",
            Self::KongTransferred => "kong_transferred",
            Self::KongRefunded => "kong_refunded",
            Self::NotReady => "not_ready",
        }
    }
}

/// Points that go from one seat to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    /// The seat that pays.
    pub payer: u8,
    /// The seat that is paid.
    pub payee: u8,
    /// Always above 0.
    pub points: i64,
    /// What they are for.
    pub reason: Reason,
}

/// How a turn began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Dealt,
    Drew(Kind),
    Replaced(Kind),
    Punged,
}

impl Turn {
    pub(super) fn drawn(self) -> Option<Kind> {
        match self {
            Self::Drew(kind) | Self::Replaced(kind) => Some(kind),
            Self::Dealt | Self::Punged => None,
        }
    }

    pub(super) fn after_kong(self) -> bool {
        matches!(self, Self::Replaced(_))
    }
}

/// An offer and the answers so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claims {
    pub(super) offer: Offer,
    /// The offered tile is the one that its holder had just drawn.
    pub(super) fresh: bool,
    pub(super) wins: [bool; MAX_SEATS],
    pub(super) meld: Option<(usize, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Give,
    Void,
    Turn(Turn),
    Claim(Claims),
    Over,
}

/// A deal.
///
/// ```
/// use mahjong::greedy::greedy_action;
/// use mahjong::{Mode, Table, TableRules, Wall};
///
/// let mut table = Table::new(Wall::shuffled(Mode::FourPlayer, 7), 0, TableRules::default());
/// while let Some(seat) = table.player() {
///     table.step(greedy_action(&table.view(seat)).unwrap()).unwrap();
/// }
/// assert_eq!(table.public().seats.iter().map(|seat| seat.score).sum::<i64>(), 0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) wall: Wall,
    pub(super) rules: TableRules,
    pub(super) dealer: usize,
    pub(super) next_dealer: usize,
    pub(super) stage: Stage,
    pub(super) player: usize,
    pub(super) legal: ActionSet,
    pub(super) public: Public,
    /// The table as it was at the latest offer, until someone is seen to act. Those who wait are
    /// shown this, so that they cannot tell whether a claim is being weighed.
    pub(super) withheld: Option<Public>,
    pub(super) secrets: [Secret; MAX_SEATS],
    /// What each seat paid for the latest kong.
    pub(super) last_kong: [u8; MAX_SEATS],
    /// Only in a rollout: a bit for each tile still in the wall, counted from its end.
    pub(super) undrawn: Option<u64>,
    pub(super) draws: [u8; MAX_SEATS],
    pub(super) river: ArrayVec<Discarded, MAX_TURNS>,
    // Blood river can have hundreds of these, but most deals have a few.
    pub(super) payments: Vec<Payment>,
    pub(super) wins: Vec<Win>,
    pub(super) notes: Option<Arc<Notes>>,
    pub(super) history: ArrayVec<(u8, Action), MAX_ACTIONS>,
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
            river: ArrayVec::new(),
            undrawn: None,
            draws: [0; MAX_SEATS],
            payments: Vec::new(),
            wins: Vec::new(),
            notes: None,
            history: ArrayVec::new(),
        };
        if !rules.pass_three {
            table.begin_voids();
        }
        table.legal = table.list_legal();
        table
    }

    /// Every tile of the deal in order, dealt ones included.
    pub fn wall(&self) -> &Wall {
        &self.wall
    }

    /// How many play, and with which tiles.
    pub fn mode(&self) -> Mode {
        self.wall.mode()
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        self.mode().seats()
    }

    /// The options in play.
    pub fn rules(&self) -> &TableRules {
        &self.rules
    }

    /// The names and notes that its log carries.
    pub fn notes(&self) -> &Notes {
        self.notes.as_deref().unwrap_or(Notes::none())
    }

    /// Sets what the log carries. `notes` must be for this number of seats.
    pub fn set_notes(&mut self, notes: Notes) {
        self.notes = (notes != *Notes::none()).then(|| Arc::new(notes));
    }

    /// How many seats on the three tiles are passed.
    pub(crate) fn pass_distance(&self) -> usize {
        self.rules.pass_direction.distance(self.seats(), || self.wall.roll())
    }

    /// The seat that plays first.
    pub fn dealer(&self) -> usize {
        self.dealer
    }

    /// Whether the deal has ended.
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over)
    }

    /// The seat that has to decide.
    pub fn player(&self) -> Option<usize> {
        (!self.is_over()).then_some(self.player)
    }

    /// What the player may do: nothing, once the deal is over.
    pub fn legal_actions(&self) -> ActionSet {
        self.legal
    }

    /// What lies open now. [`Self::view`] has what one seat is shown.
    pub fn public(&self) -> &Public {
        &self.public
    }

    /// A seat's score, once the deal is over.
    pub fn final_score(&self, seat: usize) -> Option<i64> {
        self.is_over().then(|| self.public.seats[seat].score)
    }

    /// Every payment so far, in order.
    pub fn payments(&self) -> &[Payment] {
        &self.payments
    }

    /// Every win so far, in order.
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

    /// A seat's hand. That of a winner who has left includes the winning tile, even a shared one.
    pub fn hand(&self, seat: usize) -> Hand {
        let Secret { counts, void, .. } = self.secrets[seat];
        Hand { counts, melds: self.public.seats[seat].melds.sorted(), void, mode: self.mode() }
    }

    /// Who deals next, as things stand.
    pub fn next_dealer(&self) -> usize {
        self.next_dealer
    }

    pub(super) fn next_seat(&self, seat: usize) -> usize {
        if seat + 1 == self.seats() { 0 } else { seat + 1 }
    }

    /// The other seats that are still in play, in order of play from `seat`.
    pub(super) fn others_in(&self, seat: usize) -> impl Iterator<Item = usize> + use<> {
        let seats = self.seats();
        let playing = self.public.seats.map(|seat| !seat.has_left);
        (seat + 1..seats).chain(0..seat).filter(move |&other| playing[other])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_one_small_block() {
        assert!(size_of::<Table>() <= 3 << 10, "{}", size_of::<Table>());
    }
}
