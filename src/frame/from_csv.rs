//! CSV as batches of text. No types are guessed, so every value stays as it was written.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::LargeBinaryBuilder;
use arrow_array::new_empty_array;
use arrow_schema::DataType;
use csv_core::{ReadFieldResult, ReaderBuilder};

use super::cells::LayoutError;
use super::incoming::{BATCH_BYTES, Incoming, MAX_ROW_BYTES, Stream};
use super::to_csv::is_guarded;
use base::text::{BYTE_ORDER_MARK, counted};
use input::{ReadError, Reader, Text, decode};

const MAX_COLUMNS: usize = 10_000;
/// How much text, and how many lines, may stand above the header.
const HEAD_BYTES: u64 = 1 << 16;
const TITLE_LINES: usize = 30;

#[derive(Debug, thiserror::Error)]
enum CsvError {
    #[error("a quote that opens on line {0} is never closed")]
    OpenQuote(u64),
    #[error("a quote that opens on line {0} is closed within a field on line {1}, so one is stray")]
    StrayQuote(u64, u64),
    #[error("the row on line {0} is past the limit of {most} MiB, or opens a quote that is never closed", most = MAX_ROW_BYTES >> 20)]
    LongRow(u64),
    #[error(transparent)]
    Layout(LayoutError),
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The commonest of the usual delimiters, outside quotes.
fn delimiter(header: &[u8]) -> u8 {
    let bare: Vec<u8> = header.split(|&byte| byte == b'"').step_by(2).flatten().copied().collect();
    let count = |&delimiter: &u8| bare.iter().filter(|&&byte| byte == delimiter).count();
    b"|\t;,".iter().copied().max_by_key(count).unwrap_or(b',')
}

/// Where the header begins, and the delimiter. A title may stand above it, so it is the widest
/// line that names the column `wanted`, or else the first.
fn find_header(head: &[u8], wanted: &str) -> (usize, u8) {
    let mut start = if head.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut named = None;
    let mut first = None;
    let mut widest = (0, None);
    for line in head[start..].split_inclusive(is_line_end).take(2 * TITLE_LINES) {
        let found = (start, named.unwrap_or_else(|| delimiter(line)));
        let is_wanted = |name| decode(name).trim().trim_matches('"').eq_ignore_ascii_case(wanted);
        let fields = || line.split(|&byte| byte == found.1);
        match *line.trim_ascii() {
            // Excel's way to name the delimiter.
            [b's', b'e', b'p', b'=', delimiter] => named = Some(delimiter),
            [] => {}
            _ if fields().any(is_wanted) && fields().count() > widest.0 => {
                widest = (fields().count(), Some(found));
            }
            _ => _ = first.get_or_insert(found),
        }
        start += line.len();
    }
    widest.1.or(first).unwrap_or((start, b','))
}

struct Csv {
    reader: BufReader<Reader>,
    parser: csv_core::Reader,
    line: u64,
    /// Whether the last byte was a CR, to which an LF would belong.
    follows_cr: bool,
    /// The last record: its text, with room to spare, and where each field is that is not null.
    text: Vec<u8>,
    fields: Vec<Option<Range<usize>>>,
    /// Whether `""` is an empty text. A writer that quotes the header quotes its nulls too.
    has_empty_texts: bool,
}

impl Csv {
    /// Passes over line ends, and returns how many empty lines they made.
    fn skip_empty_lines(&mut self) -> io::Result<usize> {
        let mut count = 0;
        while let Some(&byte) = self.reader.fill_buf()?.first().filter(|byte| is_line_end(byte)) {
            count += usize::from(byte == b'\r' || !self.follows_cr);
            self.follows_cr = byte == b'\r';
            self.reader.consume(1);
        }
        self.line += count as u64;
        Ok(count)
    }

    /// Reads a field to `self.text[start..]`. Returns where it ends, and whether the record does.
    fn field(&mut self, start: usize) -> io::Result<(usize, bool)> {
        let refusal = |fault| Err(io::Error::other(fault));
        while self.reader.fill_buf()?.first() == Some(&b' ') {
            self.reader.consume(1);
        }
        let is_quoted = self.reader.fill_buf()?.first() == Some(&b'"');
        let mut end = start;
        // Whether the last byte before the delimiter, spaces aside, is a quote.
        let mut is_closed = false;
        let is_last = loop {
            if end > MAX_ROW_BYTES {
                return refusal(CsvError::LongRow(self.line));
            } else if end == self.text.len() {
                self.text.resize((2 * end).max(1 << 12), 0);
            }
            let input = self.reader.fill_buf()?;
            if input.is_empty() {
                return refusal(CsvError::OpenQuote(self.line));
            }
            let (result, read, written) = self.parser.read_field(input, &mut self.text[end..]);
            let is_done = matches!(result, ReadFieldResult::Field { .. });
            let raw = &input[..read - usize::from(is_done)];
            is_closed = raw.trim_ascii_end().last().map_or(is_closed, |&last| last == b'"');
            self.follows_cr = input[..read].ends_with(b"\r");
            self.reader.consume(read);
            end += written;
            if let ReadFieldResult::Field { record_end } = result {
                break record_end;
            }
        };
        let mut value = &self.text[start..end];
        if is_quoted && memchr::memchr2(b'\n', b'\r', value).is_some() {
            let opened = self.line;
            let count = |wanted| memchr::memchr_iter(wanted, value).count() as u64;
            self.line += count(b'\n').max(count(b'\r'));
            if !is_closed {
                return refusal(CsvError::StrayQuote(opened, self.line));
            }
        } else if !is_quoted {
            value = value.trim_ascii_end();
        }
        let is_null = value.is_empty() && !(is_quoted && self.has_empty_texts);
        let guard = usize::from(value.strip_prefix(b"'").is_some_and(is_guarded));
        self.fields.push((!is_null).then_some(start + guard..start + value.len()));
        Ok((end, is_last))
    }

    /// Reads the next record, and returns how many empty lines came before it.
    fn advance(&mut self) -> io::Result<Option<usize>> {
        let mut empty_lines = 0;
        self.fields.clear();
        loop {
            empty_lines += self.skip_empty_lines()?;
            match self.reader.fill_buf()?.first() {
                None => return Ok(None),
                Some(b' ') => self.reader.consume(1),
                Some(_) => break,
            }
            self.follows_cr = false;
        }
        let mut end = 0;
        loop {
            let is_last;
            (end, is_last) = self.field(end)?;
            if self.fields.len() > MAX_COLUMNS {
                let fault = LayoutError::TooMany { found: self.fields.len(), most: MAX_COLUMNS };
                return Err(io::Error::other(CsvError::Layout(fault)));
            } else if is_last {
                self.line += 1;
                return Ok(Some(empty_lines));
            }
        }
    }

    fn values(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.fields.iter().map(|field| Some(&self.text[field.clone()?]))
    }

    fn batch(&mut self, width: usize, keeps_empty_rows: bool) -> io::Result<Option<Incoming>> {
        let mut columns: Vec<_> =
            (0..width).map(|_| LargeBinaryBuilder::with_capacity(0, 0)).collect();
        let mut rows = 0;
        let mut bytes = 0;
        let mut faults = Vec::new();
        while bytes < BATCH_BYTES
            && let Some(empty_lines) = self.advance()?
        {
            // In a table of one column an empty line is a null, and in any other it is no row.
            if width == 1 {
                columns[0].append_nulls(empty_lines);
                rows += empty_lines;
            } else if !keeps_empty_rows && self.fields.iter().all(Option::is_none) {
                continue;
            }
            if self.fields.len() < width || self.fields[width..].iter().any(Option::is_some) {
                let found = counted(self.fields.len() as u64, "field");
                faults.push((rows, format!("has {found}, where the header has {width}")));
            }
            let mut values = self.values();
            for column in &mut columns {
                column.append_option(values.next().flatten());
            }
            rows += 1;
            bytes += self.values().flatten().map(<[u8]>::len).sum::<usize>() + 8 * width;
        }
        let columns = columns.iter_mut().map(|column| Arc::new(column.finish()) as _).collect();
        Ok((rows > 0).then(|| Incoming { columns, faults }))
    }
}

/// The table whose header names the column `wanted`. A row of nulls alone, such as spreadsheets
/// leave, is one only if it `keeps_empty_rows`.
pub fn csv_stream(text: Text, wanted: &str, keeps_empty_rows: bool) -> Result<Stream, ReadError> {
    let Text { name, mut reader, is_strict, .. } = text;
    let own_name = name.clone();
    let failed = move |error: io::Error| match error.downcast::<CsvError>() {
        Ok(CsvError::Layout(fault)) => fault.of_source(&own_name),
        Ok(fault @ CsvError::LongRow(_)) => ReadError::past_limit(&own_name, fault),
        Ok(fault) => ReadError::malformed(&own_name, fault),
        Err(error) => ReadError::of(&own_name, error),
    };
    let mut head = Vec::new();
    reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(&failed)?;
    let (start, delimiter) = find_header(&head, wanted);
    let line = 1 + memchr::memchr_iter(b'\n', &head[..start]).count() as u64;
    let has_empty_texts = head.get(start) != Some(&b'"');
    // With a line end after the last record, only an open quote reaches the end of the text.
    let text = Cursor::new(head.split_off(start)).chain(reader).chain(&b"\n"[..]);
    let mut csv = Csv {
        reader: BufReader::with_capacity(1 << 16, Box::new(text)),
        parser: ReaderBuilder::new().delimiter(delimiter).build(),
        line,
        follows_cr: false,
        text: Vec::new(),
        fields: Vec::new(),
        has_empty_texts,
    };
    csv.advance().map_err(&failed)?;
    let names: Arc<[String]> =
        csv.values().map(|name| decode(name.unwrap_or_default()).into()).collect();
    let width = names.len();
    let empty = vec![new_empty_array(&DataType::LargeBinary); width];
    let batches =
        std::iter::from_fn(move || csv.batch(width, keeps_empty_rows).map_err(&failed).transpose());
    Ok(Stream { name, names, empty, is_strict, batches: Box::new(batches) })
}
