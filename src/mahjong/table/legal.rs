//! Which actions are legal, and why the others are not.
//!
//! Each rule is written once, as a check that gives a reason. The legal actions are those that
//! pass.

use super::{Offer, Stage, Table, Turn};
use crate::mahjong::action::Refusal;
use crate::mahjong::score::{Arrival, Score};
use crate::mahjong::shanten::{Suits, shanten};
use crate::mahjong::{Action, ActionError, ActionSet, Counts, Kind, Suit};

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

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

    /// Reads an action. A bare verb will do for a claim, or when it fits only one legal action.
    pub fn parse_action(&self, text: &str) -> Result<Action, ActionError> {
        let named = |action: &Action| text.trim().eq_ignore_ascii_case(action.verb());
        let Some(any) = Action::all().find(named) else { return text.parse() };
        let seat = self.player().ok_or(ActionError::Over)?;
        let offered = self.public.offer.map(|offer| offer.kind);
        let claim = offered
            .and_then(|kind| [Action::Pung(kind), Action::Kong(kind)].into_iter().find(named));
        let mut fitting = self.legal.iter().filter(named);
        match (fitting.next(), fitting.next()) {
            (Some(action), None) => Ok(action),
            (Some(example), Some(_)) => Err(ActionError::Ambiguous(example)),
            _ if matches!(any, Action::Win | Action::Pass) => Ok(any),
            _ => claim.ok_or(ActionError::NoneLegal { seat, verb: any.verb() }),
        }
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
            (_, Action::Discard(kind)) => self.may_discard(kind, self.void_held(self.player)),
            (&Stage::Turn(turn), Action::Kong(kind)) => self.may_declare_kong(kind, turn),
            (&Stage::Turn(turn), Action::Win) => self.may_self_draw(turn).map(drop),
            _ => Err(Refusal::NothingOffered),
        }
    }

    pub(super) fn list_legal(&self) -> ActionSet {
        let mut legal = ActionSet::default();
        match self.stage {
            Stage::Give | Stage::Void => {
                let choices = Kind::all().map(Action::Give).chain(Suit::ALL.map(Action::Void));
                choices.for_each(|action| legal.insert_if(action, self.judge(action).is_ok()));
            }
            Stage::Turn(turn) => {
                let void = self.void_held(self.player);
                for kind in Kind::all() {
                    legal.insert_if(Action::Discard(kind), self.may_discard(kind, void).is_ok());
                }
                let counts = self.secrets[self.player].counts;
                let melded = self.public.seats[self.player].melds.iter().map(|meld| meld.kind);
                for kind in Kind::all().filter(|&kind| counts[kind] == 4).chain(melded) {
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

    #[inline]
    fn may_discard(&self, kind: Kind, void_held: Option<Suit>) -> Result<(), Refusal> {
        needs(self.secrets[self.player].counts[kind], 1)?;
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
        require(self.public.tiles_left > 0, Refusal::WallEmpty)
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
            Action::Pung(kind) if on_offer => self.not_void(seat, kind).and(needs(held, 2)),
            Action::Kong(kind) if on_offer => {
                self.not_void(seat, kind).and(needs(held, 3))?;
                require(self.public.tiles_left > 0, Refusal::WallEmpty)
            }
            _ => Err(Refusal::MustAnswer(offer.kind)),
        }
    }

    pub(super) fn may_win_on(&self, seat: usize, offer: &Offer) -> Result<Score, Refusal> {
        self.not_void(seat, offer.kind)?;
        let arrival = Arrival {
            self_draw: false,
            after_kong: offer.after_kong,
            robbed_kong: offer.robbing,
            last_tile: self.public.tiles_left == 0,
        };
        let secret = &self.secrets[seat];
        let score = self.score(seat, &secret.counts.with(offer.kind), arrival)?;
        match secret.passed_fan {
            Some(passed) if score.fan() <= passed => Err(Refusal::PassedWin { passed }),
            _ => Ok(score),
        }
    }

    /// The score of the player's hand as it stands, if that is complete.
    pub(super) fn own_score(&self, turn: Turn) -> Result<Score, Refusal> {
        let arrival = Arrival {
            self_draw: true,
            after_kong: turn.after_kong(),
            robbed_kong: false,
            last_tile: self.public.tiles_left == 0,
        };
        self.score(self.player, &self.secrets[self.player].counts, arrival)
    }

    fn score(&self, seat: usize, counts: &Counts, arrival: Arrival) -> Result<Score, Refusal> {
        if let Some(void) = self.void_held(seat) {
            return Err(Refusal::HoldsVoid(void));
        }
        // Three players have no void suit, and no characters either.
        let void = self.secrets[seat].void.unwrap_or(Suit::Characters);
        require(shanten(counts, Suits::Without(void)) < 0, Refusal::Incomplete)?;
        Ok(Score::new(counts, &self.public.seats[seat].melds, arrival))
    }
}
