//! Games that come as records: tags, which may hold anything, and a movetext.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Cause;
use crate::parse::{Dialect, Row, Tag};

/// Some rows of a table, which any thread can take.
pub trait RowChunk: Send {
    /// Hands them to `read`, a few at a time. It may skip those whose packed game is not `wanted`.
    fn write(&self, wanted: &dyn Fn(&[u8]) -> bool, read: &mut dyn FnMut(&Rows));
}

/// A name or a value.
enum Piece<'a> {
    Lent(&'a [u8]),
    /// Its place in [`Rows::text`].
    Copied(Range<usize>),
}

struct Span<'a> {
    tags: Range<usize>,
    movetext: Cow<'a, [u8]>,
    is_packed: bool,
    faults: Vec<(String, Cause)>,
    /// The rows that were skipped since the last one.
    skipped: u64,
}

/// A few rows of one chunk. The last is open, and takes tags until it is ended.
#[derive(Default)]
pub struct Rows<'a> {
    /// Whether bytes that are not UTF-8 are a fault.
    pub is_strict: bool,
    text: Vec<u8>,
    /// Names and values.
    tags: Vec<[Piece<'a>; 2]>,
    ended: Vec<Span<'a>>,
    movetext_bytes: usize,
    /// The rows that were skipped since the last one was ended.
    skipped: u64,
}

impl<'a> Rows<'a> {
    fn append(&mut self, bytes: &[u8]) -> Piece<'a> {
        self.text.extend_from_slice(bytes);
        Piece::Copied(self.text.len() - bytes.len()..self.text.len())
    }

    #[inline]
    fn bytes(&self, piece: &Piece<'a>) -> &[u8] {
        match piece {
            Piece::Lent(bytes) => bytes,
            Piece::Copied(range) => &self.text[range.clone()],
        }
    }

    #[inline]
    fn first_open_tag(&self) -> usize {
        self.ended.last().map_or(0, |row| row.tags.end)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let is_named = |&at: &usize| self.bytes(&self.tags[at][0]) == name.as_bytes();
        (self.first_open_tag()..self.tags.len()).find(is_named)
    }

    /// The names and values of the open row's tags.
    #[inline]
    pub fn open_tags(&self) -> impl ExactSizeIterator<Item = [&[u8]; 2]> {
        let tags = self.tags[self.first_open_tag()..].iter();
        tags.map(|[name, value]| [self.bytes(name), self.bytes(value)])
    }

    /// A tag of the open row.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        Some(self.bytes(&self.tags[self.find(name)?][1]))
    }

    /// Adds a tag that the open row does not have yet.
    #[inline]
    pub fn push(&mut self, name: &str, value: &[u8]) {
        let tag = [self.append(name.as_bytes()), self.append(value)];
        self.tags.push(tag);
    }

    /// The same, without a copy.
    #[inline]
    pub fn lend(&mut self, name: &'a str, value: &'a [u8]) {
        self.tags.push([Piece::Lent(name.as_bytes()), Piece::Lent(value)]);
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
    pub fn end(&mut self, movetext: Cow<'a, [u8]>, is_packed: bool, faults: Vec<(String, Cause)>) {
        let tags = self.first_open_tag()..self.tags.len();
        self.movetext_bytes += movetext.len();
        let skipped = std::mem::take(&mut self.skipped);
        self.ended.push(Span { tags, movetext, is_packed, faults, skipped });
    }

    /// Counts rows that are not to be read, before the open one.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.skipped += count as u64;
    }

    /// Whether to read them now: while they are still in the processor's cache, but enough of them
    /// to pay for a new parser.
    pub fn is_full(&self) -> bool {
        self.text.len() + self.movetext_bytes + 32 * self.tags.len() > 1 << 18
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.tags.clear();
        self.ended.clear();
        self.movetext_bytes = 0;
    }

    pub(super) fn count(&self) -> u64 {
        self.ended.iter().map(|row| row.skipped + 1).sum::<u64>() + self.skipped
    }

    pub(super) fn dialect(&self) -> Dialect {
        Dialect { strict: self.is_strict, foreign: None }
    }

    /// Each row, after the number of those that were skipped before it.
    pub(super) fn iter(
        &self,
    ) -> impl Iterator<Item = (u64, Row<'_, impl Iterator<Item = Tag<'_>>>)> {
        self.ended.iter().map(move |row| {
            (
                row.skipped,
                Row {
                    tags: (self.tags[row.tags.clone()].iter())
                        .map(move |[name, value]| Tag::given(self.bytes(name), self.bytes(value))),
                    movetext: if row.is_packed { &row.movetext } else { row.movetext.trim_ascii() },
                    is_packed: row.is_packed,
                    faults: &row.faults,
                },
            )
        })
    }
}
