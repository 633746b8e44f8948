//! A scan: rounds of chunks, each parsed on any thread and then given its place.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;

use super::chunks::Buffer;
use super::collector::{Collector, Origin};
use super::feed::{Beginning, Feed, Job};
use super::job::{Options, parse};
use super::report::{Faults, OnError, Report};
use super::stride::Stride;
use crate::error::ScanError;
use crate::input::{Extent, Source};
use base::parallel::{self, Stop, Stopped};

/// A round ends early after this many games, since tiny games can make far more output than input.
const GAMES_PER_ROUND: u64 = 200_000;

/// One chunk, parsed.
struct Parsed<C> {
    collector: C,
    report: Report,
    beginning: Option<Beginning>,
    size: Extent,
}

/// No thread works for it between calls, so a scan can be dropped, or its process forked, at any time.
///
/// ```
/// use base::parallel::Stop;
/// use pgn::{Options, Scan, Source, Tally};
///
/// let source = Source::from_bytes(b"1. e4 e5 1-0\n\n1. d4 *".to_vec());
/// let mut scan = Scan::new(vec![source], Options::default());
/// let chunks = scan.round(1, &Stop::never(), Tally::default).unwrap();
/// assert_eq!((chunks[0].plies, scan.report().games), (3, 2));
/// ```
pub struct Scan {
    feed: Feed,
    options: Options,
    spares: Mutex<Vec<Buffer>>,
    /// Of the next chunk.
    origin: Origin,
    /// The length of the last round. They grow, so that a reader who wants few games pays for few.
    chunks: usize,
    report: Report,
    /// To be returned once the results before it have been.
    failure: Option<ScanError>,
}

impl Scan {
    pub fn new(sources: Vec<Source>, options: Options) -> Self {
        Self {
            feed: Feed::new(sources),
            options,
            spares: Mutex::default(),
            origin: Origin::default(),
            chunks: 0,
            report: Report::default(),
            failure: None,
        }
    }

    /// Small chunks put many cuts into a small text, for tests.
    pub fn with_chunk_bytes(mut self, bytes: usize) -> Self {
        self.feed.chunk_bytes = bytes.max(1);
        self
    }

    /// Reads only some of the games. Scans of the same sources with each stride read every game once.
    pub fn with_stride(mut self, stride: Stride) -> Self {
        self.feed.stride = stride;
        self
    }

    /// Bytes taken from the sources so far, before decompression.
    pub fn bytes_read(&self) -> u64 {
        self.feed.progress.load(Relaxed)
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// What to tell the user of all that has been read, if anything.
    pub fn warning(&self) -> Option<String> {
        self.report.warning(self.options.on_error)
    }

    /// The same, where the text of games was copied.
    pub fn copying_warning(&self) -> Option<String> {
        self.report.warning_with(self.options.on_error, "copied whole if chosen")
    }

    /// Hands over bad games from now on, and returns what was to be done with them.
    pub(super) fn keep_bad_games(&mut self) -> OnError {
        std::mem::replace(&mut self.options.on_error, OnError::Keep)
    }

    pub(super) fn take_loose_faults(&mut self) -> Faults {
        std::mem::take(&mut self.report.loose)
    }

    /// Reads some chunks, each into a collector of its own. An empty result is the end, and so is
    /// whatever follows an error. The chunks are the same for any number of threads.
    pub fn round<C: Collector>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, ScanError> {
        let outputs = if self.failure.is_none() {
            self.try_round(threads, stop, collector)
        } else {
            Ok(Vec::new())
        };
        if outputs.as_ref().is_ok_and(|outputs| !outputs.is_empty()) {
            return outputs;
        }
        self.feed.close();
        self.failure.take().map_or(outputs, Err)
    }

    fn try_round<C: Collector>(
        &mut self,
        threads: usize,
        stop: &Stop,
        collector: impl Fn() -> C + Sync,
    ) -> Result<Vec<C::Output>, ScanError> {
        let Self { feed, options, spares, failure, origin, chunks, .. } = self;
        let (games, may_stall) = (AtomicU64::new(0), feed.may_stall);
        // An id is known only once all games before it have been counted.
        let ids = options.filter.as_ref().and_then(|filter| filter.games.as_ref());
        let threads = if ids.is_some() { 1 } else { threads };
        if ids.is_some_and(|ids| ids.last().is_none_or(|&last| last <= origin.id(0)))
            && feed.is_in_last_source()
        {
            return Ok(Vec::new());
        }
        // Threads idle at the end of a round, so it has to be many chunks long.
        *chunks = if threads == 1 { 1 } else { (4 * *chunks).clamp(1, (4 * threads).max(48)) };
        let chunks = *chunks;
        let jobs = std::iter::from_fn(|| {
            (games.load(Relaxed) < GAMES_PER_ROUND).then_some(())?;
            feed.next(&options.encoding, spares, stop)
                .map_err(|error| *failure = Some(error))
                .ok()?
        });
        let work = |mut job: Job| {
            let (mut collector, beginning) = (collector(), job.beginning.take());
            let ids_from = origin.going_on(beginning.as_ref()).id(0);
            let (report, size) = parse(job, ids_from, options, spares, &mut |game, is_chosen| {
                if is_chosen { collector.game(game) } else { collector.missed(game) }
            });
            games.fetch_add(size.games, Relaxed);
            Parsed { collector, report, beginning, size }
        };
        let parsed = if may_stall && threads > 1 {
            map_fed_by_caller(threads, stop, jobs.take(chunks), work)
        } else {
            parallel::map(threads, stop, jobs.take(chunks), work)
        };
        let mut placed = Vec::new();
        for Parsed { collector, report, beginning, size } in parsed? {
            placed.push((collector, self.place(report, beginning, size)));
            if self.options.on_error == OnError::Raise
                && let Some(error) = self.report.bad.first.take()
            {
                self.failure = Some(error.into());
                break;
            }
        }
        Ok(parallel::map(threads, stop, placed.into_iter(), |(collector, origin)| {
            collector.finish(&origin)
        })?)
    }

    /// Counts the next chunk in, and returns where it begins.
    fn place(&mut self, report: Report, beginning: Option<Beginning>, size: Extent) -> Origin {
        let origin = self.origin.going_on(beginning.as_ref());
        self.origin = origin.clone();
        self.origin.before = origin.before + size;
        self.report.add(report, &origin);
        origin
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
