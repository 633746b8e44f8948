//! Games one at a time, with an account of just those that were reached.

use super::games::{Games, Scan};
use super::records::{Record, Records};
use crate::error::{PgnError, ScanError};
use base::parallel::Stop;
use input::{OnError, Report, Subject};

pub struct GameStream {
    /// `None` after the end or an error.
    scan: Option<Scan>,
    on_error: OnError,
    ready: std::vec::IntoIter<Record>,
    /// Of the games since the last warning.
    report: Report<PgnError>,
    /// About an encoding, until that has been told.
    doubt: Option<String>,
    has_doubted: bool,
}

impl GameStream {
    pub fn new(mut scan: Scan) -> Self {
        let on_error = std::mem::replace(&mut scan.subject.on_error, OnError::Keep);
        Self {
            scan: Some(scan),
            on_error,
            ready: Default::default(),
            report: Report::default(),
            doubt: None,
            has_doubted: false,
        }
    }

    /// The next game, unless more has to be read first.
    pub fn take(&mut self) -> Result<Option<Record>, ScanError> {
        for record in self.ready.by_ref() {
            self.report.note(record.error.as_deref(), &record.notices);
            match (self.on_error, &record.error) {
                (OnError::Skip, Some(_)) => {}
                (OnError::Raise, Some(error)) => {
                    let error = ScanError::Fault(error.clone());
                    self.scan = None;
                    self.ready = Default::default();
                    return Err(error);
                }
                _ if record.is_missed => {}
                _ => return Ok(Some(record)),
            }
        }
        Ok(None)
    }

    /// Reads on, for [`Self::take`]. False at the end.
    pub fn read(&mut self, stop: &Stop) -> Result<bool, ScanError> {
        let Some(mut scan) = self.scan.take() else { return Ok(false) };
        let chunks = scan.round(1, stop, Records::default)?;
        self.report.loose.add(std::mem::take(&mut scan.report.loose));
        if !self.has_doubted {
            self.doubt = scan.meter().doubt.get().cloned();
            self.has_doubted = self.doubt.is_some();
        }
        self.scan = (!chunks.is_empty()).then_some(scan);
        self.ready = chunks.into_iter().flatten().collect::<Vec<_>>().into_iter();
        Ok(self.scan.is_some())
    }

    /// What to tell the user of the games since the last call, if anything.
    pub fn take_warning(&mut self) -> Option<String> {
        std::mem::take(&mut self.report).warning(
            Games::NOUN,
            self.on_error,
            Games::KEPT,
            self.doubt.take(),
        )
    }
}
