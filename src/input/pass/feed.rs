//! The jobs of all sources, in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::archive::{Member, members};
use crate::error::ReadError;
use crate::origin::Origin;
use crate::readers::Meter;
use crate::source::{Content, Jobs, Source};
use crate::text::Opened;
use base::parallel::Stop;

/// What the first job of a source starts from.
#[derive(Clone)]
pub struct Beginning {
    origin: Origin,
    /// The members of an archive are one file, whose records are numbered through.
    numbers_go_on: bool,
}

impl Origin {
    /// That of the next job, if this is where the last one ended.
    pub(super) fn going_on(&self, beginning: Option<&Beginning>) -> Self {
        let Some(Beginning { origin, numbers_go_on }) = beginning else { return self.clone() };
        let mut origin = origin.clone();
        origin.before.records += if *numbers_go_on { self.before.records } else { 0 };
        origin
    }
}

pub struct Feed<J> {
    /// Each with its size in the archive, if it is a member of one.
    sources: VecDeque<(Source<J>, Option<u64>)>,
    open: Option<Jobs<J>>,
    /// Taken by the first job of the open source.
    beginning: Option<Beginning>,
    /// Whether the file that is being read has given a job.
    has_begun: bool,
    pub may_stall: bool,
    pub meter: Arc<Meter>,
}

impl<J> Feed<J> {
    pub fn new(sources: Vec<Source<J>>) -> Self {
        Self {
            may_stall: sources.iter().any(|source| source.may_stall),
            sources: sources.into_iter().map(|source| (source, None)).collect(),
            open: None,
            beginning: None,
            has_begun: false,
            meter: Arc::default(),
        }
    }

    pub fn is_in_last_source(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn close(&mut self) {
        self.sources.clear();
        self.open = None;
    }

    pub fn next(&mut self, stop: &Stop) -> Result<Option<(J, Option<Beginning>)>, ReadError> {
        loop {
            if let Some(jobs) = &mut self.open
                && let Some(job) = jobs(stop)?
            {
                self.has_begun = true;
                return Ok(Some((job, self.beginning.take())));
            }
            self.open = None;
            let Some((source, packed_bytes)) = self.sources.pop_front() else { return Ok(None) };
            self.open = self.begin(source, packed_bytes)?;
        }
    }

    /// `None` for an archive, whose members then come next.
    fn begin(
        &mut self,
        source: Source<J>,
        packed_bytes: Option<u64>,
    ) -> Result<Option<Jobs<J>>, ReadError> {
        let Source { name, index, is_one_of_many, before, content, .. } = source;
        let label = is_one_of_many.then(|| name.as_str().into());
        self.has_begun &= packed_bytes.is_some();
        let origin = Origin { label, source: index, before };
        self.beginning = Some(Beginning { origin, numbers_go_on: self.has_begun });
        let (mut bytes, format) = match content {
            Content::Records(open) => return open(self.meter.clone()).map(Some),
            Content::Text(bytes, format) => (bytes, format),
        };
        let path = bytes.path.take();
        let encoding = bytes.encoding.clone();
        let read_before = self.meter.bytes.fetch_add(packed_bytes.unwrap_or(0), Relaxed);
        let reader = match bytes.open(
            &name,
            before.bytes,
            format.name(),
            &self.meter,
            packed_bytes.is_some(),
        )? {
            Opened::Text(text) => return format.jobs(text).map(Some),
            Opened::Zip(reader) => reader,
        };
        let matches = |name: &str, head: &[u8]| format.matches(name, head);
        let members = members(&name, path.as_deref(), reader, &encoding, format.name(), &matches)?;
        self.meter.bytes.store(read_before, Relaxed);
        self.meter.is_converted.store(true, Relaxed);
        let is_one_of_many = is_one_of_many || members.len() > 1;
        for Member { name, packed_bytes, bytes } in members.into_iter().rev() {
            let member = Source::new(name, Content::Text(bytes, format.clone()));
            self.sources
                .push_front((Source { index, is_one_of_many, ..member }, Some(packed_bytes)));
        }
        Ok(None)
    }
}

/// Raises what opening a source would, or the first member of an archive. A table finds its columns then.
pub fn check<J>(source: Source<J>) -> Result<(), ReadError> {
    let mut feed = Feed::new(vec![source]);
    while let Some((source, packed_bytes)) = feed.sources.pop_front()
        && feed.begin(source, packed_bytes)?.is_none()
    {}
    Ok(())
}
