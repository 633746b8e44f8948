//! Mahjong logs as the subject of a pass.

use std::io::BufReader;
use std::sync::Arc;

use frame::{JsonRows, is_json_name};
use input::{Extent, Fault, Format, Jobs, OnError, ReadError, Report, Subject, Text, Turn};
use mahjong::lines::{self, Entries};
use mahjong::{LogError, Table};

const LOGS_PER_JOB: usize = 16;
const BYTES_PER_JOB: usize = 1 << 17;

pub enum Entry {
    Text(lines::Entry),
    /// An item of an array, with its first line.
    Item(Vec<u8>, u64),
    /// With the line that it counts as.
    Table(Arc<Table>, u64),
}

/// Some logs of one source.
pub struct LogJob {
    pub source: Arc<str>,
    pub entries: Vec<Entry>,
}

/// A file with a log on each line.
pub struct JsonLines;

impl Format<LogJob> for JsonLines {
    fn name(&self) -> &'static str {
        "JSON Lines"
    }

    fn matches(&self, name: &str, _: &[u8]) -> bool {
        is_json_name(name)
    }

    fn jobs(&self, text: Text) -> Result<Jobs<LogJob>, ReadError> {
        let source: Arc<str> = text.name.as_str().into();
        if text.head.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'[') {
            return Ok(array_jobs(source, text));
        }
        let mut file = Entries::new(BufReader::with_capacity(1 << 16, text.reader));
        // It comes after the logs before it.
        let mut failure = None;
        Ok(Box::new(move |stop| {
            let mut entries = Vec::new();
            let mut bytes = 0;
            while entries.len() < LOGS_PER_JOB && bytes < BYTES_PER_JOB && failure.is_none() {
                match file.read(stop) {
                    Ok(Some(entry)) => {
                        bytes += entry.size();
                        entries.push(Entry::Text(entry));
                    }
                    Ok(None) => break,
                    Err(error) => failure = Some(ReadError::of(&source, error)),
                }
            }
            if entries.is_empty() {
                return failure.take().map_or(Ok(None), Err);
            }
            Ok(Some(LogJob { source: source.clone(), entries }))
        }))
    }
}

/// The logs in one JSON array.
fn array_jobs(source: Arc<str>, text: Text) -> Jobs<LogJob> {
    input::jobs(JsonRows::new(text).map(move |batch| {
        let batch = batch?;
        let mut entries = batch.rows().map(|(row, line)| Entry::Item(row.into(), line));
        let mut jobs = Vec::new();
        while let entries = Vec::from_iter(entries.by_ref().take(LOGS_PER_JOB))
            && !entries.is_empty()
        {
            jobs.push(LogJob { source: source.clone(), entries });
        }
        Ok(jobs.into_iter())
    }))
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
pub struct BadLog {
    pub place: Place,
    pub cause: LogError,
}

impl Fault for BadLog {}

/// A log that has been read.
pub struct Log {
    pub place: Place,
    pub table: Result<Arc<Table>, BadLog>,
}

#[derive(Clone, Copy)]
pub struct Logs {
    pub on_error: OnError,
    /// This reader takes the deals whose number, from 0, is the first modulo the second.
    pub share: (u64, u64),
}

impl Subject for Logs {
    type Job = LogJob;
    type Record<'a> = Log;
    type Fault = BadLog;

    const NOUN: &str = "log";
    const JOBS_PER_ROUND: usize = 16;

    fn on_error(&self) -> OnError {
        self.on_error
    }

    fn count(job: &LogJob) -> u64 {
        job.entries.len() as u64
    }

    fn read(
        &self,
        job: LogJob,
        turn: &Turn,
        report: &mut Report<BadLog>,
        collect: &mut dyn FnMut(&Log, bool),
    ) -> Extent {
        let numbered = (turn.records_before..).zip(job.entries);
        for (before, entry) in numbered.filter(|entry| entry.0 % self.share.1 == self.share.0) {
            let (line, table) = match entry {
                Entry::Text(entry) => (entry.line, entry.table().map(Arc::new)),
                Entry::Item(text, line) => (line, Table::from_json(&text).map(Arc::new)),
                Entry::Table(table, line) => (line, Ok(table)),
            };
            let place = Place { deal: before + 1, source: job.source.clone(), line };
            let table = table.map_err(|cause| BadLog { place: place.clone(), cause });
            report.note(table.as_ref().err(), &[]);
            match self.on_error {
                OnError::Skip if table.is_err() => {}
                OnError::Raise if table.is_err() => break,
                _ => collect(&Log { place, table }, true),
            }
        }
        Extent::default()
    }
}
