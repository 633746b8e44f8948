//! Dates, whole or in part.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use super::numbers::whole;

/// Days since 1970-01-01.
///
/// ```
/// use pgn::Date;
///
/// assert_eq!(Date::range("1970.01.??"), Some(Date(0)..=Date(30)));
/// assert_eq!(Date::range("31 January 1970"), Some(Date(30)..=Date(30)));
/// assert_eq!(Date::range("01/02/1970"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(pub i32);

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Year(i32),
    /// Given by its name.
    Month(u32),
    /// A month or a day.
    Number(u32),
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
            (0, name) => {
                let month: chrono::Month = name.get(..3)?.parse().ok()?;
                let is_spelled = month.name().get(..name.len())?.eq_ignore_ascii_case(name);
                is_spelled.then(|| Self::Month(month.number_from_month()))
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
    pub fn year(self) -> Option<i32> {
        Some(NaiveDate::from_epoch_days(self.0)?.year())
    }

    /// What a text such as `03.02.2025` means with the day first, and with the month first. A year
    /// of two digits has neither meaning. `None` for any other form.
    pub fn readings(text: &str) -> Option<[Option<Self>; 2]> {
        let mut fields = without_time(text.trim()).split(['.', '-', '/']);
        let [first, second] =
            [fields.next().filter(|field| field.len() <= 2)?, fields.next()?].map(str::parse);
        let year = fields.next().filter(|_| fields.next().is_none())?;
        let year = Some(year.parse().ok()?).filter(|_| year.len() == 4);
        let date =
            |month, day| Some(Self(NaiveDate::from_ymd_opt(year?, month, day)?.to_epoch_days()));
        let (first, second) = first.ok().zip(second.ok())?;
        Some([date(second, first), date(first, second)])
    }

    /// A whole date exactly as the standard has it, which most are.
    fn of_standard(text: &str) -> Option<Self> {
        let [y1, y2, y3, y4, b'.', m1, m2, b'.', d1, d2] = *text.as_bytes() else { return None };
        let year = whole(&[y1, y2, y3, y4]).filter(|&year| year > 0)? as i32;
        let [month, day] = [whole(&[m1, m2])? as u32, whole(&[d1, d2])? as u32];
        Some(Self(NaiveDate::from_ymd_opt(year, month, day)?.to_epoch_days()))
    }

    /// The days that a text such as `2024.05.17`, `2024-05-??`, `2024` or `17 May 2024` can mean.
    /// With the year last, the day and the month must tell themselves apart.
    pub fn range(text: &str) -> Option<RangeInclusive<Self>> {
        use Field::{Month, Number, Unknown, Year};
        if let Some(day) = Self::of_standard(text) {
            return Some(day..=day);
        }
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
        let date = |month, day| NaiveDate::from_ymd_opt(year, month, day);
        let [first, last] = match (month, day) {
            (Unknown, _) => [date(1, 1)?, date(12, 31)?],
            (Month(month) | Number(month), Unknown) => {
                let first = date(month, 1)?;
                [first, date(month, first.num_days_in_month().into())?]
            }
            (Month(month) | Number(month), Number(day)) => [date(month, day)?; 2],
            _ => return None,
        };
        Some(Self(first.to_epoch_days())..=Self(last.to_epoch_days()))
    }
}

impl std::fmt::Display for Date {
    /// As a tag has it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let date = NaiveDate::from_epoch_days(self.0).unwrap_or_default();
        write!(f, "{:04}.{:02}.{:02}", date.year(), date.month(), date.day())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_form_reads_as_it_does_with_dashes() {
        for year in ["0000", "1900", "2024", "20??"] {
            for (month, day) in (0..14).flat_map(|month| (0..33).map(move |day| (month, day))) {
                let text = format!("{year}.{month:02}.{day:02}");
                assert_eq!(Date::range(&text), Date::range(&text.replace('.', "-")), "{text}");
            }
        }
    }
}
