//! The tags of a game: their syntax, and the values that have types.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::GameResult;
use super::text::{decode, is_line_end, line_end};
use crate::bytes::{Bytes, find_soon};

/// One `[Name "value"]`, with the value still escaped.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'t> {
    pub name: &'t [u8],
    raw: &'t [u8],
    /// Where the `[` is in the game's text.
    pub at: usize,
}

#[inline(always)]
fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\t')) {
        at += 1;
    }
    at
}

impl<'t> Tag<'t> {
    /// For `[Name "` at `at`: the name, and where the value begins.
    #[inline]
    pub fn opening(text: &'t [u8], at: usize) -> Option<(&'t [u8], usize)> {
        if let Some(bytes @ [b'[', ..]) = text[at..].first_chunk::<16>() {
            let letters =
                Bytes::new(bytes).between(b'a', b'z') | Bytes::new(bytes).between(b'A', b'Z');
            let end = (letters | 1).trailing_ones() as usize;
            if end > 1 && text[at + end..].starts_with(b" \"") {
                return Some((&bytes[1..end], at + end + 2));
            }
        }
        let start = skip_blanks(text, at + 1);
        let in_name = |byte: &&u8| **byte > b'%' && !matches!(byte, b'[' | b']' | b'{' | b'}');
        let length = text.get(start..)?.iter().take(255).take_while(in_name).count();
        let quote = skip_blanks(text, start + length);
        (text[at] == b'[' && length > 0 && text.get(quote) == Some(&b'"'))
            .then(|| (&text[start..start + length], quote + 1))
    }

    /// The tag at `at`, and where it ends.
    ///
    /// Exporters leave quotes and backslashes unescaped. So a value ends at the first unescaped
    /// quote before a `]`, and where the line has no such thing, at an escaped one.
    #[inline]
    pub fn parse(text: &'t [u8], at: usize) -> Option<(Self, usize)> {
        let (name, start) = Self::opening(text, at)?;
        if let Some(length) = find_soon(&text[start..], b'"')
            && let [before, b'"', b']', ..] = text[start + length - 1..]
            && before != b'\\'
        {
            return Some((
                Self { name, raw: &text[start..start + length], at },
                start + length + 2,
            ));
        }
        let (mut next, mut escaped_end) = (start, None);
        while let Some(length) = memchr::memchr3(b'"', b'\n', b'\r', &text[next..]) {
            let quote = next + length;
            if is_line_end(text[quote]) {
                break;
            }
            let bracket = skip_blanks(text, quote + 1);
            let found = (text.get(bracket) == Some(&b']'))
                .then(|| (Self { name, raw: &text[start..quote], at }, bracket + 1));
            let escaped =
                text[start..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
            match (found, escaped_end) {
                (Some(_), _) if escaped => escaped_end = found,
                (Some(_), _) => return found,
                // The quote opens the value of the next tag on the line.
                (None, Some((_, end))) if !escaped && text[skip_blanks(text, end)] == b'[' => break,
                (None, _) => {}
            }
            next = quote + 1;
        }
        escaped_end
    }

    /// The tag as written, or the rest of the line if it is malformed.
    pub fn written(text: &'t [u8], at: usize) -> &'t [u8] {
        &text[at..Self::parse(text, at).map_or_else(|| line_end(text, at), |(_, end)| end)]
    }

    #[inline]
    pub fn value(&self) -> Cow<'t, str> {
        let value = decode(self.raw);
        if !self.raw.contains(&b'\\') {
            return value;
        }
        let (mut unescaped, mut symbols) = (String::new(), value.chars().peekable());
        while let Some(symbol) = symbols.next() {
            let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
            unescaped.push(escaped.unwrap_or(symbol));
        }
        unescaped.into()
    }
}

/// In the order written, with no name twice.
#[derive(Clone, Debug, Default)]
pub struct Tags<'t>(pub(super) Vec<Tag<'t>>);

/// A time control's first period, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    pub base: f64,
    pub increment: f64,
}

impl<'t> Tags<'t> {
    /// Names match in either case.
    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<&Tag<'t>> {
        let mut alike = self.0.iter().filter(|tag| tag.name.eq_ignore_ascii_case(name.as_bytes()));
        let first = alike.next()?;
        Some(if first.name == name.as_bytes() {
            first
        } else {
            alike.find(|tag| tag.name == name.as_bytes()).unwrap_or(first)
        })
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Cow<'t, str>> {
        self.find(name).map(Tag::value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cow<'t, str>, Cow<'t, str>)> {
        self.0.iter().map(|tag| (decode(tag.name), tag.value()))
    }

    /// The rating of White or of Black. Exporters write 0 for an unknown one.
    pub fn elo(&self, white: bool) -> Option<i32> {
        self.get(if white { "WhiteElo" } else { "BlackElo" })?
            .trim()
            .parse()
            .ok()
            .filter(|&elo| elo > 0)
    }

    pub fn result(&self) -> Option<GameResult> {
        GameResult::parse(self.get("Result")?.trim())
    }

    /// The days on which the game may have been played. Old Lichess dumps have only `UTCDate`.
    pub fn dates(&self) -> Option<RangeInclusive<Date>> {
        ["Date", "UTCDate"].into_iter().find_map(|name| Date::range(self.get(name)?.trim()))
    }

    /// Reads `300+3`, `600` and `40/5400+30:1800+30`.
    pub fn time_control(&self) -> Option<TimeControl> {
        let text = self.get("TimeControl")?;
        let number = |text: &str| {
            text.bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
                .then(|| text.parse().ok())?
        };
        let period = match text.trim().split_once('/') {
            Some((moves, rest)) => number(moves).and(rest.split(':').next())?,
            None => text.trim(),
        };
        let (base, increment) = period.split_once('+').unwrap_or((period, "0"));
        Some(TimeControl { base: number(base.trim())?, increment: number(increment.trim())? })
    }
}

/// Days since 1970-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(pub i32);

impl Date {
    /// The first day of a month. Month 13 is the next January.
    fn first_of(year: i32, month: i32) -> i32 {
        // Years are counted from March, which puts the leap day last.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
    }

    /// The days that `2024.05.17`, `2024-05-??` or `2024` can mean. A date that does not begin with
    /// its year is ambiguous, and gives `None`.
    pub fn range(text: &str) -> Option<RangeInclusive<Self>> {
        let mut fields = text.splitn(3, ['.', '-', '/']);
        let year =
            fields.next().filter(|year| year.len() == 4)?.parse().ok().filter(|&year| year > 0)?;
        let mut field = || match fields.next() {
            None | Some("??" | "?") => Some(None),
            Some(digits) => digits.parse::<u8>().ok().map(|number| Some(i32::from(number))),
        };
        let months =
            |first, last: i32| (Self::first_of(year, first), Self::first_of(year, last + 1) - 1);
        let (first, last) = match (field()?, field()?) {
            (None, _) => months(1, 12),
            (Some(month @ 1..=12), None) => months(month, month),
            (Some(month @ 1..=12), Some(day @ 1..)) => {
                let (first, last) = months(month, month);
                Some((first + day - 1, first + day - 1)).filter(|days| days.0 <= last)?
            }
            _ => return None,
        };
        Some(Self(first)..=Self(last))
    }
}
