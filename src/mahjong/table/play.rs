//! What each action does, and who decides next.

use arrayvec::ArrayVec;

use super::{Claims, Discarded, MAX_SEATS, Offer, Reason, Stage, Table, Turn, Win};
use crate::meld::Form;
use crate::score::Score;
use crate::{Action, ActionError, Kind, Meld, Mode, Suit};

impl Table {
    /// Takes the player's action, or refuses it and changes nothing.
    pub fn step(&mut self, action: Action) -> Result<(), ActionError> {
        self.check(action)?;
        self.history.push((self.player as u8, action));
        match (self.stage, action) {
            (_, Action::Give(kind)) => self.give(kind),
            (_, Action::Void(suit)) => self.choose_void(suit),
            (Stage::Claim(claims), _) => self.answer(claims, action),
            (Stage::Turn(turn), _) => self.take_turn(turn, action),
            _ => unreachable!("no other action is legal"),
        }
        self.legal = self.list_legal();
        Ok(())
    }

    /// Asks the next seat for its choice before play, and says whether everyone has now chosen.
    fn all_have_chosen(&mut self) -> bool {
        self.player = self.next_seat(self.player);
        self.player == self.dealer
    }

    fn give(&mut self, kind: Kind) {
        let given = &mut self.secrets[self.player].given;
        given[kind] += 1;
        if given.total() == 3 && self.all_have_chosen() {
            let distance = self.pass_distance();
            for seat in 0..self.seats() {
                let next = (seat + distance) % self.seats();
                for kind in self.secrets[seat].given.copies() {
                    self.secrets[seat].counts[kind] -= 1;
                    self.secrets[next].counts[kind] += 1;
                }
            }
            self.begin_voids();
        }
    }

    pub(super) fn begin_voids(&mut self) {
        self.stage = match self.mode() {
            Mode::FourPlayer => Stage::Void,
            Mode::ThreePlayer => Stage::Turn(Turn::Dealt),
        };
    }

    fn choose_void(&mut self, suit: Suit) {
        self.secrets[self.player].void = Some(suit);
        if self.all_have_chosen() {
            for (seat, secret) in self.public.seats.iter_mut().zip(&self.secrets) {
                seat.void = secret.void;
            }
            self.stage = Stage::Turn(Turn::Dealt);
        }
    }

    fn take_turn(&mut self, turn: Turn, action: Action) {
        let seat = self.player;
        self.withheld = None;
        // Only after a pung can a complete hand not win.
        let may_be_complete = turn == Turn::Punged || self.legal.contains(Action::Win);
        let complete = may_be_complete.then(|| self.own_score(turn).ok()).flatten();
        let (kind, robbing) = match (action, complete) {
            (Action::Win, Some(score)) => return self.self_draw(turn, score),
            (Action::Kong(kind), _) if self.secrets[seat].counts[kind] == 4 => {
                self.declare(seat, Meld { kind, form: Form::ConcealedKong }, 4);
                self.pay_kong(seat, self.others_in(seat), 2, Reason::ConcealedKong);
                return self.draw(seat, Turn::Replaced);
            }
            (Action::Kong(kind), _) => (kind, true),
            (Action::Discard(kind), _) => (kind, false),
            _ => unreachable!("no other action is legal in a turn"),
        };
        // Playing on from a complete hand passes up a win. An incomplete one clears earlier passes.
        let secret = &mut self.secrets[seat];
        secret.passed_fan = complete.and_then(|score| secret.passed_fan.max(Some(score.fan())));
        secret.counts[kind] -= 1;
        self.public.shown[kind] += 1;
        if !robbing {
            self.river.push(Discarded { seat: seat as u8, kind, taken: false });
        }
        let offer = Offer { seat, kind, robbing, after_kong: turn.after_kong() };
        self.public.offer = Some(offer);
        self.public.holder = None;
        self.withheld = Some(self.public);
        let fresh = turn.drawn() == Some(kind);
        self.ask_next(Claims { offer, fresh, wins: [false; MAX_SEATS], meld: None });
    }

    fn self_draw(&mut self, turn: Turn, score: Score) {
        let seat = self.player;
        let kind = self.own_tile(turn);
        let arrival = self.own_arrival(turn);
        if self.wins.is_empty() {
            self.next_dealer = seat;
        }
        self.public.shown[kind] += 1;
        self.secrets[seat].counts[kind] -= 1;
        self.record_win(Win { seat, kind, source: None, arrival, score });
        self.play_on_after(seat);
    }

    fn answer(&mut self, mut claims: Claims, action: Action) {
        let seat = self.player;
        if action == Action::Win {
            claims.wins[seat] = true;
        } else if let Ok(score) = self.may_win_on(seat, &claims.offer) {
            self.secrets[seat].passed_fan = Some(score.fan());
        }
        if let Action::Pung(_) | Action::Kong(_) = action {
            claims.meld = Some((seat, action));
        }
        self.ask_next(claims);
    }

    /// Everyone with a claim is asked, even one that is already outranked: to be skipped, or not,
    /// would tell a seat what the others have answered.
    fn ask_next(&mut self, claims: Claims) {
        let mut seat = self.next_seat(self.player);
        while seat != claims.offer.seat {
            let playing = !self.public.seats[seat].has_left;
            if playing && !self.claims_open_to(seat, &claims.offer).is_empty() {
                self.player = seat;
                self.stage = Stage::Claim(claims);
                return;
            }
            seat = self.next_seat(seat);
        }
        self.resolve(claims);
    }

    fn resolve(&mut self, claims: Claims) {
        let Offer { seat: source, kind, robbing, .. } = claims.offer;
        let won = claims.wins.contains(&true);
        self.public.offer = None;
        if won || claims.meld.is_some() {
            self.withheld = None;
            if let Some(discarded) = self.river.last_mut().filter(|_| !robbing) {
                discarded.taken = true;
            }
        }
        match claims.meld {
            _ if won => self.claimed_wins(claims),
            Some((seat, Action::Kong(_))) => {
                self.declare(seat, Meld { kind, form: Form::Kong }, 3);
                self.pay_kong(seat, [source], 2, Reason::ClaimedKong);
                self.draw(seat, Turn::Replaced);
            }
            Some((seat, _)) => {
                self.declare(seat, Meld { kind, form: Form::Pung }, 2);
                self.begin_turn(seat, Turn::Punged);
            }
            None if robbing => {
                self.public.seats[source].melds.extend_pung(kind);
                let paid = claims.fresh || self.rules.late_kong_paid;
                let payers = self.others_in(source).filter(|_| paid);
                self.pay_kong(source, payers, 1, Reason::AddedKong);
                self.draw(source, Turn::Replaced);
            }
            None => self.play_on_after(source),
        }
    }

    fn claimed_wins(&mut self, claims: Claims) {
        let Offer { seat: source, kind, after_kong, .. } = claims.offer;
        let arrival = claims.offer.arrival(self.public.tiles_left);
        let won = |seat: usize| {
            let score = claims.wins[seat].then(|| self.may_win_on(seat, &claims.offer))?.ok()?;
            Some(Win { seat, kind, source: Some(source), arrival, score })
        };
        let wins: ArrayVec<Win, MAX_SEATS> = self.others_in(source).filter_map(won).collect();
        let first = wins[0].seat;
        let last = wins[wins.len() - 1].seat;
        if self.wins.is_empty() {
            self.next_dealer = if first == last { first } else { source };
        }
        if after_kong {
            self.forfeit_last_kong(source, first);
        }
        for win in wins {
            self.record_win(win);
        }
        self.play_on_after(last);
    }

    /// The winning tile is not in the hand. In blood river it stays aside.
    fn record_win(&mut self, win: Win) {
        self.pay_win(&win);
        let shown = &mut self.public.seats[win.seat];
        shown.won_on = Some(win.kind);
        shown.has_left = !self.rules.blood_river;
        shown.all_won_on |= 1 << win.kind.index();
        self.secrets[win.seat].counts[win.kind] += u8::from(shown.has_left);
        self.secrets[win.seat].passed_fan = None;
        self.wins.push(win);
    }

    fn declare(&mut self, seat: usize, meld: Meld, from_hand: u8) {
        self.secrets[seat].counts[meld.kind] -= from_hand;
        self.public.shown[meld.kind] += from_hand;
        let melds = &mut self.public.seats[seat].melds;
        *melds = melds.with(meld);
    }

    fn play_on_after(&mut self, seat: usize) {
        if self.rules.blood_river || self.wins.len() + 1 < self.seats() {
            match self.others_in(seat).next() {
                Some(next) if self.public.tiles_left > 0 => return self.draw(next, Turn::Drew),
                _ => self.settle(),
            }
        }
        self.stage = Stage::Over;
        self.withheld = None;
        self.public.holder = None;
    }

    /// From now on each seat draws from a share of the wall that is its own, so a claim that shifts
    /// the turns does not change everyone's tiles. In a shuffled wall that leaves the odds as they
    /// are, and two ways of playing on differ far less by luck. The history will no longer replay.
    pub(crate) fn share_out_wall(&mut self) {
        self.undrawn = Some((1 << self.public.tiles_left) - 1);
    }

    /// The next tile for a seat, counted from the end of the wall.
    fn next_place(&mut self, seat: usize) -> usize {
        let every_round = if self.seats() == 4 { u64::MAX / 15 } else { (u64::MAX >> 1) / 7 };
        let Some(undrawn) = &mut self.undrawn else { return self.public.tiles_left - 1 };
        // A seat whose share is used up takes the tile that its owner is least likely to reach.
        let place =
            (*undrawn & every_round << seat).checked_ilog2().unwrap_or(undrawn.trailing_zeros());
        *undrawn ^= 1 << place;
        place as usize
    }

    fn draw(&mut self, seat: usize, turn: fn(Kind) -> Turn) {
        let place = self.next_place(seat);
        let tiles = self.wall.tiles();
        let kind = tiles[tiles.len() - 1 - place].kind();
        self.public.tiles_left -= 1;
        self.draws[seat] += 1;
        self.secrets[seat].counts[kind] += 1;
        self.secrets[seat].passed_fan = None;
        self.begin_turn(seat, turn(kind));
    }

    fn begin_turn(&mut self, seat: usize, turn: Turn) {
        self.player = seat;
        self.stage = Stage::Turn(turn);
        self.public.holder = Some(seat);
    }
}
