//! Which of day and month comes first in a column of dates, as its other rows show.

use std::collections::VecDeque;

use frame::cells::{Style, cells, lossy};
use frame::{Incoming, Stream};
use input::ReadError;
use pgn::Date;

/// How many batches may wait for a date that settles theirs.
const MOST_HELD: usize = 32;

/// Whether any date so far must have the day first, and any the month.
#[derive(Clone, Copy, Default)]
pub struct DateOrder([bool; 2]);

impl DateOrder {
    /// Returns whether the date itself could be read in both ways.
    pub fn note(&mut self, text: &str) -> bool {
        match Date::readings(text) {
            Some([Some(_), None]) => self.0[0] = true,
            Some([None, Some(_)]) => self.0[1] = true,
            Some([one, other]) => return one != other,
            None => {}
        }
        false
    }

    /// The one of a date's two [readings](Date::readings) that it has here, if any.
    pub fn settle(self, readings: [Option<Date>; 2]) -> Option<Date> {
        let Self([day_first, month_first]) = self;
        readings[usize::from(month_first)].filter(|_| day_first != month_first)
    }
}

/// Each batch, with the order that the column `dates` shows up to there, or soon after.
pub fn with_order(
    mut table: Stream,
    dates: Option<usize>,
) -> impl Iterator<Item = Result<(Incoming, DateOrder), ReadError>> {
    let mut held = VecDeque::new();
    let mut order = DateOrder::default();
    std::iter::from_fn(move || {
        let mut is_open = held.is_empty();
        let mut has_ambiguous = false;
        while is_open && let Some(batch) = table.batches.next() {
            if let (Ok(batch), Some(dates)) = (&batch, dates) {
                let cells = cells(&batch.columns[dates], Style::Pgn).expect("it holds text");
                let mut text = Vec::new();
                for row in 0..batch.rows() {
                    text.clear();
                    has_ambiguous |= cells(row, &mut text) && order.note(&lossy(&text));
                }
            }
            is_open =
                batch.is_ok() && has_ambiguous && order.0 == [false; 2] && held.len() < MOST_HELD;
            held.push_back(batch);
        }
        held.pop_front().map(|batch| Ok((batch?, order)))
    })
}
