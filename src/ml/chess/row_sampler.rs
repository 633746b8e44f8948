//! A table of positions as training samples, one for each row.

use std::collections::VecDeque;

use super::dealer::Dealer;
use super::targets::{Row, Taker, Targets};
use crate::batches::{Failure, Sampler};
use base::parallel::Stop;
use input::{Pass, ReadError};

pub struct RowSampler {
    threads: usize,
    /// With one, only its share of the rows is taken.
    dealer: Option<Dealer<Row>>,
    jobs: VecDeque<std::vec::IntoIter<Row>>,
}

impl RowSampler {
    pub fn new(threads: usize, dealer: Option<Dealer<Row>>) -> Self {
        Self { threads, dealer, jobs: VecDeque::new() }
    }
}

impl Sampler for RowSampler {
    type Subject = Targets;
    type Sample = Row;

    fn read(&mut self, pass: &mut Pass<Targets>, stop: &Stop) -> Result<bool, Failure<Self>> {
        let jobs = pass.round(self.threads, stop, Taker::default)?;
        let goes_on = !jobs.is_empty();
        for rows in jobs {
            let rows = rows.map_err(|fault| ReadError::malformed("the table", fault))?;
            self.jobs.push_back(rows.into_iter());
        }
        Ok(goes_on)
    }

    #[inline]
    fn next(&mut self) -> Option<Row> {
        loop {
            let Some(row) = self.jobs.front_mut()?.next() else {
                self.jobs.pop_front();
                continue;
            };
            let Some(dealer) = &mut self.dealer else { return Some(row) };
            if dealer.wants_next()
                && let Some(row) = dealer.keep(row)
            {
                return Some(row);
            }
        }
    }

    fn padding(&mut self, size: usize) -> Option<Row> {
        self.dealer.as_mut()?.padding(size as u64)
    }
}
