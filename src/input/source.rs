//! One file, stream or run of records, and how it becomes jobs.

use std::sync::Arc;

use crate::error::ReadError;
use crate::origin::Extent;
use crate::readers::Meter;
use crate::text::{Bytes, Text};
use base::parallel::Stop;

/// Gives the next job of one source: some records, which any thread can read.
pub type Jobs<J> = Box<dyn FnMut(&Stop) -> Result<Option<J>, ReadError> + Send>;

/// The jobs of one batch of records after another.
pub fn jobs<B: Iterator + Send + 'static>(
    mut batches: impl Iterator<Item = Result<B, ReadError>> + Send + 'static,
) -> Jobs<B::Item> {
    let mut batch: Option<B> = None;
    Box::new(move |stop| {
        loop {
            if let Some(job) = batch.as_mut().and_then(B::next) {
                return Ok(Some(job));
            }
            stop.check()?;
            batch = batches.next().transpose()?;
            if batch.is_none() {
                return Ok(None);
            }
        }
    })
}

/// A kind of text.
pub trait Format<J>: Send + Sync {
    /// As in "not PGN".
    fn name(&self) -> &'static str;

    /// Whether a member of a zip archive is of this kind. Its `name` is in lower case, without the
    /// suffix of a compression.
    fn matches(&self, name: &str, head: &[u8]) -> bool;

    fn jobs(&self, text: Text) -> Result<Jobs<J>, ReadError>;
}

type OpenRecords<J> = Box<dyn FnOnce(Arc<Meter>) -> Result<Jobs<J>, ReadError> + Send>;

pub enum Content<J> {
    Text(Bytes, Arc<dyn Format<J>>),
    Records(OpenRecords<J>),
}

pub struct Source<J> {
    pub name: String,
    /// Its place among the files that are read together, which the ids of its records depend on.
    pub index: u64,
    /// Whether faults in its records should name it.
    pub is_one_of_many: bool,
    /// What lies before it, if it is a part of a file.
    pub before: Extent,
    /// Whether a read can wait without end, as on a pipe, or run the user's code. Only the calling
    /// thread then reads, since no other can be interrupted.
    pub may_stall: bool,
    pub content: Content<J>,
}

impl<J> Source<J> {
    /// A whole file that is read alone.
    pub fn new(name: String, content: Content<J>) -> Self {
        let before = Extent::default();
        Self { name, index: 0, is_one_of_many: false, before, may_stall: false, content }
    }

    pub fn from_bytes(bytes: Vec<u8>, format: impl Format<J> + 'static) -> Self {
        Self::new("the input".into(), Content::Text(bytes.into(), Arc::new(format)))
    }
}
