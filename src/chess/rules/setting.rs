//! The values that laws have, and how users and tags write them.

use std::fmt;

use crate::types::{Color, Letter, Letters, Size, SquareSet};
use base::text::quoted;

/// The value of a law, as a user gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// No such rule.
    None,
    /// Yes or no.
    Flag(bool),
    /// A count.
    Number(i128),
    /// A word, some letters, or a region.
    Text(String),
}

impl Setting {
    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Self {
        match text {
            "-" => Self::None,
            _ if let Ok(flag) = text.parse() => Self::Flag(flag),
            _ => text.parse().map_or_else(|_| Self::Text(text.into()), Self::Number),
        }
    }

    fn refused<T>(&self, expected: &str) -> Result<T, String> {
        let found = match self {
            Self::None => "None".into(),
            Self::Flag(flag) => if *flag { "True" } else { "False" }.into(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => quoted(text),
        };
        Err(format!("must be {expected}, not {found}"))
    }

    /// The text without its outer spaces, in lower case.
    fn word(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.trim().to_lowercase()),
            _ => None,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("-"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// A type that a law can have.
pub trait Value: Sized {
    /// The error continues a sentence that begins with the name of the law.
    fn read(setting: &Setting) -> Result<Self, String>;
    fn write(&self) -> Setting;
}

impl Value for bool {
    fn read(setting: &Setting) -> Result<Self, String> {
        if let &Setting::Flag(flag) = setting { Ok(flag) } else { setting.refused("True or False") }
    }

    fn write(&self) -> Setting {
        Setting::Flag(*self)
    }
}

macro_rules! numbers {
    ($($type:ident)*) => {$(
        impl Value for $type {
            fn read(setting: &Setting) -> Result<Self, String> {
                match *setting {
                    Setting::Number(number) if let Ok(number) = number.try_into() => Ok(number),
                    _ => setting.refused(&format!("a whole number from 0 to {}", $type::MAX)),
                }
            }

            fn write(&self) -> Setting {
                Setting::Number((*self).into())
            }
        }
    )*};
}

numbers!(u8 u16);

impl<T: Value> Value for Option<T> {
    fn read(setting: &Setting) -> Result<Self, String> {
        (*setting != Setting::None).then(|| T::read(setting)).transpose()
    }

    fn write(&self) -> Setting {
        self.as_ref().map_or(Setting::None, T::write)
    }
}

impl Value for Letter {
    fn read(setting: &Setting) -> Result<Self, String> {
        let letter = setting.word().and_then(|word| Self::parse(&word));
        letter.map_or_else(|| setting.refused("one letter"), Ok)
    }

    fn write(&self) -> Setting {
        Setting::Text(self.to_string())
    }
}

impl Value for Letters {
    fn read(setting: &Setting) -> Result<Self, String> {
        let letters = match setting.word().as_deref() {
            Some("*") => Some(Self::ANY),
            Some(word) => {
                word.bytes().filter(|byte| !b" ,".contains(byte)).map(Letter::from_ascii).collect()
            }
            None => (*setting == Setting::None).then_some(Self::NONE),
        };
        letters.map_or_else(|| setting.refused("the letters of some kinds, or None"), Ok)
    }

    fn write(&self) -> Setting {
        if self.is_empty() { Setting::None } else { Setting::Text(self.to_string()) }
    }
}

/// What an ending is worth to the side that it befalls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Worth {
    /// That side wins.
    Win,
    /// Neither does.
    Draw,
    /// The other side wins.
    Loss,
}

impl Worth {
    /// The winner, if it befalls `side`.
    #[inline]
    pub fn winner(self, side: Color) -> Option<Color> {
        (self != Self::Draw).then(|| if self == Self::Win { side } else { !side })
    }
}

/// The ways of counting out an endgame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counting {
    /// The honours of the board and of the pieces.
    Makruk,
    /// Only against a bare king.
    Asean,
}

macro_rules! words {
    ($type:ident, $expected:literal, $($word:literal $variant:ident)*) => {
        impl Value for $type {
            fn read(setting: &Setting) -> Result<Self, String> {
                match setting.word().as_deref() {
                    $(Some($word) => Ok(Self::$variant),)*
                    _ => setting.refused($expected),
                }
            }

            fn write(&self) -> Setting {
                Setting::Text(match self { $(Self::$variant => $word),* }.into())
            }
        }
    };
}

words!(Worth, "'win', 'draw' or 'loss'", "win" Win "draw" Draw "loss" Loss);
words!(Counting, "'makruk', 'asean' or None", "makruk" Makruk "asean" Asean);

/// The files on which the king ends when it castles, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Files {
    /// On the queenside.
    pub queen: u8,
    /// On the kingside.
    pub king: u8,
}

impl Value for Files {
    fn read(setting: &Setting) -> Result<Self, String> {
        let mut letters = setting.word().unwrap_or_default().into_bytes();
        letters.retain(|byte| !b" ,".contains(byte));
        letters.sort_unstable();
        match letters[..] {
            [queen @ b'a'..=b'l', king @ b'a'..=b'l'] if queen < king => {
                Ok(Self { queen: queen - b'a', king: king - b'a' })
            }
            _ => setting.refused("the two files on which the king ends, such as 'cg'"),
        }
    }

    fn write(&self) -> Setting {
        Setting::Text([self.queen, self.king].map(|file| char::from(b'a' + file)).iter().collect())
    }
}

/// A number for some kinds, by [`Letter::index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits([u8; 32]);

impl Limits {
    /// No kind has one.
    pub const NONE: Self = Self([u8::MAX; 32]);

    /// With a limit for one more kind.
    pub const fn and(mut self, letter: u8, limit: u8) -> Self {
        self.0[(letter & 31) as usize] = limit;
        self
    }

    /// The limit of a kind, if it has one.
    #[inline]
    pub fn of(&self, letter: Letter) -> Option<u8> {
        Some(self.0[letter.index()]).filter(|&limit| limit != u8::MAX)
    }

    pub(super) fn letters(&self) -> Letters {
        Letters::ANY.iter().filter(|&letter| self.of(letter).is_some()).collect()
    }

    pub(super) fn without(self, gone: Letters) -> Self {
        gone.iter().fold(self, |limits, letter| limits.and(letter.lower(), u8::MAX))
    }
}

impl Value for Limits {
    fn read(setting: &Setting) -> Result<Self, String> {
        let add = |limits: Self, pair: &str| {
            let (letter, limit) = pair.split_once(':')?;
            Some(limits.and(Letter::parse(letter)?.lower(), limit.parse().ok()?))
        };
        let limits = match setting.word() {
            Some(word) => word.split_whitespace().try_fold(Self::NONE, add),
            None => (*setting == Setting::None).then_some(Self::NONE),
        };
        limits.map_or_else(|| setting.refused("a number for each letter, such as {'q': 1}"), Ok)
    }

    fn write(&self) -> Setting {
        let pair = |letter: Letter| format!("{letter}:{}", self.0[letter.index()]);
        let pairs: Vec<_> = self.letters().iter().map(pair).collect();
        if pairs.is_empty() { Setting::None } else { Setting::Text(pairs.join(" ")) }
    }
}

/// Some squares for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zone {
    /// None.
    Nowhere,
    /// All.
    Anywhere,
    /// Where the middle one or two files cross the middle one or two ranks.
    Center,
    /// White's last rank, for both.
    TopRank,
    /// So many ranks at the other side's end.
    LastRanks(u8),
    /// White's. Black's are turned half a circle.
    Turned(SquareSet),
    /// Black's, and then White's.
    Sides([SquareSet; 2]),
}

impl Zone {
    /// One side's squares, on a board of this size.
    pub fn squares(self, color: Color, size: Size) -> SquareSet {
        let middle = |line: fn(u8) -> SquareSet, lines: u8| line((lines - 1) / 2) | line(lines / 2);
        size.squares()
            & match self {
                Self::Nowhere => SquareSet::EMPTY,
                Self::Anywhere => SquareSet::FULL,
                Self::Center => {
                    middle(SquareSet::file, size.files()) & middle(SquareSet::rank, size.ranks())
                }
                Self::TopRank => SquareSet::rank(size.ranks() - 1),
                Self::LastRanks(count) => (0..count.min(size.ranks()))
                    .fold(SquareSet::EMPTY, |all, n| all | SquareSet::rank(size.rank(!color, n))),
                Self::Turned(squares) => size.seen_by(color, squares),
                Self::Sides(sides) => sides[color as usize],
            }
    }

    /// Whether a side is given squares of which the board has none.
    pub(super) fn misses(self, size: Size) -> bool {
        let misses = |squares: SquareSet| squares.any() && (squares & size.squares()).is_empty();
        match self {
            Self::Turned(squares) => misses(squares),
            Self::Sides(sides) => sides.into_iter().any(misses),
            _ => false,
        }
    }
}

impl Value for Zone {
    fn read(setting: &Setting) -> Result<Self, String> {
        let Some(word) = setting.word() else {
            return match setting {
                Setting::None => Ok(Self::Nowhere),
                _ => setting.refused("a region such as '*8' or 'd4-e5', or None"),
            };
        };
        let region =
            |text| SquareSet::from_region(text).map_err(|why| format!("is no region: {why}"));
        let ranks = word.strip_prefix("last ").and_then(|rest| rest.strip_suffix(" ranks"));
        Ok(match (&*word, word.split_once('/')) {
            ("" | "/", _) => Self::Nowhere,
            ("anywhere", _) => Self::Anywhere,
            ("center" | "centre", _) => Self::Center,
            ("top rank", _) => Self::TopRank,
            ("last rank", _) => Self::LastRanks(1),
            _ if let Some(Ok(count @ 1..)) = ranks.map(str::parse) => Self::LastRanks(count),
            (_, Some((white, black))) => Self::Sides([region(black)?, region(white)?]),
            (both, None) => Self::Turned(region(both)?),
        })
    }

    fn write(&self) -> Setting {
        Setting::Text(match self {
            Self::Nowhere => return Setting::None,
            Self::Anywhere => "anywhere".into(),
            Self::Center => "center".into(),
            Self::TopRank => "top rank".into(),
            Self::LastRanks(1) => "last rank".into(),
            Self::LastRanks(count) => format!("last {count} ranks"),
            Self::Turned(squares) => squares.region(),
            Self::Sides([black, white]) => {
                format!("{} / {}", white.region(), black.region()).trim().into()
            }
        })
    }
}
