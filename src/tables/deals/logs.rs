//! One pass over files of logs. The calling thread reads, and any number replay.

use std::collections::VecDeque;
use std::io::BufReader;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use base::parallel::{self, Stop, Stopped};
use base::text::counted;
use mahjong::lines::{Entries, Entry};
use mahjong::{LogError, Table};
use pgn::{Encoding, Opened, Reader, ScanError, Source, failure};

const LOGS_PER_JOB: usize = 16;
const BYTES_PER_JOB: usize = 1 << 17;
const JOBS_PER_THREAD: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{name} is a {format} file, not JSON Lines, plain or in gzip, bzip2 or zstd")]
    Format { name: String, format: &'static str },
    #[error(transparent)]
    Source(#[from] ScanError),
}

/// Where a log is.
#[derive(Clone, Debug)]
pub struct Place {
    /// From 1, over all sources, bad logs included.
    pub deal: u64,
    pub source: Arc<str>,
    pub line: u64,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("line {} of {}: {cause}", .place.line, .place.source)]
pub struct Fault {
    pub place: Place,
    pub cause: LogError,
}

/// A log that has been read.
pub struct Log {
    pub place: Place,
    pub table: Result<Table, LogError>,
}

impl Log {
    pub fn fault(&self) -> Option<Fault> {
        Some(Fault { place: self.place.clone(), cause: self.table.as_ref().err()?.clone() })
    }
}

/// The bad logs so far.
#[derive(Default)]
pub struct Faults {
    logs: usize,
    bad: usize,
    pub first: Option<Fault>,
}

impl Faults {
    pub fn count(&mut self, log: &Log) {
        self.add(Self { logs: 1, bad: log.table.is_err().into(), first: log.fault() });
    }

    pub fn add(&mut self, later: Self) {
        (self.logs, self.bad) = (self.logs + later.logs, self.bad + later.bad);
        self.first = self.first.take().or(later.first);
    }

    /// The warning, once. `fate` is what became of the bad logs.
    pub fn warning(&mut self, fate: &str) -> Option<String> {
        let (first, bad) = (self.first.take()?, counted(self.bad as u64, "bad log"));
        Some(format!("{bad} of {}, {fate}. The first: {first}", self.logs))
    }
}

struct File {
    name: Arc<str>,
    compression: Option<&'static str>,
    entries: Entries<BufReader<Reader>>,
    bytes: u64,
}

pub struct Logs {
    sources: VecDeque<Source>,
    encoding: Encoding,
    file: Option<File>,
    threads: usize,
    /// This reader takes the deals whose number, from 0, is the first modulo the second.
    share: (u64, u64),
    deals: u64,
    /// How many jobs the next round has. It grows, so that a reader who wants few rows pays for few.
    jobs: usize,
    bytes_read: Arc<AtomicU64>,
}

/// What ended the input, if that has ended.
pub type Ending = Option<Result<(), ReadError>>;

impl Logs {
    pub fn new(
        sources: Vec<Source>,
        encoding: Encoding,
        threads: usize,
        share: (u64, u64),
    ) -> Self {
        let (sources, bytes_read) = (sources.into(), Arc::default());
        Self { sources, encoding, file: None, threads, share, deals: 0, jobs: 1, bytes_read }
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Relaxed)
    }

    fn open(&self, source: Source) -> Result<File, ReadError> {
        let name = source.name.clone();
        let opened = Source { unzip: None, ..source }.open(&self.encoding, self.bytes_read.clone());
        match opened {
            Ok(Opened::Text(text)) => {
                let entries = Entries::new(BufReader::with_capacity(1 << 16, text.reader));
                Ok(File { name: name.into(), compression: text.format, entries, bytes: 0 })
            }
            Ok(Opened::Archive(_)) => Err(ReadError::Format { name, format: "zip" }),
            Err(ScanError::Format { name, format, .. }) => Err(ReadError::Format { name, format }),
            Err(error) => Err(error.into()),
        }
    }

    fn next(&mut self, stop: &Stop) -> Result<Option<(Place, Entry)>, ReadError> {
        loop {
            stop.check().map_err(ScanError::from)?;
            let Some(file) = &mut self.file else {
                let Some(source) = self.sources.pop_front() else { return Ok(None) };
                self.file = Some(self.open(source)?);
                continue;
            };
            let failed = |error| failure(&file.name, file.compression, file.bytes, error);
            let Some(entry) = file.entries.read(stop).map_err(failed)? else {
                self.file = None;
                continue;
            };
            file.bytes += entry.size() as u64;
            self.deals += 1;
            if (self.deals - 1) % self.share.1 == self.share.0 {
                let place = Place { deal: self.deals, source: file.name.clone(), line: entry.line };
                return Ok(Some((place, entry)));
            }
        }
    }

    /// Reads some more, and gives `work` each run of logs. The results are in order.
    pub fn round<T: Send>(
        &mut self,
        stop: &Stop,
        work: impl Fn(&mut dyn Iterator<Item = Log>) -> T + Sync,
    ) -> Result<(Vec<T>, Ending), Stopped> {
        let (mut jobs, mut ending) = (Vec::new(), None);
        while jobs.len() < self.jobs && ending.is_none() {
            let (mut job, mut bytes) = (Vec::new(), 0);
            while job.len() < LOGS_PER_JOB && bytes < BYTES_PER_JOB && ending.is_none() {
                match self.next(stop) {
                    Ok(Some(log)) => {
                        bytes += log.1.size();
                        job.push(log);
                    }
                    other => ending = Some(other.map(drop)),
                }
            }
            jobs.push(job);
        }
        self.jobs = (2 * self.jobs).min(JOBS_PER_THREAD * self.threads);
        let read = |(place, entry): (Place, Entry)| Log { place, table: entry.table() };
        let results = parallel::map(self.threads, stop, jobs.into_iter(), |job| {
            work(&mut job.into_iter().map(read))
        })?;
        Ok((results, ending))
    }
}
