//! What a player at seat 0 sees, with no order of events, and the plain ways for that to be wrong.

use crate::error::require;
use crate::table::{MAX_SEATS, Phase};
use crate::{Counts, Hand, KINDS, Kind, Melds, Mode, Suit, TableRules, TileError};
use base::parallel::Stopped;

/// A tile on offer, with as much as is known of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offered {
    /// The tile. It may also be the last of its seat's discards.
    pub kind: Kind,
    /// The seat that gives it up.
    pub seat: Option<usize>,
    /// It is being added to a pung.
    pub robbing: bool,
    /// It is given up straight after a kong.
    pub after_kong: bool,
}

/// The meld that a turn follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum After {
    /// The player has drawn nothing, and must discard.
    Pung,
    /// The player has drawn a replacement.
    Kong,
}

/// What seat 0 sees when it is to act. Every seat that is named must be one of the mode's.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// How many play, and with which tiles.
    pub mode: Mode,
    /// The options in play.
    pub rules: TableRules,
    /// Its standing tiles. The last that can be is taken for the one just drawn.
    pub hand: Vec<Kind>,
    /// The tile of the hand that it has just drawn.
    pub drawn: Option<Kind>,
    /// The meld that it has just made.
    pub after: Option<After>,
    /// What it has chosen for the pass of three, or has passed.
    pub given: Counts,
    /// Each seat's melds.
    pub melds: [Melds; MAX_SEATS],
    /// Each seat's discards that nobody claimed.
    pub discards: [Vec<Kind>; MAX_SEATS],
    /// Each seat's void suit, once they are shown.
    pub voids: [Option<Suit>; MAX_SEATS],
    /// Each seat's wins, with the tile if that is known.
    pub wins: [Vec<Option<Kind>>; MAX_SEATS],
    /// The tiles still in the wall.
    pub tiles_left: Option<usize>,
    /// The tile that it can claim.
    pub offer: Option<Offered>,
    /// The seat that played first.
    pub dealer: Option<usize>,
}

/// Why no deal can look like an [`Outline`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each says it in its message")]
pub enum OutlineError {
    #[error("seat {0}: {1}")]
    Seat(usize, TileError),
    #[error("{0} is in sight {1} times, but there are only four")]
    Copies(Kind, usize),
    #[error("seat {0} has no void suit: all four are shown before play begins")]
    NoVoid(usize),
    #[error(
        "seat 0 has {found} standing tiles, but {when} it has {expected}, with 3 fewer for each meld"
    )]
    HandSize { found: usize, expected: usize, when: &'static str },
    #[error("seat 0 does not hold the {0} that it is said to have drawn")]
    NotHeld(Kind),
    #[error("seat 0 has drawn no tile: {0}")]
    NoDraw(&'static str),
    #[error("seat 0 has not just made that meld: {0}")]
    NotAfter(&'static str),
    #[error("the tiles given are impossible: {0}")]
    Given(&'static str),
    #[error("seat 0 has won and left play, so it has nothing to decide")]
    HasLeft,
    #[error("seat {0} has won twice, which only blood river allows")]
    WonTwice(usize),
    #[error("the deal is over: only seat 0 has not won")]
    Over,
    #[error("seat {0} cannot have won on {1}: that is its void suit")]
    VoidWin(usize, Kind),
    #[error("seat 0's hand is fixed by its win, but does not wait on each tile that it won on")]
    NotFixed,
    #[error("the offer of {0} is impossible: {1}")]
    Offer(Kind, &'static str),
    #[error("seat 0 has nothing to decide: it cannot pung, kong or win on the {0} on offer")]
    NoClaim(Kind),
    #[error("seat 0 cannot hold {0} tiles of its void suit: it had none when it discarded {1}")]
    HoldsVoid(u8, Kind),
    #[error("the discards, kongs and wins take {0} more tiles than the wall has")]
    WallRunsOut(usize),
    #[error(
        "these discards, kongs and wins leave {counted} tiles in the wall, not {given}: \
         give every discard that lies on the table"
    )]
    TilesLeft { counted: usize, given: usize },
    #[error(
        "no order of turns leaves the seats with {0:?} discards and seat 0 to act, given their \
         melds, wins and void suits"
    )]
    NoOrder(Vec<usize>),
    #[error("the tiles out of sight cannot make hands that fit the wins, void suits and offer")]
    NoHands,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl Outline {
    pub(super) fn seats(&self) -> std::ops::Range<usize> {
        0..self.mode.seats()
    }

    pub(super) fn is_void(&self, seat: usize, kind: Kind) -> bool {
        self.voids[seat].or(self.mode.missing_suit()) == Some(kind.suit())
    }

    /// Whether anyone has yet discarded, melded or won.
    fn has_begun(&self) -> bool {
        self.offer.is_some()
            || self.melds.iter().any(|melds| !melds.is_empty())
            || self.discards.iter().any(|discards| !discards.is_empty())
            || self.wins.iter().any(|wins| !wins.is_empty())
    }

    /// What seat 0 is being asked.
    pub(super) fn phase(&self) -> Phase {
        let is_fresh = !self.has_begun() && self.voids == [None; MAX_SEATS];
        match self.offer {
            Some(_) => Phase::Claim,
            None if is_fresh && self.rules.pass_three && self.given.total() < 3 => Phase::Give,
            None if is_fresh && self.mode == Mode::FourPlayer => Phase::Void,
            None => Phase::Turn,
        }
    }

    /// Seat 0's hand, once all that needs no search has been checked.
    pub(super) fn checked_hand(&self) -> Result<Hand, OutlineError> {
        let own = |error| OutlineError::Seat(0, error);
        let counts = Counts::of(self.hand.iter().copied()).map_err(own)?;
        let found = counts.total();
        let waiting = 13 - 3 * self.melds[0].len();
        let (expected, when) = match (self.phase(), self.dealer) {
            (Phase::Claim, _) => (waiting, "with a tile on offer"),
            (Phase::Turn, _) => (waiting + 1, "in its turn, with no tile on offer,"),
            (_, Some(0)) => (14, "as the dealer"),
            (_, None) if found >= 14 => (14, "as the dealer"),
            _ => (13, "before play"),
        };
        self.seats().try_for_each(|seat| self.check_seat(seat))?;
        require(found == expected, OutlineError::HandSize { found, expected, when })?;
        let hand = Hand::new(counts, self.melds[0], self.voids[0], self.mode).map_err(own)?;
        self.check_given(&counts)?;
        if let Some(kind) = self.drawn {
            require(self.offer.is_none(), OutlineError::NoDraw("a tile is on offer"))?;
            require(self.has_begun(), OutlineError::NoDraw("nobody has played yet"))?;
            require(counts[kind] > 0, OutlineError::NotHeld(kind))?;
        }
        if let Some(after) = self.after {
            let has_one = self.melds[0].iter().any(|meld| meld.is_kong() == (after == After::Kong));
            require(has_one, OutlineError::NotAfter("it has none"))?;
            require(self.offer.is_none(), OutlineError::NotAfter("a tile is on offer"))?;
            let fits = after == After::Kong || self.drawn.is_none();
            require(fits, OutlineError::NoDraw("it has just punged"))?;
        }
        if !self.rules.blood_river {
            require(self.wins[0].is_empty(), OutlineError::HasLeft)?;
            require(
                self.seats().skip(1).any(|seat| self.wins[seat].is_empty()),
                OutlineError::Over,
            )?;
        }
        // Only a kong's replacement can bring a second void tile to a hand that had none.
        let held = self.voids[0].map_or(0, |void| counts.in_suit(void));
        if let Some(&kind) = self.discards[0].iter().find(|&&kind| !self.is_void(0, kind)) {
            let most = self.melds[0].kongs() + usize::from(self.offer.is_none());
            require(usize::from(held) <= most, OutlineError::HoldsVoid(held, kind))?;
        }
        self.offer.map_or(Ok(()), |offer| self.check_offer(offer, &hand))?;
        Ok(hand)
    }

    fn check_seat(&self, seat: usize) -> Result<(), OutlineError> {
        let fault = |error| OutlineError::Seat(seat, error);
        let void = self.voids[seat];
        let melds = &self.melds[seat];
        let wins = &self.wins[seat];
        let mut melded = melds.iter().map(|meld| meld.kind);
        if let Some(missing) = self.mode.missing_suit() {
            require(void.is_none(), fault(TileError::VoidWithThree))?;
            let shown = self.discards[seat].iter().chain(wins.iter().flatten()).copied();
            if let Some(kind) = shown.chain(melded.clone()).find(|kind| kind.suit() == missing) {
                return Err(fault(TileError::NotInSet(kind)));
            }
        } else if matches!(self.phase(), Phase::Turn | Phase::Claim) {
            require(void.is_some(), OutlineError::NoVoid(seat))?;
        }
        if let Some(kind) = melded.find(|&kind| self.is_void(seat, kind)) {
            return Err(fault(TileError::VoidMeld(kind)));
        }
        if let Some(&kind) = wins.iter().flatten().find(|&&kind| self.is_void(seat, kind)) {
            return Err(OutlineError::VoidWin(seat, kind));
        }
        require(wins.len() < 2 || self.rules.blood_river, OutlineError::WonTwice(seat))
    }

    fn check_given(&self, hand: &Counts) -> Result<(), OutlineError> {
        let Some(first) = self.given.kinds().next() else { return Ok(()) };
        let suit = first.suit();
        let total = self.given.total();
        let needs = |condition, why| require(condition, OutlineError::Given(why));
        needs(self.rules.pass_three, "these rules have no pass of three")?;
        needs(total <= 3 && self.given.in_suit(suit) == total as u8, "they are three of one suit")?;
        needs(Some(suit) != self.mode.missing_suit(), "three players have no characters")?;
        if self.phase() != Phase::Give {
            return needs(total == 3, "once the pass is made, there are three");
        }
        needs(
            self.given.minus(hand).total() == 0,
            "until all three are chosen, they are in the hand",
        )?;
        needs(hand.in_suit(suit) >= 3, "the hand has fewer than three of their suit")
    }

    fn check_offer(&self, offer: Offered, hand: &Hand) -> Result<(), OutlineError> {
        let kind = offer.kind;
        let needs = |condition, why| require(condition, OutlineError::Offer(kind, why));
        needs(offer.seat != Some(0), "seat 0 cannot claim its own tile")?;
        needs(
            self.offering_seats(offer).next().is_some(),
            match (offer.robbing, offer.after_kong) {
                (true, _) => "it is added to a pung, which its seat must have, and be in play",
                (_, true) => "it follows a kong, which its seat must have, and be in play",
                _ => "its seat has won and left play",
            },
        )?;
        let needed = if self.wins[0].is_empty() { 2 } else { 3 };
        let can_meld = !offer.robbing && hand.counts[kind] >= needed;
        let can_claim = can_meld || hand.waits_on(kind);
        require(can_claim && !self.is_void(0, kind), OutlineError::NoClaim(kind))
    }

    /// The seats that the offer could be from, the one before seat 0 first.
    pub(super) fn offering_seats(&self, offer: Offered) -> impl Iterator<Item = usize> + Clone {
        self.seats().skip(1).rev().filter(move |&seat| {
            offer.seat.is_none_or(|named| named == seat)
                && (self.rules.blood_river || self.wins[seat].is_empty())
                && (!offer.robbing || self.melds[seat].has_pung(offer.kind))
                && (!offer.after_kong || self.melds[seat].kongs() > 0)
        })
    }

    /// The copies of each kind in seat 0's hand, the melds and the discards.
    pub(super) fn in_sight(&self) -> [usize; KINDS] {
        let mut copies = [0; KINDS];
        for kind in self.discards.iter().flatten().chain(&self.hand) {
            copies[kind.index()] += 1;
        }
        for meld in self.melds.iter().flat_map(|melds| melds.iter()) {
            copies[meld.kind.index()] += usize::from(meld.size());
        }
        copies
    }
}
