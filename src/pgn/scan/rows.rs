//! Games that come as records: tags, which may hold anything, and a movetext.

use std::ops::Range;

use crate::error::Cause;
use crate::parse::{Dialect, Row, Tag};

/// Some rows of a table, which any thread can take.
pub trait RowChunk: Send {
    /// Hands `rows` to `read` whenever they [are full](Rows::is_full).
    fn write(&self, rows: &mut Rows, read: &mut dyn FnMut(&mut Rows));
}

struct Span {
    tags: Range<usize>,
    movetext: Range<usize>,
    faults: Vec<(String, Cause)>,
}

/// A few rows of one chunk. The last is open, and takes tags until it is ended.
#[derive(Default)]
pub struct Rows {
    /// Whether bytes that are not UTF-8 are a fault.
    pub is_strict: bool,
    text: Vec<u8>,
    /// Names and values.
    tags: Vec<[Range<usize>; 2]>,
    ended: Vec<Span>,
}

impl Rows {
    fn append(&mut self, bytes: &[u8]) -> Range<usize> {
        self.text.extend_from_slice(bytes);
        self.text.len() - bytes.len()..self.text.len()
    }

    fn first_open_tag(&self) -> usize {
        self.ended.last().map_or(0, |row| row.tags.end)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let is_named = |&at: &usize| self.text[self.tags[at][0].clone()] == *name.as_bytes();
        (self.first_open_tag()..self.tags.len()).find(is_named)
    }

    /// How many tags the open row has.
    pub fn open_tags(&self) -> usize {
        self.tags.len() - self.first_open_tag()
    }

    /// A tag of the open row.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        Some(&self.text[self.tags[self.find(name)?][1].clone()])
    }

    /// Adds a tag that the open row does not have yet.
    #[inline]
    pub fn push(&mut self, name: &str, value: &[u8]) {
        let tag = [self.append(name.as_bytes()), self.append(value)];
        self.tags.push(tag);
    }

    /// Adds a tag, or changes its value.
    pub fn set(&mut self, name: &str, value: &[u8]) {
        match self.find(name) {
            Some(at) => self.tags[at][1] = self.append(value),
            None => self.push(name, value),
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(at) = self.find(name) {
            self.tags.remove(at);
        }
    }

    /// Ends the open row. `movetext` may have tags too, which outrank the row's. `faults` are those
    /// of the row itself, each with the text that it is about.
    pub fn end(&mut self, movetext: &[u8], faults: Vec<(String, Cause)>) {
        let tags = self.first_open_tag()..self.tags.len();
        let movetext = self.append(movetext.trim_ascii());
        self.ended.push(Span { tags, movetext, faults });
    }

    /// Whether to read them now, while they are still in the processor's cache.
    pub fn is_full(&self) -> bool {
        self.text.len() > 1 << 16
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.tags.clear();
        self.ended.clear();
    }

    pub(super) fn count(&self) -> u64 {
        self.ended.len() as u64
    }

    pub(super) fn dialect(&self) -> Dialect {
        Dialect { strict: self.is_strict && !self.text.is_ascii(), foreign: None }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Row<'_, impl Iterator<Item = Tag<'_>>>> {
        let text = |range: &Range<usize>| &self.text[range.clone()];
        self.ended.iter().map(move |row| Row {
            tags: (self.tags[row.tags.clone()].iter())
                .map(move |[name, value]| Tag::given(text(name), text(value))),
            movetext: text(&row.movetext),
            faults: &row.faults,
        })
    }
}
