//! Rounds of jobs, each read on any thread and then given its place.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use super::feed::{Beginning, Feed};
use super::report::{OnError, Report};
use super::subject::{Collector, Subject, Turn};
use crate::error::ReadError;
use crate::origin::Origin;
use crate::readers::Meter;
use crate::source::Source;
use base::parallel::{self, Stop, Stopped};

/// A round ends early after this many steps, since a little input can make far more output.
const STEPS_PER_ROUND: u64 = 1_600_000;
/// What a record weighs beside its steps.
const STEPS_PER_RECORD: u64 = 8;

/// What ends a pass early.
#[derive(Debug, thiserror::Error)]
pub enum PassError<F> {
    /// The first bad record, under [`OnError::Raise`].
    #[error("{0}")]
    Fault(Box<F>),
    #[error(transparent)]
    Read(#[from] ReadError),
}

/// No thread works for it between calls, so a pass can be dropped, or its process forked, at any time.
pub struct Pass<S: Subject> {
    pub subject: S,
    pub report: Report<S::Fault>,
    feed: Feed<S::Job>,
    /// Of the next job.
    turn: Turn,
    /// The length of the last round. They grow, so that a reader who wants few records pays for few.
    jobs: usize,
    /// To be returned once the results before it have been.
    failure: Option<PassError<S::Fault>>,
}

impl<S: Subject> Pass<S> {
    /// Nothing is opened until the first round.
    pub fn new(sources: Vec<Source<S::Job>>, subject: S) -> Self {
        let turn = Turn { jobs_before: 0, records_before: 0, origin: Origin::default() };
        let feed = Feed::new(sources);
        Self { subject, report: Report::default(), feed, turn, jobs: 0, failure: None }
    }

    pub fn meter(&self) -> &Meter {
        &self.feed.meter
    }

    /// What to tell the user of all that has been read, if anything. `kept` says what became of
    /// bad records that were not left out.
    pub fn warning(&self, kept: &str) -> Option<String> {
        let doubt = self.meter().doubt.get().cloned();
        self.report.warning(S::NOUN, self.subject.on_error(), kept, doubt)
    }

    /// Reads some jobs, each into a collector of its own. An empty result is the end, and so is
    /// whatever follows an error. The jobs are the same for any number of threads.
    pub fn round<C: Collector<S>>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, PassError<S::Fault>> {
        let outputs = match self.failure {
            None => self.try_round(threads, stop, collector),
            Some(_) => Ok(Vec::new()),
        };
        match outputs {
            Ok(outputs) if !outputs.is_empty() => Ok(outputs),
            ended => {
                self.feed.close();
                self.failure.take().map_or(Ok(()), Err)?;
                Ok(ended.map_err(ReadError::from)?)
            }
        }
    }

    fn try_round<C: Collector<S>>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, Stopped> {
        let Self { subject, report, feed, turn, jobs: length, failure } = self;
        if feed.is_in_last_source() && subject.is_done(&turn.origin) {
            return Ok(Vec::new());
        }
        let threads = if subject.is_sequential() { 1 } else { threads };
        let longest = if threads == 1 { 1 } else { S::JOBS_PER_ROUND.max(4 * threads) };
        *length = (4 * *length).clamp(1, longest);
        let steps = AtomicU64::new(0);
        let may_stall = feed.may_stall;
        let jobs = std::iter::from_fn(|| {
            if steps.load(Relaxed) >= STEPS_PER_ROUND {
                return None;
            }
            let next = feed.next(stop).map_err(|error| *failure = Some(error.into()));
            let (job, beginning) = next.ok()??;
            let own = Turn { origin: turn.origin.going_on(beginning.as_ref()), ..*turn };
            turn.jobs_before += 1;
            turn.records_before += S::count(&job);
            Some((job, own, beginning))
        });
        let work = |(job, turn, beginning): (S::Job, Turn, Option<Beginning>)| {
            let mut collector = collector();
            let mut report = Report::default();
            let size = subject.read(job, &turn, &mut report, &mut |record, is_chosen| {
                if is_chosen { collector.add(record) } else { collector.missed(record) }
            });
            steps.fetch_add(report.steps + STEPS_PER_RECORD * report.records, Relaxed);
            (collector, report, beginning, size)
        };
        let read = if may_stall && threads > 1 {
            map_fed_by_caller(threads, stop, jobs.take(*length), work)
        } else {
            parallel::map(threads, stop, jobs.take(*length), work)
        };
        let mut placed = Vec::new();
        for (collector, own_report, beginning, size) in read? {
            let origin = turn.origin.going_on(beginning.as_ref());
            turn.origin = Origin { before: origin.before + size, ..origin.clone() };
            report.add(own_report, &origin);
            placed.push((collector, origin));
            if subject.on_error() == OnError::Raise
                && let Some(fault) = report.bad.first.take()
            {
                *failure = Some(PassError::Fault(fault));
                break;
            }
        }
        parallel::map(threads, stop, placed.into_iter(), |(done, origin)| done.finish(&origin))
    }
}

/// As [`parallel::map`], but only the calling thread takes from `jobs`, and it does nothing else.
fn map_fed_by_caller<T: Send, R: Send>(
    threads: usize,
    stop: &Stop,
    mut jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Result<Vec<R>, Stopped> {
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(1);
        let workers = || parallel::map(threads, stop, receiver.into_iter(), &work);
        let Ok(workers) = thread::Builder::new().spawn_scoped(scope, workers) else {
            return parallel::map(1, stop, jobs, &work);
        };
        while stop.check().is_ok() && jobs.next().is_some_and(|job| sender.send(job).is_ok()) {}
        drop(sender);
        workers.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
