//! Cutting a JSON Lines file into logs, in bounded memory.

use std::io::{self, BufRead, Read};

use super::log::MAX_BYTES;
use super::{LogError, Table};
use base::parallel::Stop;
use base::text::BYTE_ORDER_MARK;

/// Blank lines and bytes past the limit can be without end. So many are passed over between two
/// looks at the `Stop`.
const LINES_PER_CHECK: u64 = 1 << 12;
const BYTES_PER_CHECK: u64 = 1 << 20;

/// The text of one log, not yet read.
#[derive(Debug)]
pub struct Entry {
    /// Where it begins, from 1.
    pub line: u64,
    text: Vec<u8>,
    /// The bytes past the limit, which were not kept.
    excess: usize,
}

impl Entry {
    /// The bytes that it holds in memory.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Replays the log, as [`Table::from_json`] does.
    pub fn table(&self) -> Result<Table, LogError> {
        match self.excess {
            0 => Table::from_json(self.text.trim_ascii_end()),
            excess => Err(LogError::TooLong(self.text.len() + excess)),
        }
    }
}

/// One entry for each line that is not blank. A log may also be indented over many lines, as `jq`
/// and `json.dump` do it, between a lone `{` and a `}` in the first column.
///
/// ```
/// use mahjong::lines::Entries;
/// use base::parallel::Stop;
///
/// let mut file = Entries::new(&b"{}\n\n{\n  \"a\": 1\n}\nnonsense"[..]);
/// let entries = std::iter::from_fn(|| file.read(&Stop::never()).transpose());
/// assert!(entries.map(|entry| entry.unwrap().line).eq([1, 3, 6]));
/// ```
pub struct Entries<R> {
    reader: R,
    lines: u64,
}

impl<R: BufRead> Entries<R> {
    /// Reads from the first line.
    pub fn new(reader: R) -> Self {
        Self { reader, lines: 0 }
    }

    /// Passes over the rest of a line, and returns how many bytes that was.
    fn skip_line(&mut self, stop: &Stop) -> io::Result<usize> {
        let mut piece = Vec::new();
        let mut skipped = 0;
        loop {
            piece.clear();
            skipped += self.reader.by_ref().take(BYTES_PER_CHECK).read_until(b'\n', &mut piece)?;
            if piece.last().is_none_or(|&byte| byte == b'\n') {
                return Ok(skipped);
            }
            stop.check().map_err(io::Error::other)?;
        }
    }

    /// Adds a line to the entry. False at the end of the file.
    fn add_line(&mut self, entry: &mut Entry, stop: &Stop) -> io::Result<bool> {
        if self.lines.is_multiple_of(LINES_PER_CHECK) {
            stop.check().map_err(io::Error::other)?;
        }
        let room = (MAX_BYTES + 2).saturating_sub(entry.text.len());
        let kept = self.reader.by_ref().take(room as u64).read_until(b'\n', &mut entry.text)?;
        let is_cut = kept == room && (kept == 0 || !entry.text.ends_with(b"\n"));
        let skipped = if is_cut { self.skip_line(stop)? } else { 0 };
        entry.excess += skipped;
        self.lines += 1;
        Ok(kept + skipped > 0)
    }

    /// The next entry. Being stopped is an error, after which no more may be read.
    pub fn read(&mut self, stop: &Stop) -> io::Result<Option<Entry>> {
        let mut entry = Entry { line: 0, text: Vec::with_capacity(4096), excess: 0 };
        while entry.excess == 0 && entry.text.trim_ascii().is_empty() {
            entry.text.clear();
            if !self.add_line(&mut entry, stop)? {
                return Ok(None);
            }
            // Files that were joined have the mark in their midst.
            if entry.text.starts_with(BYTE_ORDER_MARK) {
                entry.text.drain(..BYTE_ORDER_MARK.len());
            }
        }
        entry.line = self.lines;
        let mut is_open = entry.text.trim_ascii_end() == b"{";
        while is_open {
            let next = self.reader.fill_buf()?.first().copied();
            is_open = matches!(next, Some(b' ' | b'\t' | b'\r' | b'\n'));
            if is_open || next == Some(b'}') {
                self.add_line(&mut entry, stop)?;
            }
        }
        Ok(Some(entry))
    }
}
