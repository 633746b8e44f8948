//! What a seat would know of a past that was made up.

use super::goal::{Goal, SeenWin};
use super::knowledge::{Case, Exchange, Knowledge, Moment, Past, Tracker};
use super::order::{End, Order, Reading, Start};
use crate::meld::Form;
use crate::score::Arrival;
use crate::table::{MAX_SEATS, Offer, Phase, Public};
use crate::{Action, Counts, Hand, KINDS, Kind, Meld, Melds};
use base::rng::Rng;

/// Follows an order of turns.
pub struct Story<'a> {
    reading: &'a Reading<'a>,
    order: &'a Order,
    tracker: Tracker,
    exchange: Option<Exchange>,
    script: Vec<(usize, Moment, Action)>,
    melds: [Melds; MAX_SEATS],
    won_on: Counts,
    tiles_left: usize,
    discards: usize,
}

impl<'a> Story<'a> {
    pub fn new(reading: &'a Reading<'a>, order: &'a Order, rng: &mut Rng) -> Self {
        let outline = reading.outline;
        let mode = outline.mode;
        let seats = outline.mode.seats();
        let goals = std::array::from_fn(|seat| {
            let size = if seat < seats { 13 + u8::from(seat == order.dealer) } else { 0 };
            Goal::new(size, mode, outline.melds[seat], outline.voids[seat])
        });
        let mut story = Self {
            reading,
            order,
            tracker: Tracker { goals, changes: Vec::new() },
            exchange: None,
            script: Vec::new(),
            melds: Default::default(),
            won_on: Counts::default(),
            tiles_left: mode.draws(),
            discards: 0,
        };
        if outline.phase() == Phase::Give {
            outline.given.copies().for_each(|kind| story.act(0, Phase::Give, Action::Give(kind)));
        } else if outline.rules.pass_three {
            let distance =
                outline.rules.pass_direction.distance(seats, || 1 + rng.below(seats - 1));
            let given = Some(outline.given).filter(|given| given.total() > 0);
            story.tracker.goals[distance].held = outline.given;
            story.exchange = Some(Exchange { distance, given, received: None });
        }
        for seat in (order.dealer..seats).chain(0..order.dealer) {
            if let Some(void) = outline.voids[seat] {
                story.act(seat, Phase::Void, Action::Void(void));
            }
        }
        for &(seat, start, end) in &order.turns {
            story.turn(seat, start, end);
        }
        story
    }

    fn act(&mut self, seat: usize, phase: Phase, action: Action) {
        self.script.push((seat, (phase, self.tiles_left, self.discards), action));
    }

    /// Begins a turn in which the seat parts with `kind`, which a fixed hand must have drawn.
    fn begin(&mut self, seat: usize, start: Start, kind: Kind, is_drawn: bool) {
        if matches!(start, Start::Drew | Start::Replaced) {
            let is_fixed = !self.tracker.goals[seat].wins.is_empty();
            self.tiles_left -= 1;
            self.tracker.draw(seat, Some(kind).filter(|_| is_drawn || is_fixed), None);
        }
    }

    fn discard(&mut self, seat: usize, start: Start, kind: Kind) {
        self.begin(seat, start, kind, false);
        self.act(seat, Phase::Turn, Action::Discard(kind));
        self.tracker.discard(seat, kind);
        self.discards += 1;
    }

    fn kong(&mut self, seat: usize, start: Start, kind: Kind) {
        self.begin(seat, start, kind, false);
        self.act(seat, Phase::Turn, Action::Kong(kind));
    }

    fn win(&mut self, seat: usize, start: Start, kind: Kind, self_draw: bool) {
        self.act(seat, if self_draw { Phase::Turn } else { Phase::Claim }, Action::Win);
        let arrival = Arrival {
            self_draw,
            after_kong: start == Start::Replaced,
            heavenly: self_draw && start == Start::Dealt,
            ..Arrival::default()
        };
        let melds = self.melds[seat];
        let declared = Counts::default();
        self.tracker.win(seat, SeenWin { kind, arrival, value: None, melds, declared });
    }

    fn declare(&mut self, seat: usize, kind: Kind, form: Form) {
        self.melds[seat] = self.melds[seat].with(Meld { kind, form });
        match form {
            Form::Pung => self.tracker.lose(seat, kind, 2),
            Form::Kong => self.tracker.kong(seat, kind, 3),
            Form::ConcealedKong => self.tracker.kong(seat, kind, 4),
        }
    }

    fn turn(&mut self, seat: usize, start: Start, end: End) {
        match end {
            End::Discard(kind) => self.discard(seat, start, kind),
            End::Claimed(kind, taker, action) => {
                self.discard(seat, start, kind);
                self.act(taker, Phase::Claim, action);
                let form = if action == Action::Pung(kind) { Form::Pung } else { Form::Kong };
                self.declare(taker, kind, form);
            }
            End::Won(kind, winners) => {
                self.discard(seat, start, kind);
                self.won_on[kind] += 1;
                for winner in (seat..MAX_SEATS).chain(0..seat).filter(|s| winners >> s & 1 == 1) {
                    self.win(winner, start, kind, false);
                }
            }
            End::SelfDraw(kind) => {
                self.begin(seat, start, kind, true);
                self.won_on[kind] += 1;
                self.win(seat, start, kind, true);
            }
            End::ConcealedKong(kind) => {
                self.kong(seat, start, kind);
                self.declare(seat, kind, Form::ConcealedKong);
            }
            End::AddedKong(kind) => {
                self.kong(seat, start, kind);
                self.tracker.lose(seat, kind, 1);
                self.melds[seat].extend_pung(kind);
            }
        }
    }

    /// Adds the present turn. None if the past does not fit seat 0's hand or the tiles in sight.
    pub fn finish(mut self, hand: &Hand, unseen: Counts) -> Option<Knowledge> {
        let Reading { outline, offer, .. } = *self.reading;
        let last = self.order.last;
        let own = self.tracker.goals[0].clone();
        let fits = |held: Counts| {
            own.accepts(held, &outline.rules)
                && own.void.is_none_or(|void| held.in_suit(void) <= own.most_void)
        };
        match offer {
            None if matches!(last, Start::Drew | Start::Replaced) => {
                let typed = outline.hand.iter().rev().copied();
                let mut kinds =
                    typed.filter(|&kind| outline.drawn.is_none_or(|drawn| drawn == kind));
                self.begin(0, last, kinds.find(|&kind| fits(hand.counts.without(kind, 1)))?, true);
            }
            _ if !fits(hand.counts) => return None,
            Some(Offer { seat, kind, robbing: true, .. }) => {
                self.kong(seat, last, kind);
                self.tracker.lose(seat, kind, 1);
            }
            Some(Offer { seat, kind, .. }) => self.discard(seat, last, kind),
            None => {}
        }
        if (0..KINDS).any(|kind| self.won_on.0[kind] > unseen.0[kind]) {
            return None;
        }
        let mut public = Public::default();
        public.tiles_left = self.tiles_left;
        public.offer = offer;
        for (seat, &void) in public.seats.iter_mut().zip(&outline.voids) {
            seat.void = void;
        }
        let Tracker { mut goals, changes } = self.tracker;
        goals[0] = Goal::default();
        Some(Knowledge {
            seat: 0,
            mode: outline.mode,
            rules: outline.rules,
            dealer: self.order.dealer,
            past: Past::Supposed { held: hand.counts },
            exchange: self.exchange,
            script: self.script,
            changes,
            unseen: unseen.minus(&self.won_on),
            cases: vec![Case { goals, claimer: None }],
            phase: outline.phase(),
            public,
        })
    }
}
