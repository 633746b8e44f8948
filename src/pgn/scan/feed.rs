//! The chunks of all sources, in order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::chunks::{Buffer, CHUNK_BYTES, Chunk, Chunker};
use super::collector::Origin;
use super::stride::Stride;
use crate::error::ScanError;
use crate::input::{Encoding, Member, Opened, RowChunk, RowChunks, Source, Text, failure};
use crate::parse::Dialect;
use base::parallel::{Stop, lock};

/// What the first chunk of a text starts from.
#[derive(Clone)]
pub struct Beginning {
    pub origin: Origin,
    /// The members of an archive are one file, whose games are numbered through.
    pub numbers_go_on: bool,
}

impl Origin {
    /// That of the next chunk, if this is where the last one ended.
    pub(super) fn going_on(&self, beginning: Option<&Beginning>) -> Self {
        let Some(Beginning { origin, numbers_go_on }) = beginning else { return self.clone() };
        let mut origin = origin.clone();
        origin.before.games += if *numbers_go_on { self.before.games } else { 0 };
        origin
    }
}

pub enum Content {
    Text(Chunk),
    Rows(Box<dyn RowChunk>),
}

enum Supply {
    Text(Chunker),
    Rows(RowChunks),
}

pub struct Job {
    pub content: Content,
    pub stride: Stride,
    pub dialect: Dialect,
    pub beginning: Option<Beginning>,
}

struct OpenSource {
    supply: Supply,
    name: String,
    format: Option<&'static str>,
    dialect: Dialect,
    offset: u64,
    /// Taken by the first chunk.
    beginning: Option<Beginning>,
}

pub struct Feed {
    /// Each with its size in the archive, if it is a member of one.
    sources: VecDeque<(Source, Option<u64>)>,
    open: Option<OpenSource>,
    /// The index of the source that the last chunk came from.
    last_index: Option<u64>,
    pub may_stall: bool,
    pub chunk_bytes: usize,
    pub stride: Stride,
    pub progress: Arc<AtomicU64>,
}

impl Feed {
    pub fn new(sources: Vec<Source>) -> Self {
        Self {
            may_stall: sources.iter().any(|source| source.may_stall),
            sources: sources.into_iter().map(|source| (source, None)).collect(),
            open: None,
            last_index: None,
            chunk_bytes: CHUNK_BYTES,
            stride: Stride::ALL,
            progress: Arc::default(),
        }
    }

    pub fn is_in_last_source(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn close(&mut self) {
        (self.sources, self.open) = (VecDeque::new(), None);
    }

    pub fn next(
        &mut self,
        encoding: &Encoding,
        spares: &Mutex<Vec<Buffer>>,
        stop: &Stop,
    ) -> Result<Option<Job>, ScanError> {
        loop {
            if let Some(open) = &mut self.open {
                let content = match &mut open.supply {
                    Supply::Text(chunker) => (chunker
                        .next(|| lock(spares).pop().unwrap_or_default(), stop))
                    .map_err(|error| failure(&open.name, open.format, open.offset, error))?
                    .inspect(|chunk| open.offset += chunk.buffer.text().len() as u64)
                    .map(Content::Text),
                    Supply::Rows(chunks) => chunks.next().transpose()?.map(Content::Rows),
                };
                if let Some(content) = content {
                    let (dialect, beginning) = (open.dialect, open.beginning.take());
                    self.last_index =
                        beginning.as_ref().map(|b| b.origin.source).or(self.last_index);
                    return Ok(Some(Job {
                        content,
                        stride: self.stride.next_chunk(),
                        dialect,
                        beginning,
                    }));
                }
            }
            self.open = None;
            let Some((source, packed_bytes)) = self.sources.pop_front() else { return Ok(None) };
            self.begin(source, packed_bytes, encoding)?;
        }
    }

    fn begin(
        &mut self,
        mut source: Source,
        packed_bytes: Option<u64>,
        encoding: &Encoding,
    ) -> Result<(), ScanError> {
        let Source { index, is_one_of_many, before, .. } = source;
        let name = source.name.clone();
        let progress = packed_bytes.map_or_else(|| self.progress.clone(), |_| Arc::default());
        let read_before = self.progress.fetch_add(packed_bytes.unwrap_or(0), Relaxed);
        let origin =
            Origin { label: is_one_of_many.then(|| name.as_str().into()), source: index, before };
        let numbers_go_on = packed_bytes.is_some() && self.last_index == Some(index);
        let (beginning, offset) = (Some(Beginning { origin, numbers_go_on }), before.bytes);
        if let Some(open_rows) = source.rows.take() {
            let dialect = Dialect { strict: encoding.name.is_some(), foreign: None };
            let supply = Supply::Rows(open_rows(source, encoding, progress)?);
            self.open = Some(OpenSource { supply, name, format: None, dialect, offset, beginning });
            return Ok(());
        }
        match source.open(encoding, progress)? {
            Opened::Text(Text { reader, format, strict, foreign, .. }) => {
                let supply = Supply::Text(Chunker::new(reader, self.chunk_bytes));
                let dialect = Dialect { strict, foreign };
                self.open = Some(OpenSource { supply, name, format, dialect, offset, beginning });
            }
            Opened::Archive(members) => {
                self.progress.store(read_before, Relaxed);
                self.last_index = None;
                let is_one_of_many = is_one_of_many || members.len() > 1;
                for Member { name: inner, packed_bytes, open } in members.into_iter().rev() {
                    let member = Source::new(format!("{name}/{inner}"), open);
                    self.sources.push_front((
                        Source { index, is_one_of_many, ..member },
                        Some(packed_bytes),
                    ));
                }
            }
        }
        Ok(())
    }
}
