//! Games one at a time, with an account of just those that were reached.

use super::records::{Record, Records};
use super::report::{OnError, Report};
use super::rounds::Scan;
use crate::error::ScanError;
use base::parallel::Stop;

pub struct GameStream {
    /// `None` after the end or an error.
    scan: Option<Scan>,
    on_error: OnError,
    ready: std::vec::IntoIter<Record>,
    /// Of the games since the last warning.
    report: Report,
}

impl GameStream {
    pub fn new(mut scan: Scan) -> Self {
        let on_error = scan.keep_bad_games();
        Self { scan: Some(scan), on_error, ready: Default::default(), report: Report::default() }
    }

    /// The next game, unless more has to be read first.
    pub fn take(&mut self) -> Result<Option<Record>, ScanError> {
        for record in self.ready.by_ref() {
            self.report.note(record.error.as_deref(), &record.notices);
            match (self.on_error, &record.error) {
                (OnError::Skip, Some(_)) => {}
                (OnError::Raise, Some(error)) => {
                    let error = error.clone().into();
                    (self.scan, self.ready) = (None, Default::default());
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
        self.report.loose.add(scan.take_loose_faults());
        self.scan = (!chunks.is_empty()).then_some(scan);
        self.ready = chunks.into_iter().flatten().collect::<Vec<_>>().into_iter();
        Ok(self.scan.is_some())
    }

    /// What to tell the user of the games since the last call, if anything.
    pub fn take_warning(&mut self) -> Option<String> {
        std::mem::take(&mut self.report).warning(self.on_error)
    }
}
