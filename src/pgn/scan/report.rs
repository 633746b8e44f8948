//! Counting faults, for the one warning that a reading gives.

use super::collector::Origin;
use crate::error::{Cause, PgnError};
use base::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Keep,
    Skip,
    Raise,
}

/// How many faults of one kind there were, and the first.
#[derive(Debug, Default)]
pub struct Faults {
    pub count: u64,
    pub first: Option<Box<PgnError>>,
}

impl Faults {
    #[inline]
    pub(super) fn note<'a>(&mut self, faults: impl IntoIterator<Item = &'a PgnError>) {
        for fault in faults {
            self.count += if let Cause::More(count) = fault.cause { count } else { 1 };
            self.first.get_or_insert_with(|| fault.clone().into());
        }
    }

    pub(super) fn add(&mut self, later: Self) {
        self.count += later.count;
        self.first = self.first.take().or(later.first);
    }

    fn told(&self, noun: &str, more: &str) -> Option<String> {
        let first = self.first.as_ref()?;
        Some(format!("{}{more}. The first: {first}", counted(self.count, noun)))
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// Those that passed the filter, good or bad.
    pub games: u64,
    pub bad: Faults,
    /// Oddities that cost no game.
    pub minor: Faults,
    /// The same, in text that holds no game.
    pub(super) loose: Faults,
}

impl Report {
    #[inline]
    pub(super) fn note(&mut self, error: Option<&PgnError>, notices: &[PgnError]) {
        self.games += 1;
        self.bad.note(error);
        self.minor.note(notices);
    }

    /// Adds the report of a chunk.
    pub(super) fn add(&mut self, later: Self, origin: &Origin) {
        self.games += later.games;
        for (faults, mut later) in [
            (&mut self.bad, later.bad),
            (&mut self.minor, later.minor),
            (&mut self.loose, later.loose),
        ] {
            later.first.iter_mut().for_each(|first| origin.place(first));
            faults.add(later);
        }
    }

    /// `None` if all was well.
    pub fn warning(&self, on_error: OnError) -> Option<String> {
        self.warning_with(on_error, "kept up to the fault")
    }

    /// `kept` says what became of bad games that were not left out.
    pub fn warning_with(&self, on_error: OnError, kept: &str) -> Option<String> {
        let fate = if on_error == OnError::Keep { kept } else { "left out" };
        let bad = self.bad.told("bad game", &format!(" of {}, {fate}", self.games));
        let first = self.minor.first.clone().or_else(|| self.loose.first.clone());
        let minor = Faults { count: self.minor.count + self.loose.count, first };
        // An error that is raised needs no warning as well.
        let told = [bad.filter(|_| on_error != OnError::Raise), minor.told("minor fault", "")];
        told.into_iter().flatten().reduce(|bad, minor| format!("{bad}\nAlso {minor}"))
    }
}
