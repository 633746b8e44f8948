//! Counting faults, for the one warning that a pass gives.

use std::fmt::Display;

use crate::origin::Origin;
use base::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Keep,
    Skip,
    Raise,
}

/// What is wrong with one record.
pub trait Fault: Clone + Display + Send {
    /// Turns numbers within the job into numbers within the source.
    fn place(&mut self, _: &Origin) {}

    /// How many faults it stands for.
    fn count(&self) -> u64 {
        1
    }
}

/// How many faults of one kind there were, and the first.
#[derive(Debug)]
pub struct Faults<F> {
    pub count: u64,
    pub first: Option<Box<F>>,
}

impl<F> Default for Faults<F> {
    fn default() -> Self {
        Self { count: 0, first: None }
    }
}

impl<F: Fault> Faults<F> {
    #[inline]
    pub fn note(&mut self, faults: &[F]) {
        for fault in faults {
            self.count += fault.count();
            self.first.get_or_insert_with(|| fault.clone().into());
        }
    }

    pub fn add(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }
}

#[derive(Debug)]
pub struct Report<F> {
    /// Those that passed any filter, good or bad.
    pub records: u64,
    /// The moves or actions in them, which bound the size of a round.
    pub steps: u64,
    pub bad: Faults<F>,
    /// Oddities that cost no record.
    pub minor: Faults<F>,
    /// The same, in text that holds no record.
    pub loose: Faults<F>,
}

impl<F> Default for Report<F> {
    fn default() -> Self {
        let [bad, minor, loose] = Default::default();
        Self { records: 0, steps: 0, bad, minor, loose }
    }
}

impl<F: Fault> Report<F> {
    /// Counts one record.
    #[inline]
    pub fn note(&mut self, error: Option<&F>, notices: &[F]) {
        self.records += 1;
        self.bad.note(error.map_or(&[], std::slice::from_ref));
        self.minor.note(notices);
    }

    /// Adds the report of a job.
    pub(super) fn add(&mut self, later: Self, origin: &Origin) {
        self.records += later.records;
        for (faults, mut later) in [
            (&mut self.bad, later.bad),
            (&mut self.minor, later.minor),
            (&mut self.loose, later.loose),
        ] {
            if let Some(first) = &mut later.first {
                first.place(origin);
            }
            faults.add(later);
        }
    }

    /// `None` if all was well. `kept` says what became of bad records that were not left out.
    pub fn warning(
        &self,
        noun: &str,
        on_error: OnError,
        kept: &str,
        doubt: Option<String>,
    ) -> Option<String> {
        let mut told = Vec::new();
        // An error that is raised needs no warning as well.
        if let Some(first) = self.bad.first.as_ref().filter(|_| on_error != OnError::Raise) {
            let count = counted(self.bad.count, &format!("bad {noun}"));
            let fate = if on_error == OnError::Keep { kept } else { "left out" };
            told.push(format!("{count} of {}, {fate}. The first: {first}", self.records));
        }
        if let Some(first) = self.minor.first.as_ref().or(self.loose.first.as_ref()) {
            let count = counted(self.minor.count + self.loose.count, "minor fault");
            told.push(format!("{count}. The first: {first}"));
        }
        told.extend(doubt);
        (!told.is_empty()).then(|| told.join("\nAlso "))
    }
}
