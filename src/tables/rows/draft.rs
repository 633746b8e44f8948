//! From the values of one row to the tags and the movetext of a game.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::dates::DateOrder;
use super::moves::{unlisted, with_notes};
use super::names::column_tag;
use super::numbers::Number;
use super::sites::{Field, Fields};
use frame::nested::{as_json, members, text_of};
use input::decode;
use pgn::{Cause, Date, GameResult, MAX_TAGS, PACKED_VERSION, Rows, has_tags, rating};

const TWO_DATES: &str =
    "is a date whose day, month and year could be read in two ways, and counts as unknown";
const NO_DATE: &str = "is a number that shows no one date, and counts as unknown";
const NO_TIME: &str = "is a rounded number, so the time of day counts as unknown";
const NO_RATING: &str = "is a rounded or fractional number, so the rating counts as unknown";

/// The names of the columns that hold the moves and the start.
#[derive(Clone)]
pub struct Columns {
    pub moves: String,
    pub fen: Option<String>,
    /// Whether anything will ask for the games' tags.
    pub has_tags: bool,
}

/// What a column is to its games.
pub enum Role {
    Moves,
    Fen,
    /// A map from names to values, as our own `tags` column is.
    Tags,
    /// A second form of the moves.
    Unused,
    Tag {
        tag: String,
        column: String,
        field: Option<Field>,
    },
}

impl Role {
    /// For a column that was not asked for, among the others of its table.
    pub fn of(column: &str, others: &[String]) -> Self {
        let tag = column_tag(column, others);
        if tag.eq_ignore_ascii_case("tags") {
            return Self::Tags;
        } else if is_named_packed(column) {
            return Self::Unused;
        }
        // A column that is its tag already needs no second reading.
        let is_other = |field: &Field| !matches!(field, Field::Tag(name) if *name == tag);
        let field = Field::of_column(column).filter(is_other);
        Self::Tag { tag, column: column.into(), field }
    }
}

pub fn is_named_packed(column: &str) -> bool {
    column.trim().eq_ignore_ascii_case("packed")
}

/// Whether a column says no more than the tag that it was made from, which is then kept as written.
fn means_the_same(name: &str, tag: &str, column: &str) -> bool {
    match name {
        "Date" => Date::range(tag) == Date::range(column),
        "WhiteElo" | "BlackElo" => rating(tag) == rating(column),
        "Result" => GameResult::parse(tag) == GameResult::parse(column),
        _ => false,
    }
}

/// One row after another. Its map of tags comes before its other values.
pub struct Draft<'a> {
    out: Rows<'a>,
    columns: &'a Columns,
    order: &'a dyn Fn() -> DateOrder,
    fields: Fields,
    moves: Option<Cow<'a, [u8]>>,
    has_map: bool,
    has_fen: bool,
    faults: Vec<(String, Cause)>,
}

impl<'a> Draft<'a> {
    /// If it `is_strict`, bytes that are not UTF-8 are a fault.
    pub fn new(columns: &'a Columns, order: &'a dyn Fn() -> DateOrder, is_strict: bool) -> Self {
        let mut out = Rows::default();
        out.is_strict = is_strict;
        Self {
            out,
            columns,
            order,
            fields: Fields::default(),
            moves: None,
            has_map: false,
            has_fen: false,
            faults: Vec::new(),
        }
    }

    /// Makes it a bad game. `fault` follows "is in a row that".
    pub fn fail(&mut self, fault: &str) {
        self.faults
            .push((self.columns.moves.clone(), Cause::Row(format!("is in a row that {fault}"))));
    }

    pub fn has_too_many_tags(&self) -> bool {
        self.faults.last().is_some_and(|fault| fault.1 == Cause::TooManyTags)
    }

    fn has_room(&mut self) -> bool {
        let has_room = self.out.open_tags().len() < MAX_TAGS;
        if !has_room && !self.has_too_many_tags() {
            self.faults.push(("tags".into(), Cause::TooManyTags));
        }
        has_room
    }

    /// One entry of its map of tags.
    pub fn add_pair(&mut self, name: &str, value: &[u8]) {
        self.has_map = true;
        if self.has_room() {
            self.out.set(name, value);
        }
    }

    /// A map as text: an object, or a list of pairs. False for any other text.
    fn add_map(&mut self, text: &str) -> bool {
        let json = as_json(text);
        let mut add = |name: &str, value: &RawValue| {
            text_of(value).into_iter().for_each(|value| self.add_pair(name, value.as_bytes()));
        };
        if json.starts_with('{') {
            return members(&json, add).is_ok();
        }
        let pair = |item: &'_ RawValue| -> Option<[Box<RawValue>; 2]> {
            let mut values = Vec::new();
            let in_object = members(item.get(), |_, value| values.push(value.to_owned()));
            in_object
                .map_or_else(|_| serde_json::from_str(item.get()).ok(), |()| values.try_into().ok())
        };
        let items: Option<Vec<&RawValue>> = serde_json::from_str(&json).ok();
        let pairs: Option<Vec<_>> = items.and_then(|items| items.into_iter().map(pair).collect());
        pairs
            .iter()
            .flatten()
            .for_each(|[name, value]| add(&text_of(name).unwrap_or_default(), value));
        pairs.is_some()
    }

    /// Returns whether the column's own tag gives way to what is made of it.
    fn add_field(&mut self, tag: &str, column: &str, field: Field, value: &[u8]) -> bool {
        self.fields.add(column, field, value)
            && matches!(tag, "White" | "Black" | "Opening" | "Variant" | "analysis")
    }

    /// As [`Self::add`], for a value that outlives the rows, and so need not be copied.
    #[inline]
    pub fn lend(&mut self, role: &'a Role, value: &'a [u8]) {
        match role {
            Role::Moves if self.moves.is_none() => self.moves = Some(value.into()),
            Role::Tag { tag, column, field } if !(self.has_map || self.has_fen) => {
                if !field.is_some_and(|field| self.add_field(tag, column, field, value)) {
                    self.out.lend(tag, value);
                }
            }
            _ => self.add(role, value, false),
        }
    }

    /// A value that is not null. Unless it `may_repeat`, no other column has its tag.
    pub fn add(&mut self, role: &Role, value: &[u8], may_repeat: bool) {
        match role {
            Role::Moves => self.moves.get_or_insert_default().to_mut().extend_from_slice(value),
            Role::Unused => {}
            Role::Fen => {
                self.has_fen = true;
                self.out.set("SetUp", b"1");
                self.out.set("FEN", value);
            }
            Role::Tags if matches!(value, [b'{' | b'[', ..]) && self.add_map(&decode(value)) => {}
            Role::Tags if value.starts_with(b"{") => self.fail("has tags which cannot be read"),
            Role::Tags => self.out.set("tags", value),
            Role::Tag { tag, column, field } => {
                if field.is_some_and(|field| self.add_field(tag, column, field, value)) {
                    return;
                }
                if !(may_repeat || self.has_map || self.has_fen) {
                    self.out.push(tag, value);
                } else if !self
                    .out
                    .get(tag)
                    .is_some_and(|own| means_the_same(tag, &decode(own), &decode(value)))
                    && self.has_room()
                {
                    self.out.set(tag, value);
                }
            }
        }
    }

    /// Rewrites the dates and ratings that a tag could not have as they are, or notes that it cannot.
    fn mend_tags(&mut self) {
        let is_usual = |[name, value]: [&[u8]; 2]| match name {
            b"Date" | b"UTCDate" => matches!(
                value,
                [b'1' | b'2', b'0'..=b'9', _, _, b'.' | b'-', _, _, b'.' | b'-', ..]
            ),
            b"WhiteElo" | b"BlackElo" => value.len() <= 4 && value.iter().all(u8::is_ascii_digit),
            _ => true,
        };
        if self.out.open_tags().all(|tag| is_usual(tag) || tag[1].starts_with(b"?")) {
            return;
        }
        for name in ["Date", "UTCDate", "WhiteElo", "BlackElo"] {
            let Some(text) = self.out.get(name).map(|text| decode(text).into_owned()) else {
                continue;
            };
            match self.mended(name, &text) {
                Some(Ok(value)) => self.out.set(name, value.as_bytes()),
                Some(Err(cause)) => self.faults.push((text, Cause::Cell(cause))),
                None => {}
            }
        }
    }

    /// `None` for a value that is to stay as it is.
    fn mended(&self, name: &str, text: &str) -> Option<Result<String, &'static str>> {
        if name.ends_with("Elo") {
            rating(text).is_none().then_some(())?;
            let number = Number::parse(text).filter(Number::is_positive)?;
            return Some(number.rating().map(|rating| rating.to_string()).ok_or(NO_RATING));
        } else if Date::range(text).is_some() {
            return None;
        }
        let date = match Number::parse(text) {
            Some(number) => number.moment().map(|(date, _)| date).ok_or(NO_DATE),
            None if name == "Date" => {
                let readings = Date::readings(text)?;
                (self.order)().settle(readings).ok_or(TWO_DATES)
            }
            None => return None,
        };
        Some(date.map(|date| date.to_string()))
    }

    /// Notes a moment that is a number, if the row has got no time from it or from elsewhere.
    fn check_moment(&mut self) {
        if let Some(text) = self.fields.get(Field::Moment)
            && self.out.get("UTCTime").is_none()
            && Date::range(text).is_none()
            && let Some(number) = Number::parse(text)
        {
            let cause = if number.moment().is_some() { NO_TIME } else { NO_DATE };
            self.faults.push((text.into(), Cause::Cell(cause)));
        }
    }

    pub fn end(&mut self, read: &mut dyn FnMut(&Rows)) {
        let has_moves = self.moves.is_some();
        let mut moves = self.moves.take().unwrap_or_default();
        let is_named = is_named_packed(&self.columns.moves);
        let digits = match &*moves {
            [b'0', b'x', digits @ ..] => Some(digits),
            digits @ [b'0', ..] if is_named => Some(digits),
            _ => None,
        };
        if let Some(bytes) = digits.and_then(|digits| hex::decode(digits).ok()) {
            moves = bytes.into();
        }
        let is_packed = is_named || moves.first() == Some(&PACKED_VERSION);
        if is_packed && self.has_fen {
            self.fail("has a packed game, which has its start already: leave out fen=");
        }
        let is_whole = !is_packed && has_tags(&moves);
        // chess.com's `fen` is the last position.
        if is_whole && !self.has_fen && !self.has_map {
            self.out.remove("FEN");
        }
        self.fields.add_tags(&mut self.out, self.has_map, self.has_fen || self.has_map || is_whole);
        self.mend_tags();
        if !self.has_map && !is_whole {
            self.check_moment();
        }
        if let Some(error) =
            self.fields.get(Field::Error).filter(|error| !is_whole && error.contains(", line "))
        {
            self.fail(&format!("was a bad game: {error}"));
        }
        if !has_moves && self.faults.iter().all(|fault| matches!(fault.1, Cause::Cell(_))) {
            self.faults.push((self.columns.moves.clone(), Cause::Row("is null".into())));
        }
        if !(is_whole || is_packed)
            && let Some(plain) = unlisted(&moves)
        {
            moves = plain.into();
        }
        // Only Lichess's clocks are known to be in hundredths of a second.
        let clocks = self.fields.get(Field::Clocks).filter(|_| self.fields.is_lichess());
        let analysis = self.fields.get(Field::Analysis);
        let noted = (!is_packed).then(|| with_notes(&moves, clocks, analysis)).flatten();
        self.out.end(noted.map_or(moves, Cow::Owned), is_packed, std::mem::take(&mut self.faults));
        if self.out.is_full() {
            read(&self.out);
            self.out.clear();
        }
        self.fields.clear();
        self.has_map = false;
        self.has_fen = false;
    }

    /// Counts rows that are not to be read.
    pub fn skip(&mut self, count: usize) {
        self.out.skip(count);
    }

    /// Hands over the last rows.
    pub fn finish(self, read: &mut dyn FnMut(&Rows)) {
        read(&self.out);
    }
}
