//! Actions as people type them, where the state of the table supplies what they leave out.

use super::{Stage, Table};
use crate::action::split_verb;
use crate::notation::{parse_suit, parse_tiles};
use crate::{Action, ActionError, Kind};

impl Table {
    /// Plays what `text` says, if that has one meaning, or refuses it and changes nothing. It is an
    /// action, a verb or tile or suit alone, or several tiles to give.
    ///
    /// ```
    /// use mahjong::{Action, Mode, Suit, Table, TableRules, Wall};
    ///
    /// let mut table = Table::new(Wall::shuffled(Mode::FourPlayer, 7), 0, TableRules::default());
    /// table.step_text("万").unwrap();
    /// assert_eq!(table.history(), [(0, Action::Void(Suit::Characters))]);
    /// ```
    pub fn step_text(&mut self, text: &str) -> Result<(), ActionError> {
        let unreadable = match text.parse() {
            Ok(action) => return self.step(action),
            Err(error) => error,
        };
        let (verb, object) = split_verb(text);
        let kinds = parse_tiles(object);
        let action = match (verb, kinds.as_deref()) {
            (Some(verb), Ok([])) if object.is_empty() => self.meaning_of_verb(verb)?,
            (None, Ok(&[kind])) => self.meaning_of_tile(kind)?,
            (Some("win"), Ok(&[kind])) => self.win_on(kind)?,
            (Some("give"), Ok(kinds @ [_, ..])) => return self.give_all(kinds),
            (None, Ok(kinds @ [_, ..])) if self.stage == Stage::Give => {
                return self.give_all(kinds);
            }
            (None, _) => Action::Void(parse_suit(object).map_err(|_| unreadable)?),
            _ => return Err(unreadable),
        };
        self.step(action)
    }

    fn meaning_of_verb(&self, verb: &'static str) -> Result<Action, ActionError> {
        let seat = self.player().ok_or(ActionError::Over)?;
        let named = |action: &Action| action.verb() == verb;
        let offered = self.public.offer.map(|offer| offer.kind);
        let claim = offered
            .and_then(|kind| [Action::Pung(kind), Action::Kong(kind)].into_iter().find(named));
        let mut fitting = self.legal.iter().filter(named);
        match (fitting.next(), fitting.next()) {
            (Some(action), None) => Ok(action),
            (Some(example), Some(_)) => Err(ActionError::Ambiguous(example)),
            _ => claim.ok_or(ActionError::NoneLegal { seat, verb }),
        }
    }

    /// With no legal meaning, the likeliest, whose refusal will say why.
    fn meaning_of_tile(&self, kind: Kind) -> Result<Action, ActionError> {
        let is_offered = self.public.offer.is_some_and(|offer| offer.kind == kind);
        let mut fitting = (self.legal.iter())
            .filter(|&action| action.kind() == Some(kind) || action == Action::Win && is_offered);
        match (fitting.next(), fitting.next(), self.stage) {
            (Some(action), None, _) => Ok(action),
            (Some(one), Some(other), _) => Err(ActionError::TwoMeanings(one, other)),
            (.., Stage::Give) => Ok(Action::Give(kind)),
            _ => Ok(Action::Discard(kind)),
        }
    }

    fn win_on(&self, kind: Kind) -> Result<Action, ActionError> {
        self.check(Action::Win)?;
        let tile = match self.stage {
            Stage::Turn(turn) => Some(self.own_tile(turn)),
            _ => self.public.offer.map(|offer| offer.kind),
        };
        let other = ActionError::OtherTile { seat: self.player, kind };
        if tile == Some(kind) { Ok(Action::Win) } else { Err(other) }
    }

    fn give_all(&mut self, kinds: &[Kind]) -> Result<(), ActionError> {
        self.check(Action::Give(kinds[0]))?;
        let seat = self.player;
        let found = kinds.len();
        let left = 3 - self.secrets[seat].given.total();
        if found > left {
            return Err(ActionError::TooManyGiven { seat, left, found });
        }
        let mut after = self.clone();
        kinds.iter().try_for_each(|&kind| after.step(Action::Give(kind)))?;
        *self = after;
        Ok(())
    }
}
