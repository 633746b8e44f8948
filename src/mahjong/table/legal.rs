//! Which actions are legal, and why the others are not.
//!
//! Each rule is written once, as a check that gives a reason. The legal actions are those that
//! pass.

use super::{Offer, Stage, Table, Turn};
use crate::action::Refusal;
use crate::error::require;
use crate::score::{Arrival, Score};
use crate::shanten::{Suits, shanten};
use crate::{Action, ActionError, ActionSet, Counts, Hand, Kind, Suit};

fn needs(held: u8, needed: u8) -> Result<(), Refusal> {
    require(held >= needed, Refusal::TooFew { held, needed })
}

impl Table {
    /// Says why the player may not take an action, if so.
    #[inline]
    pub fn check(&self, action: Action) -> Result<(), ActionError> {
        if self.legal.contains(action) {
            return Ok(());
        }
        let seat = self.player().ok_or(ActionError::Over)?;
        self.judge(action).map_err(|why| ActionError::Refused { seat, action, why })
    }

    fn judge(&self, action: Action) -> Result<(), Refusal> {
        match (&self.stage, action) {
            (Stage::Give, Action::Give(kind)) => self.may_give(kind),
            (Stage::Give, _) => Err(Refusal::MustGive),
            (Stage::Void, Action::Void(_)) => Ok(()),
            (Stage::Void, _) => Err(Refusal::MustChooseVoid),
            (_, Action::Give(_)) => Err(Refusal::NoGiving),
            (_, Action::Void(_)) => Err(Refusal::NoVoidChoice),
            (Stage::Claim(claims), _) => self.may_answer(self.player, &claims.offer, action),
            (&Stage::Turn(turn), Action::Discard(kind)) => {
                self.may_discard(kind, self.void_held(self.player), self.forced_tile(turn))
            }
            (&Stage::Turn(turn), Action::Kong(kind)) => self.may_declare_kong(kind, turn),
            (&Stage::Turn(turn), Action::Win) => self.may_self_draw(turn).map(drop),
            _ => Err(Refusal::NothingOffered),
        }
    }

    pub(super) fn list_legal(&self) -> ActionSet {
        let mut legal = ActionSet::default();
        match self.stage {
            Stage::Give => {
                for kind in self.secrets[self.player].counts.kinds() {
                    legal.insert_if(Action::Give(kind), self.may_give(kind).is_ok());
                }
            }
            Stage::Void => {
                for suit in Suit::ALL {
                    legal.insert_if(Action::Void(suit), true);
                }
            }
            Stage::Turn(turn) => {
                let void = self.void_held(self.player);
                let forced = self.forced_tile(turn);
                let counts = self.secrets[self.player].counts;
                for kind in counts.kinds() {
                    legal.insert_if(
                        Action::Discard(kind),
                        self.may_discard(kind, void, forced).is_ok(),
                    );
                }
                let melded = self.public.seats[self.player].melds.iter().map(|meld| meld.kind);
                for kind in counts.kinds().filter(|&kind| counts[kind] == 4).chain(melded) {
                    legal.insert_if(Action::Kong(kind), self.may_declare_kong(kind, turn).is_ok());
                }
                legal.insert_if(Action::Win, self.may_self_draw(turn).is_ok());
            }
            Stage::Claim(claims) => {
                legal = self.claims_open_to(self.player, &claims.offer);
                legal.insert_if(Action::Pass, true);
            }
            Stage::Over => {}
        }
        legal
    }

    pub(super) fn claims_open_to(&self, seat: usize, offer: &Offer) -> ActionSet {
        let mut open = ActionSet::default();
        for action in [Action::Pung(offer.kind), Action::Kong(offer.kind), Action::Win] {
            open.insert_if(action, self.may_answer(seat, offer, action).is_ok());
        }
        open
    }

    fn may_give(&self, kind: Kind) -> Result<(), Refusal> {
        let secret = &self.secrets[self.player];
        needs(secret.counts[kind], secret.given[kind] + 1)?;
        match secret.given.kinds().next() {
            Some(first) => require(first.suit() == kind.suit(), Refusal::OtherSuit(first.suit())),
            None => require(secret.counts.in_suit(kind.suit()) >= 3, Refusal::ShortSuit),
        }
    }

    /// A seat's void suit, while it holds any of it.
    fn void_held(&self, seat: usize) -> Option<Suit> {
        let secret = &self.secrets[seat];
        secret.void.filter(|&void| secret.counts.in_suit(void) > 0)
    }

    /// Whether a seat that is still in play has won, which only blood river allows.
    fn is_fixed(&self, seat: usize) -> bool {
        self.public.seats[seat].won_on.is_some()
    }

    /// The only tile that the player may part with, if its hand is fixed.
    fn forced_tile(&self, turn: Turn) -> Option<Kind> {
        turn.drawn().filter(|_| self.is_fixed(self.player))
    }

    /// A fixed hand, `waiting` for a tile, may make a kong of three of its own only if that leaves
    /// its waits as they are.
    #[cold]
    fn keeps_waits(waiting: Hand, kind: Kind) -> Result<(), Refusal> {
        let after = Hand { counts: waiting.counts.without(kind, 3), ..waiting };
        require(waiting.kinds_below(0).eq(after.kinds_below(0)), Refusal::ChangesWaits)
    }

    #[inline]
    fn may_discard(
        &self,
        kind: Kind,
        void_held: Option<Suit>,
        forced: Option<Kind>,
    ) -> Result<(), Refusal> {
        needs(self.secrets[self.player].counts[kind], 1)?;
        require(forced.is_none_or(|forced| kind == forced), Refusal::FixedHand)?;
        void_held.map_or(Ok(()), |void| require(kind.suit() == void, Refusal::HoldsVoid(void)))
    }

    fn not_void(&self, seat: usize, kind: Kind) -> Result<(), Refusal> {
        require(self.secrets[seat].void != Some(kind.suit()), Refusal::VoidSuit(kind.suit()))
    }

    fn may_declare_kong(&self, kind: Kind, turn: Turn) -> Result<(), Refusal> {
        let added = self.public.seats[self.player].melds.has_pung(kind);
        needs(self.secrets[self.player].counts[kind], if added { 1 } else { 4 })?;
        self.not_void(self.player, kind)?;
        require(turn != Turn::Punged, Refusal::KongAfterPung)?;
        require(self.public.tiles_left > 0, Refusal::WallEmpty)?;
        let Some(drawn) = self.forced_tile(turn) else { return Ok(()) };
        require(kind == drawn, Refusal::FixedHand)?;
        if added { Ok(()) } else { Self::keeps_waits(self.hand(self.player).without(kind), kind) }
    }

    fn may_self_draw(&self, turn: Turn) -> Result<Score, Refusal> {
        require(turn != Turn::Punged, Refusal::WinAfterPung)?;
        self.own_score(turn)
    }

    #[inline]
    fn may_answer(&self, seat: usize, offer: &Offer, action: Action) -> Result<(), Refusal> {
        let held = self.secrets[seat].counts[offer.kind];
        let on_offer = action.kind() == Some(offer.kind) && !offer.robbing;
        match action {
            Action::Pass => Ok(()),
            Action::Win => self.may_win_on(seat, offer).map(drop),
            Action::Pung(kind) if on_offer => {
                self.not_void(seat, kind).and(needs(held, 2))?;
                require(!self.is_fixed(seat), Refusal::FixedHand)
            }
            Action::Kong(kind) if on_offer => {
                self.not_void(seat, kind).and(needs(held, 3))?;
                require(self.public.tiles_left > 0, Refusal::WallEmpty)?;
                if self.is_fixed(seat) { Self::keeps_waits(self.hand(seat), kind) } else { Ok(()) }
            }
            _ => Err(Refusal::MustAnswer(offer.kind)),
        }
    }

    #[inline]
    pub(super) fn may_win_on(&self, seat: usize, offer: &Offer) -> Result<Score, Refusal> {
        self.not_void(seat, offer.kind)?;
        let counts = self.secrets[seat].counts.with(offer.kind);
        self.completes(seat, &counts)?;
        let score = self.score(seat, &counts, offer.kind, offer.arrival(self.public.tiles_left));
        let fan = score.fan();
        let least = self.rules.min_fan_on_discard;
        require(fan >= least.into(), Refusal::TooFewFan { fan, least })?;
        match self.secrets[seat].passed_fan {
            Some(passed) if fan <= passed => Err(Refusal::PassedWin { passed }),
            _ => Ok(score),
        }
    }

    /// The score of the player's hand as it stands, if that is complete.
    pub(super) fn own_score(&self, turn: Turn) -> Result<Score, Refusal> {
        let counts = &self.secrets[self.player].counts;
        self.completes(self.player, counts)?;
        Ok(self.score(self.player, counts, self.own_tile(turn), self.own_arrival(turn)))
    }

    /// The tile of a self-draw. A dealer who wins at once has drawn nothing, and shows its highest.
    pub(super) fn own_tile(&self, turn: Turn) -> Kind {
        turn.drawn().or_else(|| self.secrets[self.player].counts.kinds().last()).unwrap_or_default()
    }

    pub(super) fn own_arrival(&self, turn: Turn) -> Arrival {
        Arrival {
            self_draw: true,
            after_kong: turn.after_kong(),
            robbed_kong: false,
            last_tile: self.public.tiles_left == 0,
            heavenly: turn == Turn::Dealt,
            earthly: self.player != self.dealer
                && self.draws[self.player] == 1
                && self.public.seats.iter().all(|seat| seat.melds.is_empty()),
        }
    }

    #[inline]
    fn completes(&self, seat: usize, counts: &Counts) -> Result<(), Refusal> {
        if let Some(void) = self.void_held(seat) {
            return Err(Refusal::HoldsVoid(void));
        }
        // Three players have no void suit, and no characters either.
        let void = self.secrets[seat].void.unwrap_or(Suit::Characters);
        require(shanten(counts, Suits::Without(void)) < 0, Refusal::Incomplete)
    }

    fn score(&self, seat: usize, counts: &Counts, kind: Kind, arrival: Arrival) -> Score {
        Score::new(counts, &self.public.seats[seat].melds, kind, arrival, &self.rules.fan)
    }
}
