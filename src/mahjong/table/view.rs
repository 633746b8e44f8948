//! What one seat knows. Observations, planes and the players' choices are made from this alone.

use super::{Discarded, Payment, Public, Reason, Secret, Stage, Table};
use crate::{ActionSet, Counts, Hand, KINDS, Kind, Mode, TableRules};

/// What a seat is being asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// For a tile of the pass of three.
    Give,
    /// For its void suit.
    Void,
    /// To discard, make a kong or win.
    Turn,
    /// To claim the tile on offer, or pass.
    Claim,
    /// Nothing: someone else is deciding.
    Wait,
    /// Nothing: the deal has ended.
    Over,
}

impl Phase {
    /// Every phase, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Give, Self::Void, Self::Turn, Self::Claim, Self::Wait, Self::Over];

    /// In lower case, as in `claim`.
    pub const fn name(self) -> &'static str {
        ["give", "void", "turn", "claim", "wait", "over"][self as usize]
    }
}

/// What one seat knows of a deal.
pub struct View<'a> {
    /// The seat that is looking.
    pub seat: usize,
    /// How many play, and with which tiles.
    pub mode: Mode,
    /// The options in play.
    pub rules: &'a TableRules,
    /// The seat that played first.
    pub dealer: usize,
    /// What this seat is being asked.
    pub phase: Phase,
    /// What it may do: nothing, unless it is to act.
    pub legal: ActionSet,
    /// Its hand.
    pub hand: Hand,
    /// What it alone knows.
    pub own: &'a Secret,
    /// The tile that began this seat's turn, while the turn lasts.
    pub drawn: Option<Kind>,
    /// That tile replaced a kong.
    pub after_kong: bool,
    /// What everyone can see.
    pub public: &'a Public,
    pub(crate) river: &'a [Discarded],
    /// The payments that it has seen, in order.
    pub payments: &'a [Payment],
}

impl Table {
    /// What the player is being asked.
    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Give => Phase::Give,
            Stage::Void => Phase::Void,
            Stage::Turn(_) => Phase::Turn,
            Stage::Claim(_) => Phase::Claim,
            Stage::Over => Phase::Over,
        }
    }

    /// Whether a seat will be asked about the tile on offer, which it can tell from its own hand.
    pub(crate) fn has_yet_to_answer(&self, seat: usize) -> bool {
        let Stage::Claim(claims) = &self.stage else { return false };
        let place = |seat: usize| (seat + self.seats() - claims.offer.seat) % self.seats();
        place(seat) >= place(self.player) && !self.claims_open_to(seat, &claims.offer).is_empty()
    }

    /// How many tiles have been discarded, whether or not they were then claimed.
    pub(crate) fn discard_count(&self) -> usize {
        self.river.len()
    }

    /// What `seat` knows now.
    pub fn view(&self, seat: usize) -> View<'_> {
        let waiting = self.player().is_some_and(|player| player != seat);
        let public = self.withheld.as_ref().filter(|_| waiting).unwrap_or(&self.public);
        let turn = match self.stage {
            Stage::Turn(turn) if !waiting => Some(turn),
            _ => None,
        };
        View {
            seat,
            mode: self.mode(),
            rules: &self.rules,
            dealer: self.dealer,
            phase: if waiting { Phase::Wait } else { self.phase() },
            legal: if waiting { ActionSet::default() } else { self.legal },
            hand: self.hand(seat),
            own: &self.secrets[seat],
            drawn: turn.and_then(|turn| turn.drawn()),
            after_kong: turn.is_some_and(|turn| turn.after_kong()),
            public,
            river: &self.river,
            payments: &self.payments[..public.payments],
        }
    }
}

impl View<'_> {
    /// The tiles in sight outside this seat's own hand and melds.
    pub fn seen(&self) -> Counts {
        let mut seen = self.public.shown;
        let own = &self.public.seats[self.seat];
        for meld in own.melds.iter() {
            seen[meld.kind] -= meld.size();
        }
        if let Some(kind) = own.won_on.filter(|_| own.has_left) {
            seen[kind] -= 1;
        }
        seen
    }

    /// What this seat has been paid for kongs, and has not had to give up.
    pub(crate) fn kong_income(&self) -> i64 {
        use Reason::*;
        let gain = |paid: &Payment| match paid.reason {
            ClaimedKong | ConcealedKong | AddedKong if self.seat == usize::from(paid.payee) => {
                paid.points
            }
            KongReturned | KongTransferred if self.seat == usize::from(paid.payer) => {
                paid.points.saturating_neg()
            }
            _ => 0,
        };
        self.payments.iter().map(gain).fold(0, i64::saturating_add)
    }

    /// The tiles in the wall and the other hands.
    #[inline]
    pub fn unseen(&self) -> Counts {
        let known = self.hand.melds.added_to(self.own.counts).plus(&self.seen());
        let mut unseen = Counts([4; KINDS]).minus(&known);
        if let Some(missing) = self.mode.missing_suit() {
            for kind in missing.kinds() {
                unseen[kind] = 0;
            }
        }
        unseen
    }
}
