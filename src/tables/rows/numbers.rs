//! Ratings and dates that spreadsheets and data frames have turned into plain numbers.

use std::ops::Range;

use arrow_array::temporal_conversions::{SECONDS_IN_DAY, timestamp_s_to_datetime};

use pgn::Date;

const DAY: f64 = SECONDS_IN_DAY as f64;
/// A spreadsheet's days, from 1970 to 2050. A smaller number could also count days since 1970.
const SERIAL_DAYS: Range<f64> = 25_569.0..54_789.0;
/// Milliseconds from 1970, either way. A smaller number could also count seconds.
const MILLISECONDS: Range<f64> = 1e11..1e13;

pub struct Number {
    value: f64,
    /// What its last digit is worth.
    unit: f64,
    /// Whether it has the two-digit exponent of a number that is cut to fit, as in `1.52E+03`.
    may_be_rounded: bool,
}

impl Number {
    /// `None` for zero too, which exporters write for what is unknown.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace(',', ".");
        let value = text.parse().ok().filter(|value: &f64| value.is_normal())?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let unit = 10f64.powf(exponent.parse::<f64>().ok()? - decimals as f64);
        let may_be_rounded = exponent.trim_start_matches('+').len() > 1;
        Some(Self { value, unit, may_be_rounded })
    }

    pub fn is_positive(&self) -> bool {
        self.value > 0.0
    }

    /// The rating, if it is whole and no digit of it can have been lost.
    pub fn rating(&self) -> Option<i32> {
        let is_exact = self.value.fract() == 0.0 && (self.unit <= 1.0 || !self.may_be_rounded);
        (is_exact && (100.0..10_000.0).contains(&self.value)).then_some(self.value as i32)
    }

    /// The day and the time, as far as its digits show them.
    pub fn moment(&self) -> Option<(Date, Option<String>)> {
        let day = |seconds: f64| (seconds / DAY).floor() as i32;
        let (seconds, is_exact) = if SERIAL_DAYS.contains(&self.value) && self.unit <= 1.0 {
            let seconds = ((self.value - SERIAL_DAYS.start) * DAY).round();
            (seconds, self.value.fract() == 0.0 || self.unit * DAY < 1.0)
        } else if MILLISECONDS.contains(&self.value.abs()) {
            let is_exact = self.unit <= 1.0;
            let doubt = if is_exact { 0.0 } else { self.unit / 2.0 };
            if day((self.value - doubt) / 1e3) != day((self.value + doubt) / 1e3) {
                return None;
            }
            ((self.value / 1e3).floor(), is_exact)
        } else {
            return None;
        };
        let time = timestamp_s_to_datetime(seconds as i64)?.time();
        Some((Date(day(seconds)), is_exact.then(|| time.to_string())))
    }
}
