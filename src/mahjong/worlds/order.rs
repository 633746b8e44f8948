//! Finding turns that could have left these discards, melds and wins.
//!
//! Who plays next depends only on who claims each tile, so the hidden hands can wait until later.

use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::outline::{After, Outline};
use crate::meld::Form;
use crate::table::{MAX_SEATS, Offer};
use crate::{Action, Kind, Meld};
use base::rng::Rng;

/// A search gives up after so many dead ends. Views of real deals take some thousands at most.
const DEAD_ENDS: usize = 200_000;
/// The void tiles of a seat that has never shown that it has none.
const ANY: u8 = u8::MAX;

/// How a turn begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Dealt,
    Drew,
    Replaced,
    Punged,
}

/// How a turn ends.
#[derive(Clone, Copy, Debug)]
pub enum End {
    Discard(Kind),
    /// A discard that a seat pungs or kongs.
    Claimed(Kind, usize, Action),
    /// A discard that wins, with a bit for each winner.
    Won(Kind, u8),
    SelfDraw(Kind),
    ConcealedKong(Kind),
    AddedKong(Kind),
}

/// The past, and how the present turn began.
pub struct Order {
    pub dealer: usize,
    pub turns: Vec<(usize, Start, End)>,
    pub last: Start,
}

/// One way to read an outline, in which all that the turns depend on is settled.
#[derive(Clone)]
pub struct Reading<'a> {
    pub outline: &'a Outline,
    /// Without the tile on offer.
    pub discards: [&'a [Kind]; MAX_SEATS],
    pub offer: Option<Offer>,
    pub wins: [Vec<Kind>; MAX_SEATS],
    /// How many of the wins are on a tile that another seat won on too.
    pub shares: u8,
    /// The melds came in the order given, and before any win of their seat.
    pub is_ordered: bool,
    /// The present turn of seat 0 began with no pung or kong but one that the outline tells of.
    pub is_plain: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    discards: u8,
    wins: u8,
    /// A bit for each meld that lies open, and for each that has all its tiles.
    begun: u8,
    whole: u8,
    most_void: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    seat: u8,
    start: Start,
    shares: u8,
    seats: [Progress; MAX_SEATS],
}

/// How a turn ends, what follows, and how much it is favoured.
type Step = (End, State, u64);

impl State {
    fn begin(mut self, seat: usize, start: Start) -> Self {
        let most_void = &mut self.seats[seat].most_void;
        *most_void = most_void.saturating_add(u8::from(start != Start::Punged));
        Self { seat: seat as u8, start, ..self }
    }

    fn meld(mut self, seat: usize, place: usize, is_whole: bool) -> Self {
        self.seats[seat].begun |= 1 << place;
        self.seats[seat].whole |= u8::from(is_whole) << place;
        self
    }

    fn win(mut self, seat: usize) -> Self {
        self.seats[seat].wins += 1;
        self.seats[seat].most_void = 0;
        self
    }
}

impl Reading<'_> {
    fn has_left(&self, state: &State, seat: usize) -> bool {
        state.seats[seat].wins > 0 && !self.outline.rules.blood_river
    }

    fn others(&self, state: &State, seat: usize) -> ArrayVec<usize, 3> {
        let round = (seat + 1..self.outline.mode.seats()).chain(0..seat);
        round.filter(|&other| !self.has_left(state, other)).collect()
    }

    fn play_on(&self, state: State, seat: usize) -> State {
        state.begin(self.others(&state, seat)[0], Start::Drew)
    }

    fn discards_left(&self, state: &State, seat: usize) -> usize {
        self.discards[seat].len() - usize::from(state.seats[seat].discards)
    }

    fn melds_left(&self, state: &State, seat: usize) -> impl Iterator<Item = (usize, Meld)> {
        let begun = state.seats[seat].begun;
        let melds = self.outline.melds[seat].iter().copied().enumerate();
        melds.filter(move |(place, _)| begun >> place & 1 == 0)
    }

    fn next_melds(&self, state: &State, seat: usize) -> impl Iterator<Item = (usize, Meld)> {
        self.melds_left(state, seat).take(if self.is_ordered { 1 } else { 4 })
    }

    fn has_all_melds(&self, state: &State, seat: usize) -> bool {
        state.seats[seat].whole.count_ones() as usize == self.outline.melds[seat].len()
    }

    /// The tile of a seat's next win, if it has done all that must come before.
    fn next_win(&self, state: &State, seat: usize) -> Option<Kind> {
        let is_free = match self.outline.rules.blood_river {
            false => self.has_all_melds(state, seat) && self.discards_left(state, seat) == 0,
            true if self.is_ordered => self.has_all_melds(state, seat),
            true => self.melds_left(state, seat).all(|(_, meld)| meld.is_kong()),
        };
        self.wins[seat].get(usize::from(state.seats[seat].wins)).copied().filter(|_| is_free)
    }

    /// The state once the player has discarded, unless it cannot hold that tile.
    fn give_up(&self, mut state: State, kind: Kind) -> Option<State> {
        let seat = usize::from(state.seat);
        let most_void = &mut state.seats[seat].most_void;
        *most_void = match (self.outline.is_void(seat, kind), *most_void) {
            (false, _) => 0,
            (true, ANY) => ANY,
            (true, most) => most.checked_sub(1)?,
        };
        Some(state)
    }

    fn steps(&self, state: State) -> Vec<Step> {
        let seat = usize::from(state.seat);
        let mut steps = Vec::new();
        if let Some(&kind) = self.discards[seat].get(usize::from(state.seats[seat].discards))
            && let Some(mut next) = self.give_up(state, kind)
        {
            next.seats[seat].discards += 1;
            // So melds and wins are spread over the deal.
            let left: usize = self.outline.seats().map(|s| self.discards_left(&state, s)).sum();
            steps.push((End::Discard(kind), self.play_on(next, seat), 4 * left as u64));
        }
        self.claims(state, &mut steps);
        self.claimed_wins(state, &mut steps);
        if state.start == Start::Punged {
            return steps;
        }
        if let Some(kind) = self.next_win(&state, seat) {
            steps.push((End::SelfDraw(kind), self.play_on(state.win(seat), seat), 8));
        }
        let kong = |place| state.meld(seat, place, true).begin(seat, Start::Replaced);
        let concealed =
            self.next_melds(&state, seat).filter(|(_, m)| m.form == Form::ConcealedKong);
        steps.extend(concealed.map(|(place, m)| (End::ConcealedKong(m.kind), kong(place), 16)));
        let Progress { begun, whole, .. } = state.seats[seat];
        for (place, meld) in self.outline.melds[seat].iter().enumerate() {
            if (begun & !whole) >> place & 1 == 1 {
                steps.push((End::AddedKong(meld.kind), kong(place), 16));
            }
        }
        steps
    }

    fn claims(&self, state: State, steps: &mut Vec<Step>) {
        for taker in self.others(&state, state.seat.into()) {
            for (place, Meld { kind, form }) in self.next_melds(&state, taker) {
                let Some(next) = self.give_up(state, kind) else { continue };
                if form == Form::Kong {
                    let next = next.meld(taker, place, true).begin(taker, Start::Replaced);
                    steps.push((End::Claimed(kind, taker, Action::Kong(kind)), next, 4));
                }
                if form != Form::ConcealedKong && state.seats[taker].wins == 0 {
                    let is_whole = form == Form::Pung;
                    let next = next.meld(taker, place, is_whole).begin(taker, Start::Punged);
                    let favour = if is_whole { 6 } else { 2 };
                    steps.push((End::Claimed(kind, taker, Action::Pung(kind)), next, favour));
                }
            }
        }
    }

    fn claimed_wins(&self, state: State, steps: &mut Vec<Step>) {
        let others = self.others(&state, state.seat.into());
        let ready: ArrayVec<_, 3> =
            others.iter().filter_map(|&seat| Some((seat, self.next_win(&state, seat)?))).collect();
        for group in 1_u8..1 << ready.len() {
            let members = ready.iter().enumerate().filter(|(place, _)| group >> place & 1 == 1);
            let members: ArrayVec<_, 3> = members.map(|(_, &member)| member).collect();
            let (last, kind) = members[members.len() - 1];
            if members.iter().all(|member| member.1 == kind)
                && let Some(shares) = state.shares.checked_sub(members.len() as u8 - 1)
                && let Some(next) = self.give_up(State { shares, ..state }, kind)
            {
                let next = members.iter().fold(next, |next, member| next.win(member.0));
                let winners = members.iter().map(|member| 1 << member.0).sum();
                let favour = 4 * (members.len() as u64).pow(4);
                steps.push((End::Won(kind, winners), self.play_on(next, last), favour));
            }
        }
    }

    fn wins_left(&self, state: &State, seat: usize) -> usize {
        self.wins[seat].len() - usize::from(state.seats[seat].wins)
    }

    /// A seat misses a turn, or has its discard taken, only by a win or by another seat's claim.
    fn is_hopeless(&self, state: &State) -> bool {
        let seats = self.outline.seats();
        let claims =
            |seat| self.melds_left(state, seat).filter(|m| m.1.form != Form::ConcealedKong);
        let jumps: usize =
            seats.clone().map(|seat| claims(seat).count() + self.wins_left(state, seat)).sum();
        let most = seats.clone().map(|seat| self.discards_left(state, seat)).max().unwrap_or(0);
        let stays = |&seat: &usize| self.outline.rules.blood_river || self.wins[seat].is_empty();
        let is_short =
            |seat| most > self.discards_left(state, seat) + 1 + jumps - claims(seat).count();
        let cannot_hold = state.seats[0].most_void != ANY
            && self.void_tiles() > 1 + self.outline.melds[0].kongs();
        let shares = usize::from(state.shares);
        cannot_hold
            || shares > 0 && shares >= seats.clone().map(|seat| self.wins_left(state, seat)).sum()
            || seats.filter(stays).any(is_short)
    }

    fn void_tiles(&self) -> usize {
        self.outline.hand.iter().filter(|&&kind| self.outline.is_void(0, kind)).count()
    }

    /// Whether the present turn of seat 0 can have begun so.
    fn may_begin(&self, start: Start) -> bool {
        let after = match start {
            Start::Punged => Some(After::Pung),
            Start::Replaced => Some(After::Kong),
            Start::Dealt | Start::Drew => None,
        };
        after == self.outline.after || !self.is_plain
    }

    fn is_present(&self, state: &State) -> bool {
        let is_done = |seat| {
            self.discards_left(state, seat) + self.wins_left(state, seat) == 0
                && self.has_all_melds(state, seat)
        };
        let mut needed = self.void_tiles();
        let fits = match (self.offer, self.outline.drawn) {
            (Some(offer), _) => {
                let can_part = match offer.robbing {
                    true => state.start != Start::Punged,
                    false => self.give_up(*state, offer.kind).is_some(),
                };
                can_part && offer.after_kong == (state.start == Start::Replaced)
            }
            _ if !self.may_begin(state.start) => false,
            (_, Some(kind)) => {
                needed += usize::from(!self.outline.is_void(0, kind));
                matches!(state.start, Start::Drew | Start::Replaced)
            }
            _ => true,
        };
        fits && usize::from(state.seat) == self.offer.map_or(0, |offer| offer.seat)
            && state.shares == 0
            && usize::from(state.seats[0].most_void) >= needed
            && self.outline.seats().all(is_done)
    }

    /// Goes on from `state`, and gives the turns from there, the latest first.
    fn search(&self, state: State, dead: &mut HashSet<State>, rng: &mut Rng) -> Option<Order> {
        if self.is_present(&state) {
            return Some(Order { dealer: 0, turns: Vec::new(), last: state.start });
        }
        if dead.len() > DEAD_ENDS || self.is_hopeless(&state) || dead.contains(&state) {
            return None;
        }
        let mut steps = self.steps(state);
        steps.iter_mut().for_each(|step| step.2 = rng.next_u64() / step.2);
        steps.sort_unstable_by_key(|step| step.2);
        for (end, next, _) in steps {
            if let Some(mut order) = self.search(next, dead, rng) {
                order.turns.push((state.seat.into(), state.start, end));
                return Some(order);
            }
        }
        dead.insert(state);
        None
    }

    /// One of the orders that fit, at random.
    pub fn order(&self, rng: &mut Rng) -> Option<Order> {
        let named = self.outline.dealer;
        let mut dealers: Vec<_> =
            self.outline.seats().filter(|&seat| named.is_none_or(|named| named == seat)).collect();
        rng.shuffle(&mut dealers);
        let seats = [Progress { most_void: ANY, ..Progress::default() }; MAX_SEATS];
        let mut dead = HashSet::new();
        dealers.into_iter().find_map(|dealer| {
            let first =
                State { seat: dealer as u8, start: Start::Dealt, shares: self.shares, seats };
            let mut order = self.search(first, &mut dead, rng)?;
            order.turns.reverse();
            Some(Order { dealer, ..order })
        })
    }
}
