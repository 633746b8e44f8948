//! A view that is put together from its parts, with no table behind it.

use super::{Discarded, Offer, Payment, Phase, Public, Seat, Secret, View};
use crate::{Action, ActionSet, Counts, Hand, Kind, Melds, Suit, TableRules};

/// What lies open at one seat.
pub struct SeatInSight {
    /// Its melds.
    pub melds: Melds,
    /// Its discards that nobody claimed, oldest first.
    pub discards: Vec<Kind>,
    /// Its void suit, if that is shown.
    pub void: Option<Suit>,
    /// The tile of its latest win.
    pub won_on: Option<Kind>,
}

/// All that a policy is shown. The fields are as in [`View`].
#[expect(missing_docs, reason = "`View` has them")]
pub struct Sight {
    pub seat: usize,
    pub rules: TableRules,
    pub phase: Phase,
    pub legal: ActionSet,
    pub hand: Hand,
    pub drawn: Option<Kind>,
    pub offer: Option<Offer>,
    pub seats: Vec<SeatInSight>,
    pub seen: Counts,
    pub tiles_left: usize,
    pub payments: Vec<Payment>,
}

/// The parts of a [`Sight`] contradict each other.
#[derive(Debug, thiserror::Error)]
#[error("no table shows this observation: {0}")]
pub struct BadSight(String);

impl Sight {
    /// Whether the hand has the tiles for an action, in this phase.
    fn allows(&self, action: Action) -> bool {
        let Hand { counts, melds, .. } = self.hand;
        let offered = self.offer.map(|offer| offer.kind);
        match (self.phase, action) {
            (Phase::Give, Action::Give(kind)) | (Phase::Turn, Action::Discard(kind)) => {
                counts[kind] > 0
            }
            (Phase::Void, Action::Void(_)) => melds.is_empty(),
            (Phase::Turn, Action::Kong(kind)) => {
                counts[kind] == if melds.has_pung(kind) { 1 } else { 4 }
            }
            (Phase::Turn, Action::Win) => self.hand.shanten() < 0,
            (Phase::Claim, Action::Pung(kind)) => offered == Some(kind) && counts[kind] >= 2,
            (Phase::Claim, Action::Kong(kind)) => offered == Some(kind) && counts[kind] == 3,
            (Phase::Claim, Action::Win) => offered.is_some_and(|kind| self.hand.waits_on(kind)),
            (Phase::Claim, Action::Pass) => true,
            _ => false,
        }
    }

    fn check(&self) -> Result<(), BadSight> {
        let require = |condition: bool, why: &str| {
            condition.then_some(()).ok_or_else(|| BadSight(why.into()))
        };
        let mode = self.hand.mode;
        let size = self.hand.counts.total() + 3 * self.hand.melds.len();
        require(self.seats.len() == mode.seats(), "its seats are not those of its hand's mode")?;
        require(self.seat < mode.seats(), "its own seat is not among its seats")?;
        require(self.tiles_left <= mode.draws(), "it has more tiles left than a wall has")?;
        let fits = match self.phase {
            Phase::Turn => size == 14 && self.offer.is_none(),
            Phase::Claim => size == 13 && self.offer.is_some(),
            _ => size >= 13,
        };
        require(fits, "its hand or its offer does not fit its phase")?;
        match self.legal.iter().find(|&action| !self.allows(action)) {
            Some(action) => Err(BadSight(format!("its hand and phase rule out {action}"))),
            None => Ok(()),
        }
    }

    /// A policy's choice. The view lacks what a sight does: the dealer, scores, claimed discards,
    /// the order of turns, all but a seat's latest win, and whether a draw replaced a kong.
    pub fn ask(&self, policy: fn(&View) -> Option<Action>) -> Result<Option<Action>, BadSight> {
        self.check()?;
        let Self { seat, ref rules, phase, legal, hand, drawn, offer, tiles_left, .. } = *self;
        let mut shown = hand.melds.added_to(self.seen);
        let mut public = Public { tiles_left, offer, ..Public::default() };
        let mut river = Vec::new();
        for (index, &SeatInSight { melds, ref discards, void, won_on }) in
            self.seats.iter().enumerate()
        {
            let has_left = won_on.is_some() && !rules.blood_river;
            public.seats[index] = Seat { melds, void, won_on, has_left, ..Seat::default() };
            river.extend(discards.iter().map(|&kind| Discarded {
                seat: index as u8,
                kind,
                taken: false,
            }));
        }
        let own = &mut public.seats[seat];
        own.melds = hand.melds;
        if let Some(kind) = own.won_on.filter(|_| own.has_left) {
            shown[kind] += 1;
        }
        public.shown = shown;
        let choice = policy(&View {
            seat,
            mode: hand.mode,
            rules,
            dealer: 0,
            phase,
            legal,
            hand,
            own: &Secret { counts: hand.counts, void: hand.void, ..Secret::default() },
            drawn,
            after_kong: false,
            public: &public,
            river: &river,
            payments: &self.payments,
        });
        match choice.filter(|&action| !legal.contains(action)) {
            Some(action) => Err(BadSight(format!("its legal actions lack {action}"))),
            None => Ok(choice),
        }
    }
}
