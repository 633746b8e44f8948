//! Dates, whole or in part.

use std::ops::RangeInclusive;

/// Days since 1970-01-01.
///
/// ```
/// use pgn::Date;
///
/// assert_eq!(Date::range("1970.01.??"), Some(Date(0)..=Date(30)));
/// assert_eq!(Date::range("31 January 1970"), Some(Date(30)..=Date(30)));
/// assert_eq!(Date::range("01/02/1970"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(pub i32);

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Year(i32),
    /// Given by its name.
    Month(i32),
    /// A month or a day.
    Number(i32),
    Unknown,
}

impl Field {
    #[inline]
    fn parse(text: &str) -> Option<Self> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        match (digits.len(), rest) {
            (4, "") => digits.parse().ok().filter(|&year| year > 0).map(Self::Year),
            (1 | 2, "" | "st" | "nd" | "rd" | "th") => {
                digits.parse().ok().map(|n| if n == 0 { Self::Unknown } else { Self::Number(n) })
            }
            (0, "?" | "??") => Some(Self::Unknown),
            (0, name) if name.len() >= 3 => {
                let name = name.to_lowercase();
                (1..).zip(MONTHS).find(|month| month.1.starts_with(&name)).map(|m| Self::Month(m.0))
            }
            _ => None,
        }
    }
}

/// The text before a time of day, such as `T18:30:14Z` or ` 6:30 pm`.
fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    let date = before.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    date.strip_suffix(['T', ' ']).unwrap_or(text)
}

impl Date {
    /// The first day of a month. Month 13 is the next January.
    fn first_of(year: i32, month: i32) -> i32 {
        // Years are counted from March, which puts the leap day last.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
    }

    pub fn year(self) -> i32 {
        let earliest = 1969 + (i64::from(self.0) * 400).div_euclid(146_097) as i32;
        (earliest..).find(|year| Self::first_of(year + 1, 1) > self.0).unwrap_or(earliest)
    }

    /// The days that a text such as `2024.05.17`, `2024-05-??`, `2024` or `17 May 2024` can mean.
    /// With the year last, the day and the month must tell themselves apart.
    pub fn range(text: &str) -> Option<RangeInclusive<Self>> {
        use Field::{Month, Number, Unknown, Year};
        let text = without_time(text.trim());
        if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            // `20120112` could also be the 20th of December in the year 112, but not in a game.
            let dotted = format!("{}.{}.{}", &text[..4], &text[4..6], &text[6..]);
            return Self::range(&dotted).filter(|_| ("18".."21").contains(&text));
        }
        let mut texts = text.split(['.', '-', '/', ' ', ',']).filter(|field| !field.is_empty());
        let mut field = || texts.next().map_or(Some(None), |text| Field::parse(text).map(Some));
        let (year, month, day) = match (field()??, field()?, field()?, field()?) {
            (.., Some(_)) => return None,
            (Year(year), month, day, _) => (year, month.unwrap_or(Unknown), day.unwrap_or(Unknown)),
            (month, Some(Year(year)), None, _) => (year, month, Unknown),
            (first, Some(second), Some(Year(year)), _) => match (first, second) {
                (Month(_), _) | (_, Number(13..)) => (year, first, second),
                (_, Month(_)) | (Number(13..), _) => (year, second, first),
                _ if first == second => (year, first, second),
                _ => return None,
            },
            _ => return None,
        };
        let months =
            |first, last: i32| (Self::first_of(year, first), Self::first_of(year, last + 1) - 1);
        let (first, last) = match (month, day) {
            (Unknown, _) => months(1, 12),
            (Month(month) | Number(month @ ..=12), Unknown) => months(month, month),
            (Month(month) | Number(month @ ..=12), Number(day)) => {
                let (first, last) = months(month, month);
                Some((first + day - 1, first + day - 1)).filter(|days| days.0 <= last)?
            }
            _ => return None,
        };
        Some(Self(first)..=Self(last))
    }
}
