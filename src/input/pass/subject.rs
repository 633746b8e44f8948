//! What a pass is about, and what takes its records.

use super::report::{Fault, OnError, Report};
use crate::origin::{Extent, Origin};

/// What is known of a job's place while it is read.
pub struct Turn {
    /// The jobs before it, in all sources.
    pub jobs_before: u64,
    /// The sum of their [`Subject::count`].
    pub records_before: u64,
    /// Right only in a subject that [is sequential](Subject::is_sequential).
    pub origin: Origin,
}

/// A kind of record, such as games, with the options for reading it.
pub trait Subject: Send + Sync + Sized + 'static {
    type Job: Send;
    type Record<'a>;
    type Fault: Fault;

    /// As in "2 bad games".
    const NOUN: &str;
    /// Threads idle at the end of a round, so it has to be many jobs long.
    const JOBS_PER_ROUND: usize;

    fn on_error(&self) -> OnError;

    /// The records of a job, if they can be counted unread.
    fn count(_: &Self::Job) -> u64 {
        0
    }

    /// Whether a job can be read only once those before it have been.
    fn is_sequential(&self) -> bool {
        false
    }

    /// Whether nothing is wanted from this place in the last source on.
    fn is_done(&self, _: &Origin) -> bool {
        false
    }

    /// Gives `collect` the job's records, each with whether it was chosen, notes them in `report`,
    /// and returns the job's size. Under [`OnError::Raise`] it ends before the first bad one.
    fn read(
        &self,
        job: Self::Job,
        turn: &Turn,
        report: &mut Report<Self::Fault>,
        collect: &mut dyn FnMut(&Self::Record<'_>, bool),
    ) -> Extent;
}

/// Gathers the records of one job.
pub trait Collector<S: Subject>: Send {
    type Output: Send;

    fn add(&mut self, record: &S::Record<'_>);

    /// A bad record that a filter did not choose, but might have beyond its fault.
    fn missed(&mut self, _: &S::Record<'_>) {}

    /// Only now is it known how many records and lines came before the job.
    fn finish(self, origin: &Origin) -> Self::Output;
}
