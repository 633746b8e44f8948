//! All that one seat has seen of a deal, and what follows from it for each other hand.

use super::goal::{Goal, Readiness, SeenWin};
use crate::rules::PassDirection;
use crate::table::{Event, EventKind, MAX_SEATS, Payment, Phase, Public, Reason, View};
use crate::{Action, Counts, Kind, Mode, Table, TableRules};

/// Tells apart the turns and the offers of a deal.
pub type Moment = (Phase, usize, usize);

pub fn moment(table: &Table) -> Moment {
    (table.phase(), table.public().tiles_left, table.discard_count())
}

/// A change to the standing tiles of a seat.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// A draw that was seen, or that later play gave away.
    Drew(Kind),
    /// Any other draw, with what is known of the hand before it.
    Hidden {
        held: Counts,
        most_void: u8,
    },
    Lost(Kind, u8),
}

/// The pass of three, once it has been made.
#[derive(Clone, Copy, Debug)]
pub struct Exchange {
    pub distance: usize,
    pub given: Option<Counts>,
    pub received: Option<Counts>,
}

/// What the seat knows of its own past.
pub enum Past {
    /// It has seen the whole deal: the tiles that it was dealt, and every payment.
    Seen { dealt: Counts, payments: Vec<Payment> },
    /// It knows only the tiles that it holds now, and not who has paid what.
    Supposed { held: Counts },
}

pub struct Knowledge {
    pub seat: usize,
    pub mode: Mode,
    pub rules: TableRules,
    pub dealer: usize,
    pub past: Past,
    pub exchange: Option<Exchange>,
    /// The seat's own actions, and those of the others that it saw.
    pub script: Vec<(usize, Moment, Action)>,
    /// The seat's own draws, and all changes to the other hands, in order.
    pub changes: Vec<(usize, Change)>,
    pub unseen: Counts,
    /// The other hands. There are several cases if a fact has several explanations.
    pub cases: Vec<Case>,
    pub phase: Phase,
    pub public: Public,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The goals of the viewer and of an empty seat have no tiles.
    pub goals: [Goal; MAX_SEATS],
    /// The seat that is supposed to be weighing a claim.
    pub claimer: Option<usize>,
}

/// The events that the viewer knows to have happened, whether or not it saw their tiles.
fn known_events(table: &Table, view: &View) -> Vec<Event> {
    let mut events = table.events();
    let is_offer = |event: &Event| matches!(event.kind, EventKind::Discard | EventKind::Add);
    if view.public.offer.is_some() {
        events.truncate(events.iter().rposition(is_offer).map_or(0, |offer| offer + 1));
    }
    // Nothing is known of a tile that another seat has just drawn, so it counts as still in the wall.
    events.pop_if(|event| event.kind == EventKind::Draw && event.seat != view.seat);
    events
}

fn script(table: &Table, view: &View, events: &[Event]) -> Vec<(usize, Moment, Action)> {
    let mut all = Vec::new();
    table.replay(|before, action| all.push((before.player().unwrap_or(0), moment(before), action)));
    let is_seen = |index: usize, (seat, moment, action): (usize, Moment, Action)| match action {
        _ if seat == view.seat || moment.0 == Phase::Turn => true,
        Action::Void(_) => view.public.seats[seat].void.is_some(),
        Action::Give(_) | Action::Pass => false,
        // A claim is seen if it has taken effect, which it does with the last answer.
        _ => {
            let end = index + all[index..].iter().take_while(|answer| answer.1 == moment).count();
            events
                .iter()
                .any(|event| (event.step, event.seat) == (end, seat) && event.source.is_some())
        }
    };
    all.iter()
        .enumerate()
        .filter(|&(index, &entry)| is_seen(index, entry))
        .map(|(_, &e)| e)
        .collect()
}

/// Follows the other hands through the deal.
pub struct Tracker {
    pub goals: [Goal; MAX_SEATS],
    pub changes: Vec<(usize, Change)>,
}

impl Tracker {
    pub fn draw(&mut self, seat: usize, kind: Option<Kind>, kept: Option<Kind>) {
        let goal = &mut self.goals[seat];
        goal.size += 1;
        if let Some(kind) = kind {
            goal.held[kind] += 1;
            goal.most_void += u8::from(Some(kind.suit()) == goal.void);
            return self.changes.push((seat, Change::Drew(kind)));
        }
        if let Some(kind) = kept {
            goal.held[kind] = goal.held[kind].max(1);
        }
        self.changes.push((seat, Change::Hidden { held: goal.held, most_void: goal.most_void }));
        goal.most_void += 1;
    }

    pub fn lose(&mut self, seat: usize, kind: Kind, copies: u8) {
        let goal = &mut self.goals[seat];
        goal.size -= copies;
        goal.held[kind] = goal.held[kind].saturating_sub(copies);
        self.changes.push((seat, Change::Lost(kind, copies)));
    }

    pub fn discard(&mut self, seat: usize, kind: Kind) {
        let goal = &mut self.goals[seat];
        let is_void = Some(kind.suit()) == goal.void;
        goal.most_void = if is_void { goal.most_void - 1 } else { 0 };
        *(if is_void { &mut goal.void_discards } else { &mut goal.choices }) += 1;
        self.lose(seat, kind, 1);
    }

    /// A claimed or concealed kong.
    pub fn kong(&mut self, seat: usize, kind: Kind, copies: u8) {
        for win in &mut self.goals[seat].wins {
            win.declared[kind] += 3;
        }
        self.lose(seat, kind, copies);
    }

    pub fn win(&mut self, seat: usize, win: SeenWin) {
        if win.arrival.self_draw {
            self.lose(seat, win.kind, 1);
        }
        self.goals[seat].most_void = 0;
        self.goals[seat].wins.push(win);
    }

    fn follow(&mut self, table: &Table, events: &[Event], viewer: usize) {
        let rules = table.rules();
        let mut wins = table.wins().iter();
        for (index, event) in events.iter().enumerate() {
            let win = if event.kind == EventKind::Win { wins.next() } else { None };
            let Some(kind) = event.tile else { continue };
            let seat = event.seat;
            let goal = &mut self.goals[seat];
            match event.kind {
                EventKind::Draw if seat == viewer => self.changes.push((seat, Change::Drew(kind))),
                _ if seat == viewer => {}
                EventKind::Receive if event.source == Some(viewer) => goal.held[kind] += 1,
                EventKind::Draw => {
                    let next = events[index + 1];
                    let stood = |then: &Event| then.kind == EventKind::Kong;
                    let is_told = next.kind == EventKind::Add
                        && events.get(index + 2).is_some_and(stood)
                        && !rules.late_kong_paid;
                    // Whether an added kong is paid tells whether its tile is the one just drawn.
                    let is_shown = next.kind == EventKind::Win
                        || !goal.wins.is_empty()
                        || is_told && next.tile == Some(kind);
                    self.draw(seat, Some(kind).filter(|_| is_shown), next.tile.filter(|_| is_told));
                }
                EventKind::Discard => self.discard(seat, kind),
                EventKind::Add => self.lose(seat, kind, 1),
                EventKind::Pung => self.lose(seat, kind, 2),
                EventKind::Kong if index == 0 || events[index - 1].kind != EventKind::Add => {
                    self.kong(seat, kind, if event.source.is_some() { 3 } else { 4 });
                }
                _ => {}
            }
            if let Some(win) = win.filter(|_| seat != viewer) {
                let melds = table.at(event.step).public().seats[seat].melds;
                let arrival = win.arrival;
                let value = Some(rules.value(win.score.fan()));
                self.win(
                    seat,
                    SeenWin { kind, arrival, value, melds, declared: Counts::default() },
                );
            }
        }
    }
}

impl Knowledge {
    pub fn new(table: &Table, seat: usize) -> Self {
        let view = table.view(seat);
        let mode = table.mode();
        let rules = *table.rules();
        let events = known_events(table, &view);
        let goals = std::array::from_fn(|other| {
            let shown = &view.public.seats[other];
            let size = 13 + u8::from(other == view.dealer);
            let size = if other == seat || other >= mode.seats() { 0 } else { size };
            Goal::new(size, mode, shown.melds, shown.void)
        });
        let mut tracker = Tracker { goals, changes: Vec::new() };
        tracker.follow(table, &events, seat);
        let received = events.iter().filter(|e| (e.kind, e.seat) == (EventKind::Receive, seat));
        let received = Counts::of(received.filter_map(|event| event.tile)).unwrap_or_default();
        let exchange = Exchange {
            distance: table.pass_distance(),
            given: Some(view.own.given),
            received: Some(received),
        };
        let mut knowledge = Self {
            seat,
            mode,
            rules,
            dealer: view.dealer,
            past: Past::Seen {
                dealt: table.at(0).hand(seat).counts(),
                payments: view.payments.to_vec(),
            },
            exchange: Some(exchange).filter(|_| received.total() > 0),
            script: script(table, &view, &events),
            changes: tracker.changes,
            unseen: view.unseen(),
            cases: Vec::new(),
            phase: view.phase,
            public: *view.public,
        };
        let case = Case { goals: tracker.goals, claimer: None };
        knowledge.cases = match view.phase {
            Phase::Over => knowledge.settlements(case, view.payments, view.hand.shanten() == 0),
            Phase::Wait => knowledge.reasons_to_wait(case, table),
            _ => vec![case],
        };
        knowledge
    }

    /// How many seats on the pass goes, if a wall's roll has to say so and the seat knows.
    pub fn roll(&self) -> Option<usize> {
        let exchange = self.exchange.filter(|_| self.rules.pass_direction == PassDirection::Seeded);
        exchange.map(|exchange| exchange.distance)
    }

    /// The payments at the end of the wall tell who was ready, or only that all were alike.
    fn settlements(&self, case: Case, payments: &[Payment], is_ready: bool) -> Vec<Case> {
        let seats = &self.public.seats[..self.mode.seats()];
        let mut waiting: Vec<_> = (0..seats.len()).filter(|&s| seats[s].won_on.is_none()).collect();
        if waiting.len() < 2 && !self.rules.blood_river {
            return vec![case];
        }
        let paid = |reason| payments.iter().filter(move |payment| payment.reason == reason);
        let is_viewer_in = waiting.contains(&self.seat);
        let alike: &[bool] = if paid(Reason::KongRefunded).next().is_some() {
            &[false]
        } else if waiting.iter().any(|&seat| seats[seat].kong_income != [0; MAX_SEATS]) {
            &[true]
        } else if is_viewer_in {
            &[is_ready]
        } else {
            &[false, true]
        };
        waiting.retain(|&seat| seat != self.seat);
        let settled = |&are_ready: &bool| {
            let mut case = case.clone();
            for &seat in &waiting {
                let income = paid(Reason::NotReady).find(|paid| usize::from(paid.payee) == seat);
                case.goals[seat].readiness = match (income, paid(Reason::NotReady).next()) {
                    (Some(income), _) => Readiness::Ready(Some(income.points)),
                    (None, None) if are_ready => Readiness::Ready(None),
                    _ => Readiness::Unready,
                };
            }
            case
        };
        alike.iter().map(settled).collect()
    }

    /// A seat that is kept from claiming or drawing knows that another one can claim the tile.
    fn reasons_to_wait(&self, case: Case, table: &Table) -> Vec<Case> {
        let Some(offer) = self.public.offer else { return vec![case] };
        let seats = self.mode.seats();
        let order: Vec<_> = (1..seats)
            .map(|place| (offer.seat + place) % seats)
            .filter(|&seat| !self.public.seats[seat].has_left)
            .collect();
        let place = order.iter().position(|&seat| seat == self.seat);
        let answer = self.script.last().filter(|entry| entry.1.0 == Phase::Claim).map(|e| e.2);
        let next = if offer.robbing { offer.seat } else { order[0] };
        let would_show = next == self.seat || self.public.tiles_left == 0;
        let claimers = match (place, answer) {
            (Some(place), None) if table.has_yet_to_answer(self.seat) => &order[..place],
            (Some(place), Some(answer)) if would_show || answer != Action::Pass => {
                &order[place + 1..]
            }
            (_, None) if would_show => &order[..],
            _ => return vec![case],
        };
        let mut cases = Vec::new();
        for &seat in claimers.iter().filter(|&&seat| seat != self.seat) {
            if case.goals[seat].void == Some(offer.kind.suit()) {
                continue;
            }
            let mut winner = Case { claimer: Some(seat), ..case.clone() };
            let mut holder = winner.clone();
            let goal = &mut holder.goals[seat];
            let needed = if goal.wins.is_empty() { 2 } else { 3 };
            goal.held[offer.kind] = goal.held[offer.kind].max(needed);
            if !offer.robbing {
                cases.push(holder);
            }
            winner.goals[seat].readiness = Readiness::WaitsOn(offer.kind);
            cases.push(winner);
        }
        cases
    }
}
