//! A table as JSON: how it began, and every action since. Reading a log replays it.

use serde::{Deserialize, Serialize};

use super::{ActionError, Mode, Table, TableRules, Tile, TileError, Wall};
use crate::text::excerpt;

const FORMAT: &str = "pieceworks.mahjong.table";
const VERSION: u64 = 1;
/// A whole deal takes about 3 kB.
pub const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    #[error("a table log has at most {limit} bytes, not {0}", limit = MAX_BYTES)]
    TooLong(usize),
    #[error("not a table log: {0}")]
    Malformed(String),
    #[error("this log has version {0}, but this release reads version 1")]
    Version(u64),
    #[error("in the log's wall: {0}")]
    Wall(#[from] TileError),
    #[error("the log's wall is not the one that its seed, {0}, deals")]
    Seed(u64),
    #[error("the log's dealer, {0}, is not a seat in its mode")]
    Dealer(usize),
    #[error("the log's actions[{index}] is by seat {logged}, but seat {player} is to act")]
    Seat { index: usize, logged: usize, player: usize },
    #[error("the log's actions[{index}]: {cause}")]
    Action { index: usize, cause: ActionError },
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
    mode: Mode,
    rules: TableRules,
    dealer: usize,
    seed: Option<u64>,
    wall: Vec<i64>,
    actions: Vec<(usize, String)>,
}

impl Table {
    pub fn to_json(&self) -> String {
        let log = Log {
            format: FORMAT.into(),
            version: VERSION,
            mode: self.mode(),
            rules: self.rules(),
            dealer: self.dealer(),
            seed: self.wall().seed(),
            wall: self.wall().tiles().iter().map(|tile| tile.id().into()).collect(),
            actions: self.history().iter().map(|&(seat, a)| (seat.into(), a.to_string())).collect(),
        };
        serde_json::to_string(&log).expect("numbers, text and lists always serialise")
    }

    pub fn from_json(json: &[u8]) -> Result<Self, LogError> {
        if json.len() > MAX_BYTES {
            return Err(LogError::TooLong(json.len()));
        }
        let malformed = |error: serde_json::Error| LogError::Malformed(error.to_string());
        let Header { format, version } = serde_json::from_slice(json).map_err(malformed)?;
        if format != FORMAT {
            let found = excerpt(&format);
            return Err(LogError::Malformed(format!("its format is {found:?}, not {FORMAT:?}")));
        }
        if version != VERSION {
            return Err(LogError::Version(version));
        }
        serde_json::from_slice::<Log>(json).map_err(malformed)?.replay()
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
        let mut table = Table::new(wall, self.dealer, self.rules);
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
    use crate::rng::Rng;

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
