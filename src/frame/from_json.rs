//! JSON as rows: objects one after another, in an array, or in an array under a key such as `games`.

use std::io::{self, Read};
use std::ops::Range;

use serde::de::IgnoredAny;

use super::incoming::{BATCH_BYTES, MAX_ROW_BYTES};
use base::text::BYTE_ORDER_MARK;
use input::{ReadError, Reader, Text};

/// The first key of an object that only holds the rows.
const WRAPPERS: [&str; 8] =
    ["games", "data", "rows", "records", "results", "positions", "puzzles", "deals"];
/// Enough to see that key.
const SIGHT: usize = 256;

/// Whether a name in lower case is that of a JSON or JSON Lines file.
pub fn is_json_name(name: &str) -> bool {
    [".json", ".jsonl", ".ndjson"].iter().any(|suffix| name.ends_with(suffix))
}

/// Whether a text begins with an object that has a key, or with an array of objects.
pub fn is_json(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| byte.is_ascii_graphic());
    matches!(
        [marks.next(), marks.next()],
        [Some(b'{'), Some(b'"')] | [Some(b'['), Some(b'{' | b']')]
    )
}

/// The length of `{"games": [`, if the text begins like that.
fn wrapper(text: &[u8]) -> Option<usize> {
    let key = text.strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
    let rest =
        WRAPPERS.iter().find_map(|name| key.strip_prefix(name.as_bytes())?.strip_prefix(b"\""))?;
    let rest = rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().strip_prefix(b"[")?;
    matches!(rest.trim_ascii_start(), [b'{' | b']', ..]).then_some(text.len() - rest.len())
}

/// The texts of some rows, which have not been checked.
#[derive(Default)]
pub struct JsonBatch {
    text: Vec<u8>,
    /// Each with the line on which it begins.
    rows: Vec<(Range<usize>, u64)>,
}

impl JsonBatch {
    pub fn rows(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.rows.iter().map(|(row, line)| (&self.text[row.clone()], *line))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Array,
    WrappedArray,
    /// Among the wrapper's later keys.
    Wrapper,
}

pub struct JsonRows {
    name: String,
    reader: Reader,
    text: Vec<u8>,
    at: usize,
    line: u64,
    has_ended: bool,
    place: Place,
    /// It comes after the rows before it.
    failure: Option<ReadError>,
}

impl JsonRows {
    pub fn new(text: Text) -> Self {
        let Text { name, reader, .. } = text;
        Self {
            name,
            reader,
            text: Vec::new(),
            at: 0,
            line: 1,
            has_ended: false,
            place: Place::Top,
            failure: None,
        }
    }

    fn malformed(&self, fault: impl std::fmt::Display) -> io::Error {
        let fault = format!("the JSON from line {} on {fault}", self.line);
        io::Error::other(ReadError::malformed(&self.name, fault))
    }

    /// Reads at least as much again as is held.
    fn read_more(&mut self) -> io::Result<()> {
        self.text.drain(..std::mem::take(&mut self.at));
        if self.text.len() > MAX_ROW_BYTES {
            let (line, most) = (self.line, MAX_ROW_BYTES >> 20);
            let fault =
                format!("the JSON from line {line} on has a row past the limit of {most} MiB");
            return Err(io::Error::other(ReadError::past_limit(&self.name, fault)));
        }
        let wanted = self.text.len().clamp(BATCH_BYTES / 4, MAX_ROW_BYTES / 4);
        self.has_ended = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.text)? == 0;
        Ok(())
    }

    fn pass(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.text[self.at..][..length]).count() as u64;
        self.at += length;
    }

    /// The length of the value that comes next, unless more must be read first. Outside an array it
    /// goes by lines, so that a damaged row costs only itself.
    fn value_length(&self) -> io::Result<Option<usize>> {
        let rest = &self.text[self.at..];
        let all = self.has_ended.then_some(rest.len());
        if self.place == Place::Top {
            let Some(line) = memchr::memchr2(b'\n', b'\r', rest).or(all) else { return Ok(None) };
            let next_row = || memchr::memmem::find(rest, b"\n{").or(all);
            return Ok(match rest[..line].trim_ascii_end() {
                [.., b'}'] => Some(line),
                [row @ .., b','] if row.ends_with(b"}") => Some(row.len()),
                _ => next_row(),
            });
        }
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        match values.next() {
            Some(Ok(_)) if values.byte_offset() < rest.len() => Ok(Some(values.byte_offset())),
            Some(Err(error)) if !error.is_eof() => {
                Err(self.malformed(format!("is damaged: {error}")))
            }
            _ if self.has_ended => Err(self.malformed("is cut off")),
            _ => Ok(None),
        }
    }

    /// Moves to the next row, and returns its length.
    fn next_row(&mut self) -> io::Result<Option<usize>> {
        use Place::{Array, Top, WrappedArray, Wrapper};
        loop {
            let rest = &self.text[self.at..];
            if rest.len() < SIGHT && !self.has_ended {
                self.read_more()?;
                continue;
            }
            let (length, place) = match (rest.first(), self.place) {
                (None, Top) => return Ok(None),
                (Some(b' ' | b'\t' | b'\r' | b'\n' | b',' | b':'), place) => (1, place),
                (_, Top) if rest.starts_with(BYTE_ORDER_MARK) => (BYTE_ORDER_MARK.len(), Top),
                (Some(b'['), Top) => (1, Array),
                (_, Top) if let Some(length) = wrapper(rest) => (length, WrappedArray),
                (Some(b']'), Array) | (Some(b'}'), Wrapper) => (1, Top),
                (Some(b']'), WrappedArray) => (1, Wrapper),
                (_, place) => match self.value_length()? {
                    Some(length) if place == Wrapper => (length, Wrapper),
                    Some(length) => return Ok(Some(length)),
                    None => (self.read_more().map(|()| 0)?, place),
                },
            };
            self.pass(length);
            self.place = place;
        }
    }
}

impl Iterator for JsonRows {
    type Item = Result<JsonBatch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut batch = JsonBatch::default();
        while batch.text.len() + 64 * batch.rows.len() < BATCH_BYTES && self.failure.is_none() {
            match self.next_row() {
                Ok(Some(length)) => {
                    batch.text.extend_from_slice(&self.text[self.at..][..length]);
                    batch.rows.push((batch.text.len() - length..batch.text.len(), self.line));
                    self.pass(length);
                }
                Ok(None) => break,
                Err(error) => self.failure = Some(ReadError::of(&self.name, error)),
            }
        }
        if batch.rows.is_empty() { self.failure.take().map(Err) } else { Some(Ok(batch)) }
    }
}
