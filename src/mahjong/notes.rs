//! What a log may carry besides the deal: the players' names, and any JSON object.

use super::Mode;

/// The limit on names and notes together, so that no log is written that is too long to read.
pub const MAX_BYTES: usize = 1 << 16;
const MADE_UP_STEPS: &str = "made_up_steps";

/// Why names or notes are refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotesError {
    /// There is not one name for each seat.
    #[error("players needs a name for each of {seats} seats, not {found}")]
    Players {
        /// The number of seats.
        seats: usize,
        /// The number of names.
        found: usize,
    },
    /// They have this many bytes, which is over [`MAX_BYTES`].
    #[error("names and notes have at most {MAX_BYTES} bytes, not {0}")]
    TooLong(usize),
    /// The notes are not a JSON object, for this reason.
    #[error("notes must be a JSON object: {0}")]
    Malformed(String),
}

/// The players' names, and a JSON object of the user's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notes {
    players: Option<Vec<String>>,
    /// Kept as text, so that numbers of any size and the order of keys stay as they were.
    json: Option<String>,
}

/// Valid JSON with no space outside its strings, and so on one line.
fn compact(json: &str) -> String {
    let mut is_quoted = false;
    let mut is_escaped = false;
    let keep = |&symbol: &char| {
        is_quoted ^= symbol == '"' && !is_escaped;
        is_escaped = symbol == '\\' && !is_escaped;
        is_quoted || !symbol.is_ascii_whitespace()
    };
    json.chars().filter(keep).collect()
}

impl Notes {
    pub(crate) fn none() -> &'static Self {
        &Self { players: None, json: None }
    }

    /// Names and notes for a deal in this mode.
    ///
    /// # Errors
    /// Unless there is a name for each seat, `json` is an object, and both fit [`MAX_BYTES`].
    pub fn new(
        mode: Mode,
        players: Option<Vec<String>>,
        json: Option<&str>,
    ) -> Result<Self, NotesError> {
        let seats = mode.seats();
        if let Some(found) = players.as_ref().map(Vec::len).filter(|&found| found != seats) {
            return Err(NotesError::Players { seats, found });
        }
        if let Some(json) = json {
            let object = serde_json::from_str::<serde_json::Map<_, _>>(json);
            object
                .map_err(|error| NotesError::Malformed(base::text::excerpt(&error.to_string())))?;
        }
        let json = json.map(compact).filter(|json| json != "{}");
        match players.iter().flatten().chain(&json).map(String::len).sum() {
            ..=MAX_BYTES => Ok(Self { players, json }),
            bytes => Err(NotesError::TooLong(bytes)),
        }
    }

    /// The names alone, and that so many steps were made up, if any.
    pub(crate) fn with_made_up_steps(&self, steps: usize) -> Self {
        let json = (steps > 0).then(|| format!(r#"{{"{MADE_UP_STEPS}":{steps}}}"#));
        Self { players: self.players.clone(), json }
    }

    /// How many steps at the start of the history nobody played.
    pub(crate) fn made_up_steps(&self) -> usize {
        self.get(MADE_UP_STEPS).and_then(|steps| steps.parse().ok()).unwrap_or(0)
    }

    /// The name of each seat, if any were given.
    pub fn players(&self) -> Option<&[String]> {
        self.players.as_deref()
    }

    /// The object, on one line. An empty one counts as none.
    pub fn json(&self) -> Option<&str> {
        self.json.as_deref()
    }

    /// One note: text as it is, and any other value but null as JSON.
    pub fn get(&self, key: &str) -> Option<String> {
        type Object<'a> = std::collections::HashMap<String, &'a serde_json::value::RawValue>;
        let value = serde_json::from_str::<Object>(self.json()?).ok()?.get(key)?.get();
        serde_json::from_str(value).unwrap_or_else(|_| Some(value.into()))
    }
}
