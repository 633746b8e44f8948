//! The tags that the sites' exports, and our own tables, give under other names.

use super::numbers::Number;
use frame::nested::{as_json, members, text_of};
use input::decode;
use pgn::{Date, Rows, TimeControl, without_zero_decimals};

/// What a column, or a value nested in one, can say of a game. Some have a side: White is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    /// The value of a tag, as it is.
    Tag(&'static str),
    /// The same, unless the row is a whole PGN game, which has its own start.
    Start,
    PlayerId(usize),
    ComputerLevel(usize),
    /// chess.com's word for how a side fared.
    Outcome(usize),
    Winner,
    Status,
    Id,
    Speed,
    Arena,
    BaseSeconds,
    Increment,
    /// Minutes, a plus and seconds.
    IncrementCode,
    Moment,
    Clocks,
    Analysis,
    /// The message of a bad game in one of our tables.
    Error,
    /// It holds others.
    Object,
}

/// A name in lower case and without separators, so that `players.white.rating`, `white_rating` and
/// `whiteRating` come to the same.
fn push_key(key: &mut String, name: &str) {
    key.extend(
        name.chars().filter(char::is_ascii_alphanumeric).map(|one| one.to_ascii_lowercase()),
    );
}

impl Field {
    pub fn of_column(name: &str) -> Option<Self> {
        let mut key = String::new();
        push_key(&mut key, name);
        Self::of_key(&key)
    }

    fn of_key(key: &str) -> Option<Self> {
        let own = key.strip_prefix("players").unwrap_or(key);
        if let Some((side, rest)) = [(0, "white"), (1, "black")]
            .into_iter()
            .find_map(|(side, name)| Some((side, own.strip_prefix(name)?)))
        {
            return Some(match rest {
                "" | "user" => Self::Object,
                "name" | "username" | "player" => Self::Tag(["White", "Black"][side]),
                "rating" => Self::Tag(["WhiteElo", "BlackElo"][side]),
                "ratingdiff" => Self::Tag(["WhiteRatingDiff", "BlackRatingDiff"][side]),
                "usertitle" => Self::Tag(["WhiteTitle", "BlackTitle"][side]),
                "id" | "userid" => Self::PlayerId(side),
                "ailevel" => Self::ComputerLevel(side),
                "result" => Self::Outcome(side),
                _ => return None,
            });
        }
        Some(match key {
            "players" | "clock" | "opening" | "variant" => Self::Object,
            "openingeco" => Self::Tag("ECO"),
            "openingname" => Self::Tag("Opening"),
            "variantkey" => Self::Tag("Variant"),
            "initialfen" | "initialsetup" | "startfen" | "startingfen" => Self::Start,
            "winner" => Self::Winner,
            "status" | "victorystatus" => Self::Status,
            "id" => Self::Id,
            "speed" => Self::Speed,
            "tournament" | "arenatour" | "arenatourid" => Self::Arena,
            "clockinitial" | "baseseconds" => Self::BaseSeconds,
            "clockincrement" | "incrementseconds" => Self::Increment,
            "incrementcode" => Self::IncrementCode,
            "createdat" | "datetime" => Self::Moment,
            "clocks" => Self::Clocks,
            "analysis" => Self::Analysis,
            "error" => Self::Error,
            _ => return None,
        })
    }
}

/// The fields of one row.
#[derive(Default)]
pub struct Fields {
    text: String,
    found: Vec<(Field, std::ops::Range<usize>)>,
    /// Whether it has Lichess's `players`.
    is_lichess: bool,
}

impl Fields {
    pub fn clear(&mut self) {
        self.text.clear();
        self.found.clear();
        self.is_lichess = false;
    }

    pub fn get(&self, wanted: Field) -> Option<&str> {
        self.found.iter().find(|found| found.0 == wanted).map(|found| &self.text[found.1.clone()])
    }

    /// Takes the value of a column, and returns whether it said anything.
    pub fn add(&mut self, column: &str, field: Field, value: &[u8]) -> bool {
        self.is_lichess |= column.starts_with("players");
        (field != Field::Object || value.starts_with(b"{"))
            && self.add_text(column, field, &decode(value))
    }

    fn add_text(&mut self, column: &str, field: Field, value: &str) -> bool {
        let count = self.found.len();
        let fits = match field {
            Field::Analysis => {
                value.contains('{') && (value.contains("eval") || value.contains("mate"))
            }
            _ => field != Field::Object,
        };
        if fits {
            let is_name = matches!(field, Field::Tag("White" | "Black") | Field::PlayerId(_));
            let value = if is_name { value.trim() } else { without_zero_decimals(value.trim()) };
            self.text.push_str(value);
            self.found.push((field, self.text.len() - value.len()..self.text.len()));
        } else if field == Field::Object {
            let mut key = String::with_capacity(32);
            push_key(&mut key, column);
            if self.add_members(&mut key, value).is_err() {
                _ = self.add_members(&mut key, &as_json(value));
            }
        }
        self.found.len() > count
    }

    fn add_members(&mut self, key: &mut String, json: &str) -> serde_json::Result<()> {
        members(json, |name, value| {
            let length = key.len();
            push_key(key, name);
            match Field::of_key(key).filter(|_| key.len() > length).zip(text_of(value)) {
                Some((Field::Object, object)) => _ = self.add_members(key, &object),
                Some((field, value)) => _ = self.add_text("", field, &value),
                None => {}
            }
            key.truncate(length);
        })
    }

    fn result(&self, row: &Rows) -> Option<&'static str> {
        const DRAWS: [&str; 9] = [
            "draw",
            "stalemate",
            "agreed",
            "repetition",
            "insufficient",
            "50move",
            "timevsinsufficient",
            "insufficientmaterialclaim",
            "tie",
        ];
        let is = |value: Option<&str>, word: &str| {
            value.is_some_and(|value| value.eq_ignore_ascii_case(word))
        };
        let winner = self.get(Field::Winner);
        for (side, (color, result)) in [("White", "1-0"), ("Black", "0-1")].into_iter().enumerate()
        {
            let is_named = winner.is_some_and(|winner| row.get(color) == Some(winner.as_bytes()));
            if is(winner, color)
                || is(winner, &color[..1])
                || is(self.get(Field::Outcome(side)), "win")
                || is_named && !is(winner, "black")
            {
                return Some(result);
            }
        }
        let status = self.get(Field::Status);
        // On Lichess, a side that cannot mate does not win on time.
        let is_late = self.is_lichess
            && winner.is_none()
            && (is(status, "outoftime") || is(status, "timeout"));
        let said = [winner, status, self.get(Field::Outcome(0))];
        let is_draw = said.into_iter().any(|value| DRAWS.iter().any(|word| is(value, word)));
        (is_draw || is_late)
            .then_some("1/2-1/2")
            .or_else(|| Some(pgn::GameResult::parse(winner?)?.as_str()))
    }

    fn time_control(&self) -> Option<String> {
        if let Some(base) = self.get(Field::BaseSeconds) {
            let increment = self.get(Field::Increment).unwrap_or("0");
            return Some([base, increment].join("+").replace(',', "."));
        } else if self.get(Field::Speed) == Some("correspondence") {
            return Some("-".into());
        }
        let (minutes, increment) = self.get(Field::IncrementCode)?.split_once('+')?;
        // Kaggle's games write any part of a minute as 0.
        let minutes = minutes.parse::<f64>().ok().filter(|&minutes| minutes > 0.0)?;
        Some(format!("{}+{increment}", 60.0 * minutes))
    }

    /// The date and the time, from a number or from text.
    fn moment(&self) -> Option<(Date, Option<String>)> {
        let text = self.get(Field::Moment)?;
        if let moment @ Some(_) = Number::parse(text).and_then(|number| number.moment()) {
            return moment;
        }
        let days = Date::range(text).filter(|days| days.start() == days.end())?;
        let time = text.get(11..19).filter(|_| {
            matches!(&text[19..], "" | "Z" | "+00:00" | "+00") || text[19..].starts_with('.')
        });
        Some((*days.start(), time.or((text.len() == 10).then_some("00:00:00")).map(Into::into)))
    }

    /// The control that the columns give, where the row's own tag says otherwise.
    fn edited_time_control(&self, row: &Rows) -> Option<String> {
        self.get(Field::BaseSeconds)?;
        let text = self.time_control()?;
        let given = TimeControl::parse(&text)?;
        let own = row.get("TimeControl").and_then(|tag| TimeControl::parse(&decode(tag)));
        let has_increment = self.get(Field::Increment).is_some();
        match own {
            Some(own) if !has_increment && own.base != given.base => {
                Some(format!("{}+{}", given.base, own.increment))
            }
            Some(own)
                if !has_increment || [own.base, own.increment] == [given.base, given.increment] =>
            {
                None
            }
            _ => Some(text),
        }
    }

    pub fn is_lichess(&self) -> bool {
        self.is_lichess
    }

    /// Gives the open row the tags that it lacks. With `is_whole`, it has all its own but its result.
    pub fn add_tags(&self, row: &mut Rows, is_whole: bool, has_start: bool) {
        let add = |row: &mut Rows, name: &str, value: Option<&str>| {
            if let Some(value) = value.filter(|_| row.get(name).is_none()) {
                row.push(name, value.as_bytes());
            }
        };
        if self.found.is_empty() {
            return;
        }
        if is_whole && let Some(control) = self.edited_time_control(row) {
            row.set("TimeControl", control.as_bytes());
        } else if !is_whole {
            for (field, value) in &self.found {
                if let Field::Tag(name) = field {
                    add(row, name, Some(&self.text[value.clone()]));
                }
            }
            for (side, name) in ["White", "Black"].into_iter().enumerate() {
                let computer = self
                    .get(Field::ComputerLevel(side))
                    .map(|level| format!("lichess AI level {level}"));
                add(row, name, self.get(Field::PlayerId(side)).or(computer.as_deref()));
            }
            add(row, "TimeControl", self.time_control().as_deref());
            if let Some((date, time)) = self.moment() {
                add(row, "UTCDate", Some(&date.to_string()));
                add(row, "UTCTime", time.as_deref());
            }
            if self.is_lichess {
                add(
                    row,
                    "Site",
                    self.get(Field::Id).map(|id| ["https://lichess.org/", id].concat()).as_deref(),
                );
                add(row, "Event", self.get(Field::Arena).map(|_| "Arena tournament"));
                let termination = self.get(Field::Status).and_then(termination);
                add(row, "Termination", termination);
            }
        }
        if !has_start && let Some(fen) = self.get(Field::Start).filter(|fen| fen.contains('/')) {
            row.set("SetUp", b"1");
            row.set("FEN", fen.as_bytes());
        }
        add(row, "Result", self.result(row));
    }
}

/// As Lichess's own PGN has it.
fn termination(status: &str) -> Option<&'static str> {
    Some(match status {
        "mate" | "resign" | "draw" | "stalemate" | "variantEnd" => "Normal",
        "outoftime" | "timeout" => "Time forfeit",
        "aborted" | "noStart" => "Abandoned",
        "cheat" => "Rules infraction",
        _ => return None,
    })
}
