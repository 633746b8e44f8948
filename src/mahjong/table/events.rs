//! The past of a deal. A table keeps only its actions, and the rest is found by playing them again.

use super::{Phase, Table};
use crate::{Action, Kind, Suit};

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A tile is chosen for the pass of three.
    Give,
    /// A tile of the pass of three arrives.
    Receive,
    /// A void suit is chosen.
    Void,
    /// A tile is taken from the wall.
    Draw,
    /// A tile is given up.
    Discard,
    /// A tile is added to a pung. A `Kong` follows, unless it is robbed.
    Add,
    /// A pung is made.
    Pung,
    /// A kong is made.
    Kong,
    /// A hand wins.
    Win,
}

/// Something that took effect. Passes and outranked claims are actions, but not events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// How many actions had been taken once it had happened.
    pub step: usize,
    /// The seat that it happened to.
    pub seat: usize,
    /// What happened.
    pub kind: EventKind,
    /// `None` only for the choice of a void suit.
    pub tile: Option<Kind>,
    /// The void suit that was chosen.
    pub suit: Option<Suit>,
    /// The other seat that the tile came from.
    pub source: Option<usize>,
}

impl Table {
    /// The table as it was after `count` actions, or now if there have been fewer.
    pub fn at(&self, count: usize) -> Self {
        let mut table = Self::new(self.wall.clone(), self.dealer, self.rules);
        table.notes = self.notes.clone();
        for &(_, action) in self.history.iter().take(count) {
            table.step(action).expect("it was legal the first time");
        }
        table
    }

    /// Shows `visit` the table before each action, with that action.
    pub fn replay(&self, mut visit: impl FnMut(&Self, Action)) {
        let mut table = self.at(0);
        for &(_, action) in &self.history {
            visit(&table, action);
            table.step(action).expect("it was legal the first time");
        }
    }

    /// All that has happened since the tiles were dealt, in order, secrets included.
    pub fn events(&self) -> Vec<Event> {
        let mut table = self.at(0);
        let mut events = Vec::new();
        for &(_, action) in &self.history {
            table.step_noting(action, &mut events);
        }
        events
    }

    /// Plays a legal action, and adds what comes of it.
    fn step_noting(&mut self, action: Action, events: &mut Vec<Event>) {
        let seat = self.player;
        let phase = self.phase();
        let before = self.public;
        let wins = self.wins.len();
        self.step(action).expect("it was legal the first time");
        let step = self.history.len();
        let seats = self.seats();
        let event = |seat, kind, tile, source| Event {
            step,
            seat,
            kind,
            tile: Some(tile),
            suit: None,
            source,
        };
        match action {
            Action::Give(tile) => events.push(event(seat, EventKind::Give, tile, None)),
            Action::Void(suit) => {
                let kind = EventKind::Void;
                let suit = Some(suit);
                events.push(Event { step, seat, kind, tile: None, suit, source: None });
            }
            Action::Discard(tile) => events.push(event(seat, EventKind::Discard, tile, None)),
            Action::Kong(tile) if before.seats[seat].melds.has_pung(tile) => {
                events.push(event(seat, EventKind::Add, tile, None));
            }
            _ => {}
        }
        if phase == Phase::Give && self.phase() != Phase::Give {
            for taker in (0..seats).map(|place| (self.dealer + place) % seats) {
                let giver = (taker + seats - self.pass_distance()) % seats;
                let tiles = self.secrets[giver].given.copies();
                events
                    .extend(tiles.map(|tile| event(taker, EventKind::Receive, tile, Some(giver))));
            }
        }
        for (seat, (old, new)) in before.seats.iter().zip(&self.public.seats).enumerate() {
            for meld in new.melds.iter().filter(|meld| !old.melds.contains(meld)) {
                let kind = if meld.is_kong() { EventKind::Kong } else { EventKind::Pung };
                let source = before.offer.map(|offer| offer.seat).filter(|&source| source != seat);
                events.push(event(seat, kind, meld.kind, source));
            }
        }
        let wins = self.wins[wins..].iter();
        events.extend(wins.map(|win| event(win.seat, EventKind::Win, win.kind, win.source)));
        if self.public.tiles_left < before.tiles_left {
            let tiles = self.wall.tiles();
            let tile = tiles[tiles.len() - before.tiles_left].kind();
            events.push(event(self.player, EventKind::Draw, tile, None));
        }
    }
}
