//! A table as JSON: how it began, and every action since. Reading a log replays it.
//!
//! Version 2 adds house rules, names and notes. A deal with none of those is written as version 1.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::notes::{Notes, NotesError};
use super::pattern::{Fans, Pattern};
use super::rules::{PassDirection, TooManyFan};
use super::{ActionError, Mode, Table, TableRules, Tile, TileError, Wall};
use base::text::excerpt;

const FORMAT: &str = "pieceworks.mahjong.table";
/// The longest log that is read. A whole deal takes about 3 kB.
pub const MAX_BYTES: usize = 1 << 20;

/// Why a log cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    /// It has this many bytes, which is over [`MAX_BYTES`].
    #[error("a table log has at most {limit} bytes, not {0}", limit = MAX_BYTES)]
    TooLong(usize),
    /// It is not JSON of this format, for this reason.
    #[error("not a table log: {0}")]
    Malformed(String),
    /// It has a version that this release does not read.
    #[error("this log has version {0}, but this release reads versions 1 and 2")]
    Version(u64),
    /// Its version, and how its fields differ from that version's.
    #[error("not a table log of version {0}: {1}")]
    Fields(u64, String),
    /// Its rules name a pattern that does not exist.
    #[error("the log's rules give fan for {0:?}, which is not a pattern")]
    Pattern(String),
    /// Its rules let a hand be worth too much.
    #[error("in the log's rules: {0}")]
    Rules(#[from] TooManyFan),
    /// Its names or notes are at fault.
    #[error("in the log: {0}")]
    Notes(#[from] NotesError),
    /// Its wall is not the set of its mode.
    #[error("in the log's wall: {0}")]
    Wall(#[from] TileError),
    /// Its wall is not the one that this seed deals.
    #[error("the log's wall is not the one that its seed, {0}, deals")]
    Seed(u64),
    /// Its dealer is no seat.
    #[error("the log's dealer, {0}, is not a seat in its mode")]
    Dealer(usize),
    /// An action is by a seat that is not to act.
    #[error("the log's actions[{index}] is by seat {logged}, but seat {player} is to act")]
    Seat {
        /// The place of the action, from 0.
        index: usize,
        /// The seat that the log gives.
        logged: usize,
        /// The seat to act.
        player: usize,
    },
    /// An action cannot be read, or is not legal.
    #[error("the log's actions[{index}]: {cause}")]
    Action {
        /// The place of the action, from 0.
        index: usize,
        /// What is wrong with it.
        cause: ActionError,
    },
}

/// Read first, so that a later version is named as such whatever else has changed.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object with a format and a version")]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Log {
    format: String,
    version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    players: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    notes: Option<Box<RawValue>>,
    mode: Mode,
    rules: Rules,
    dealer: usize,
    seed: Option<u64>,
    wall: Vec<i64>,
    actions: Vec<(usize, String)>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// [`TableRules`] as a log has them: a house rule appears only if it is in play.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
    fan_cap: u8,
    pass_three: bool,
    self_draw_doubles: bool,
    kong_to_winner: bool,
    late_kong_paid: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    fan: BTreeMap<String, u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    min_fan_on_discard: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pass_direction: PassDirection,
    #[serde(default, skip_serializing_if = "is_default")]
    blood_river: bool,
}

impl Rules {
    fn of(rules: &TableRules) -> Self {
        Self {
            fan_cap: rules.fan_cap,
            pass_three: rules.pass_three,
            self_draw_doubles: rules.self_draw_doubles,
            kong_to_winner: rules.kong_to_winner,
            late_kong_paid: rules.late_kong_paid,
            fan: rules.fan.changes().map(|(pattern, fan)| (pattern.name().into(), fan)).collect(),
            min_fan_on_discard: rules.min_fan_on_discard,
            pass_direction: rules.pass_direction,
            blood_river: rules.blood_river,
        }
    }

    fn has_house_rules(&self) -> bool {
        !self.fan.is_empty()
            || self.min_fan_on_discard > 0
            || self.pass_direction != PassDirection::Next
            || self.blood_river
    }

    fn read(self) -> Result<TableRules, LogError> {
        let mut fan = Fans::default();
        for (name, worth) in self.fan {
            fan[Pattern::named(&name).ok_or_else(|| LogError::Pattern(excerpt(&name)))?] = worth;
        }
        let rules = TableRules {
            fan_cap: self.fan_cap,
            pass_three: self.pass_three,
            self_draw_doubles: self.self_draw_doubles,
            kong_to_winner: self.kong_to_winner,
            late_kong_paid: self.late_kong_paid,
            fan,
            min_fan_on_discard: self.min_fan_on_discard,
            pass_direction: self.pass_direction,
            blood_river: self.blood_river,
        };
        Ok(rules.checked()?)
    }
}

impl TableRules {
    /// The `rules` of a log.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Rules::of(self)).expect("numbers and text always serialise")
    }
}

impl Table {
    /// The log of the deal so far, on one line.
    pub fn to_json(&self) -> String {
        let rules = Rules::of(self.rules());
        let notes = self.notes();
        let raw = |json: &str| RawValue::from_string(json.into()).expect("notes are checked JSON");
        let log = Log {
            format: FORMAT.into(),
            version: if rules.has_house_rules() || notes != Notes::none() { 2 } else { 1 },
            players: notes.players().map(<[_]>::to_vec),
            notes: notes.json().map(raw),
            mode: self.mode(),
            rules,
            dealer: self.dealer(),
            seed: self.wall().seed(),
            wall: self.wall().tiles().iter().map(|tile| tile.id().into()).collect(),
            actions: self.history().iter().map(|&(seat, a)| (seat.into(), a.to_string())).collect(),
        };
        serde_json::to_string(&log).expect("numbers, text and lists always serialise")
    }

    /// Replays a log.
    ///
    /// # Errors
    /// If it is not a log of a known version, or its wall or any action breaks the rules.
    pub fn from_json(json: &[u8]) -> Result<Self, LogError> {
        if json.len() > MAX_BYTES {
            return Err(LogError::TooLong(json.len()));
        }
        if json.trim_ascii_start().starts_with(b"[") {
            let cause =
                "it begins with '[', but a log is one JSON object, and a file has one a line";
            return Err(LogError::Malformed(cause.into()));
        }
        let malformed = |error: serde_json::Error| LogError::Malformed(excerpt_of(&error));
        let Header { format, version } = serde_json::from_slice(json).map_err(malformed)?;
        if format != FORMAT {
            let found = excerpt(&format);
            return Err(LogError::Malformed(format!("its format is {found:?}, not {FORMAT:?}")));
        }
        if !matches!(version, 1 | 2) {
            return Err(LogError::Version(version));
        }
        let log = serde_json::from_slice::<Log>(json);
        log.map_err(|error| LogError::Fields(version, excerpt_of(&error)))?.replay()
    }
}

/// The parser's message, which quotes whatever it did not expect, kept short.
fn excerpt_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, place)) if cause.len() > 400 => format!("{} at line {place}", excerpt(cause)),
        _ => message.replace(" at line 1 column ", " at column "),
    }
}

impl Log {
    fn replay(self) -> Result<Table, LogError> {
        let tiles = self.wall.into_iter().map(Tile::try_from).collect::<Result<_, _>>()?;
        let mut wall = Wall::new(self.mode, tiles)?;
        if let Some(seed) = self.seed {
            let seeded = Wall::shuffled(self.mode, seed);
            if seeded.tiles() != wall.tiles() {
                return Err(LogError::Seed(seed));
            }
            wall = seeded;
        }
        if self.dealer >= self.mode.seats() {
            return Err(LogError::Dealer(self.dealer));
        }
        let mut table = Table::new(wall, self.dealer, self.rules.read()?);
        let notes = self.notes.as_deref().map(RawValue::get);
        table.set_notes(Notes::new(self.mode, self.players, notes)?);
        for (index, (logged, text)) in self.actions.into_iter().enumerate() {
            if let Some(player) = table.player().filter(|&player| player != logged) {
                return Err(LogError::Seat { index, logged, player });
            }
            let played = text.parse().and_then(|action| table.step(action));
            played.map_err(|cause| LogError::Action { index, cause })?;
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    #[test]
    fn a_log_with_any_byte_changed_is_refused_or_is_another_deal() {
        let rules = TableRules { pass_three: true, ..TableRules::default() };
        let mut table = Table::new(Wall::shuffled(Mode::FourPlayer, 1), 2, rules);
        let mut rng = Rng::new(0);
        while let Some(action) = {
            let legal = table.legal_actions();
            legal.iter().nth(rng.below(legal.len()))
        } {
            table.step(action).unwrap();
        }
        let log = table.to_json().into_bytes();
        assert_eq!(Table::from_json(&log).as_ref(), Ok(&table));
        for place in 0..log.len() {
            let mut changed = log.clone();
            changed[place] ^= 1;
            assert_ne!(Table::from_json(&changed).as_ref(), Ok(&table), "byte {place}");
        }
    }
}
