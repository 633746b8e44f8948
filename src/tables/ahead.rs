//! Finding the columns of a text that has no header, where any row may be the first to have a key.

use std::collections::HashSet;

use frame::JsonBatch;
use frame::cells::{LayoutError, is_named};
use input::ReadError;
use pgn::MAX_TAGS;

/// How much is held in the search for a key.
const MOST_BYTES: usize = 64 << 20;
/// What a row takes besides its text.
const ROW_BYTES: usize = 64;

/// Some rows that can be held.
pub trait Held {
    /// The length of each.
    fn lengths(&self) -> impl Iterator<Item = usize>;
}

impl Held for JsonBatch {
    fn lengths(&self) -> impl Iterator<Item = usize> {
        self.rows().map(|(row, _)| row.len())
    }
}

/// The first batches of a source, and the keys that their rows have.
pub struct Ahead<B> {
    pub batches: Vec<Result<B, ReadError>>,
    pub keys: KeyList,
    is_cut_short: bool,
}

/// Keys in the order of their coming.
#[derive(Default)]
pub struct KeyList {
    pub names: Vec<String>,
    known: HashSet<String>,
    wanted: Vec<String>,
    /// What is wrong with the first row that could not be read.
    fault: Option<String>,
}

impl KeyList {
    pub fn add(&mut self, key: &str) {
        let is_wanted = || self.wanted.iter().any(|name| is_named(key, name));
        if !self.known.contains(key) && (self.names.len() < MAX_TAGS || is_wanted()) {
            self.known.insert(key.into());
            self.names.push(key.into());
        }
    }

    pub fn fail(&mut self, line: u64, error: &serde_json::Error) {
        self.fault.get_or_insert_with(|| format!("the JSON on line {line} is no row: {error}"));
    }

    fn has_all(&self) -> bool {
        self.wanted.iter().all(|name| self.names.iter().any(|key| is_named(key, name)))
    }
}

impl<B: Held> Ahead<B> {
    /// Reads until each of the `wanted` keys has come. `survey` adds those of a batch, and says
    /// whether it has otherwise seen enough.
    pub fn read(
        name: &str,
        source: impl Iterator<Item = Result<B, ReadError>>,
        wanted: Vec<String>,
        mut survey: impl FnMut(&B, &mut KeyList) -> bool,
    ) -> Result<Self, ReadError> {
        let mut keys = KeyList { wanted, ..KeyList::default() };
        let mut batches = Vec::new();
        let mut size = 0;
        for batch in source {
            let goes_on = batch.as_ref().is_ok_and(|batch| {
                size += batch.lengths().map(|length| length + ROW_BYTES).sum::<usize>();
                !(survey(batch, &mut keys) && keys.has_all())
            });
            batches.push(batch);
            if let Some(fault) = keys.fault.take().filter(|_| keys.names.is_empty()) {
                return Err(ReadError::malformed(name, fault));
            } else if !goes_on || size >= MOST_BYTES {
                break;
            }
        }
        Ok(Self { batches, keys, is_cut_short: size >= MOST_BYTES })
    }

    pub fn has_rows(&self) -> bool {
        self.batches.iter().flatten().any(|batch| batch.lengths().next().is_some())
    }

    /// As the error of the source `name`.
    pub fn refusal(&self, name: &str, fault: LayoutError) -> ReadError {
        if self.is_cut_short && matches!(fault, LayoutError::Missing { .. }) {
            ReadError::malformed(name, format!("{fault}. {}", limit()))
        } else {
            fault.of_source(name)
        }
    }
}

/// What to say of a key that may come too late.
pub fn limit() -> String {
    let most = MOST_BYTES >> 20;
    format!("Keys are sought in {most} MiB of rows: give a later one in the first row too, as null")
}
