//! The tags of a game, and the values among them that have types.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::tag::Tag;
use crate::text::decode;
use crate::values::{Date, GameResult, Speed, TimeControl, rating};
use chess::{Position, Rules, Validation};

/// In the order written, with no name twice.
#[derive(Clone, Debug, Default)]
pub struct Tags<'t> {
    pub(super) list: Vec<Tag<'t>>,
    /// Set once the moves are read, if their clocks show that the TimeControl tag is not in seconds.
    pub time_control_is_doubted: bool,
    /// Set if the reader expects xiangqi, and the first move is not one of chess.
    pub(super) moves_are_xiangqi: bool,
}

impl<'t> Tags<'t> {
    /// Names match in either case.
    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<&Tag<'t>> {
        let name = name.as_bytes();
        let mut alike = self.list.iter().filter(|tag| tag.name.eq_ignore_ascii_case(name));
        let first = alike.next()?;
        Some(if first.name == name {
            first
        } else {
            alike.find(|tag| tag.name == name).unwrap_or(first)
        })
    }

    #[inline]
    /// `Red` stands for `White`, as in `RedElo`.
    pub fn get(&self, name: &str) -> Option<Cow<'t, str>> {
        let red = || {
            let rest = name.strip_prefix("White")?.as_bytes();
            self.list.iter().find(|tag| tag.name.strip_prefix(b"Red") == Some(rest))
        };
        let found = self.find(name);
        found.filter(|tag| tag.raw() != b"?").or_else(red).or(found).map(Tag::value)
    }

    /// The name of the game. Files of xiangqi seldom have a Variant tag, and show it in other ways.
    pub fn variant(&self) -> Cow<'t, str> {
        let is_xiangqi = || {
            let names_it = |name: Cow<str>| Rules::named(&name).is_some_and(|one| one.is_xiangqi());
            let has_palaces = |fen: Cow<str>| {
                let xiangqi = Rules::named("xiangqi").filter(|_| fen.matches('/').count() == 9);
                xiangqi.is_some_and(|rules| {
                    Position::from_fen(rules, &fen, None, Validation::Study).is_ok()
                })
            };
            self.moves_are_xiangqi && self.get("FEN").is_none_or(|fen| fen.trim().is_empty())
                || self.get("Game").is_some_and(names_it)
                || self.find("Red").is_some() && self.find("White").is_none()
                || self.get("FEN").is_some_and(has_palaces)
        };
        match self.get("Variant").unwrap_or_default() {
            name if name.is_empty() && is_xiangqi() => "Xiangqi".into(),
            name => name,
        }
    }

    /// For a name that the user gives, in which `_` may stand for nothing, as in `time_control`, or
    /// for a space or a sign.
    pub fn asked_for(&self, name: &str) -> Option<Cow<'t, str>> {
        let fits = |(&own, asked): (&u8, u8)| {
            own.eq_ignore_ascii_case(&asked) || asked == b'_' && !own.is_ascii_alphanumeric()
        };
        let is_alike = |tag: &&Tag| {
            tag.name.len() == name.len() && tag.name.iter().zip(name.bytes()).all(fits)
        };
        self.get(name).or_else(|| {
            name.contains('_').then_some(())?;
            self.get(&name.replace('_', ""))
                .or_else(|| self.list.iter().find(is_alike).map(Tag::value))
        })
    }

    /// Puts the tags of a row before those of its movetext, which outrank them.
    #[inline]
    pub fn add_given(&mut self, given: impl Iterator<Item = Tag<'t>>) {
        let own = self.list.len();
        for (index, mut tag) in given.enumerate() {
            tag.at += index;
            if self.list[..own].iter().all(|other| other.name != tag.name) {
                self.list.push(tag);
            }
        }
        self.list.rotate_left(own);
    }

    /// Those that were given apart from the game's text.
    pub fn given(&self) -> impl Iterator<Item = (Cow<'t, str>, Cow<'t, str>)> {
        self.iter().take(self.list.iter().take_while(|tag| tag.is_given()).count())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cow<'t, str>, Cow<'t, str>)> {
        self.list.iter().map(|tag| (decode(tag.name), tag.value()))
    }

    /// The rating of White or of Black.
    pub fn elo(&self, white: bool) -> Option<i32> {
        rating(&self.get(if white { "WhiteElo" } else { "BlackElo" })?)
    }

    pub fn result(&self) -> Option<GameResult> {
        let tag = self.find("Result")?;
        let standard = GameResult::ALL.into_iter().find(|one| one.as_str().as_bytes() == tag.raw());
        standard.or_else(|| GameResult::parse(&tag.value()))
    }

    /// The days on which the game may have been played. Old Lichess dumps have only `UTCDate`.
    pub fn dates(&self) -> Option<RangeInclusive<Date>> {
        ["Date", "UTCDate", "Year"].into_iter().find_map(|name| Date::range(&self.get(name)?))
    }

    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::parse(&self.get("TimeControl")?).filter(|_| !self.time_control_is_doubted)
    }

    pub fn periods(&self) -> Option<Vec<TimeControl>> {
        TimeControl::periods(&self.get("TimeControl")?)
    }

    /// A game with no clock counts as correspondence, as on Lichess. A table may have only the name.
    pub fn speed(&self) -> Option<Speed> {
        let untimed = || (self.get("TimeControl")? == "-").then_some(Speed::Correspondence);
        let named = || {
            let name = self.get("Speed")?;
            Speed::ALL.into_iter().find(|speed| name.eq_ignore_ascii_case(speed.name()))
        };
        self.time_control().map(TimeControl::speed).or_else(untimed).or_else(named)
    }
}
