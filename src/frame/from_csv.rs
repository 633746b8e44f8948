//! CSV as batches of text. No types are guessed, so every value stays as it was written.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use arrow_array::builder::LargeBinaryBuilder;
use arrow_array::new_empty_array;
use arrow_schema::DataType;
use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::cells::LayoutError;
use super::incoming::{Incoming, Stream};
use base::text::counted;
use input::{ReadError, Reader, Text, decode};

const BATCH_BYTES: usize = 1 << 20;
/// Room for the longest game, even if its quotes are doubled.
const MAX_ROW_BYTES: usize = 32 << 20;
const MAX_COLUMNS: usize = 10_000;

#[derive(Debug, thiserror::Error)]
enum CsvError {
    #[error("a quote that opens on line {0} is never closed")]
    OpenQuote(u64),
    #[error("the row on line {0} is past the limit of {most} MiB, or opens a quote that is never closed", most = MAX_ROW_BYTES >> 20)]
    LongRow(u64),
    #[error(transparent)]
    Layout(LayoutError),
}

struct Csv {
    reader: csv::Reader<io::Take<Reader>>,
    names: Arc<[String]>,
    record: ByteRecord,
    /// Set while `record` is a row that was read in place of a header: the empty lines before it.
    held: Option<usize>,
}

/// The commonest of the usual delimiters, outside quotes.
fn delimiter(header: &[u8]) -> u8 {
    let bare: Vec<u8> = header.split(|&byte| byte == b'"').step_by(2).flatten().copied().collect();
    let count = |&delimiter: &u8| bare.iter().filter(|&&byte| byte == delimiter).count();
    b"\t;,".iter().copied().max_by_key(count).unwrap_or(b',')
}

/// Text whose lines end with a lone CR, as old spreadsheets for the Mac save it.
struct LoneReturns(Reader);

impl Read for LoneReturns {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}

/// The text from its header on, with an LF in every line end, and its delimiter.
fn from_header(text: Reader) -> io::Result<(Reader, u8)> {
    let first_line = |text: Reader| {
        let (mut rest, mut line) = (BufReader::new(text), Vec::new());
        (&mut rest).take(MAX_ROW_BYTES as u64).read_until(b'\n', &mut line)?;
        io::Result::Ok((line, rest))
    };
    let (mut line, mut rest) = first_line(text)?;
    if line
        .trim_ascii_end()
        .split(|&byte| byte == b'"')
        .step_by(2)
        .any(|bare| bare.contains(&b'\r'))
    {
        (line, rest) = first_line(Box::new(LoneReturns(Box::new(Cursor::new(line).chain(rest)))))?;
    }
    Ok(match line[..] {
        // Excel's way to name the delimiter.
        [b's', b'e', b'p', b'=', named, b'\n'] | [b's', b'e', b'p', b'=', named, b'\r', b'\n'] => {
            (Box::new(rest), named)
        }
        _ => {
            let found = delimiter(&line);
            (Box::new(Cursor::new(line).chain(rest)), found)
        }
    })
}

impl Csv {
    fn new(text: Reader) -> io::Result<Self> {
        let (text, delimiter) = from_header(text)?;
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        // With every record ended by one LF, the count of lines shows the empty ones.
        builder.terminator(Terminator::Any(b'\n'));
        let text: Reader = Box::new(text.chain(&b"\n"[..]));
        let reader = builder.from_reader(text.take(0));
        let mut csv = Self { reader, names: Arc::new([]), record: ByteRecord::new(), held: None };
        let Some(empty_lines) = csv.advance()? else { return Ok(csv) };
        match csv.record.len() {
            // A list of FENs has no header, and must not lose its first to one.
            1 if memchr::memchr_iter(b'/', &csv.record[0]).count() >= 3 => {
                (csv.names, csv.held) = (Arc::new(["fen".into()]), Some(empty_lines));
            }
            ..=MAX_COLUMNS => csv.names = csv.fields().map(|name| decode(name).into()).collect(),
            found => {
                let fault = LayoutError::TooMany { found, most: MAX_COLUMNS };
                return Err(io::Error::other(CsvError::Layout(fault)));
            }
        }
        Ok(csv)
    }

    /// Reads the next record, and returns how many empty lines came before it.
    fn advance(&mut self) -> io::Result<Option<usize>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let line = self.reader.position().line();
        self.reader.get_mut().set_limit(MAX_ROW_BYTES as u64);
        let exists = self.reader.read_byte_record(&mut self.record).map_err(|error| match error
            .into_kind()
        {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
        let own_lines = 1 + memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64;
        let lines = self.reader.position().line() - line;
        if self.reader.get_ref().limit() == 0 {
            return Err(io::Error::other(CsvError::LongRow(line)));
        } else if exists && lines < own_lines {
            return Err(io::Error::other(CsvError::OpenQuote(line)));
        }
        Ok(exists.then(|| (lines - own_lines) as usize))
    }

    fn fields(&self) -> impl Iterator<Item = &[u8]> {
        let last = self.record.len() - 1;
        self.record.iter().enumerate().map(move |(index, field)| {
            field.strip_suffix(b"\r").filter(|_| index == last).unwrap_or(field)
        })
    }

    fn batch(&mut self) -> io::Result<Option<Incoming>> {
        let width = self.names.len();
        let mut columns: Vec<_> =
            (0..width).map(|_| LargeBinaryBuilder::with_capacity(0, 0)).collect();
        let (mut rows, mut bytes, mut faults) = (0, 0, Vec::new());
        while bytes < BATCH_BYTES
            && let Some(empty_lines) = self.advance()?
        {
            // In a table of one column an empty line is a null, and in any other it is no row.
            if width == 1 {
                columns[0].append_nulls(empty_lines);
                rows += empty_lines;
            } else if self.record.len() == 1 && self.record[0].trim_ascii().is_empty() {
                continue;
            }
            if self.record.len() != width {
                let found = counted(self.record.len() as u64, "field");
                faults.push((rows, format!("has {found}, where the header has {width}")));
            }
            let mut fields = self.fields();
            for column in &mut columns {
                column.append_option(fields.next().filter(|field| !field.is_empty()));
            }
            (rows, bytes) = (rows + 1, bytes + self.record.as_slice().len() + 8 * width);
        }
        let columns = columns.iter_mut().map(|column| Arc::new(column.finish()) as _).collect();
        Ok((rows > 0).then(|| Incoming { columns, faults }))
    }
}

pub fn csv_stream(text: Text) -> Result<Stream, ReadError> {
    let Text { name, reader, is_strict, .. } = text;
    let own_name = name.clone();
    let failed = move |error: io::Error| match error.downcast::<CsvError>() {
        Ok(fault) => ReadError::malformed(&own_name, fault),
        Err(error) => ReadError::of(&own_name, error),
    };
    let mut csv = Csv::new(reader).map_err(&failed)?;
    let names = csv.names.clone();
    let empty = vec![new_empty_array(&DataType::LargeBinary); names.len()];
    let batches = std::iter::from_fn(move || csv.batch().map_err(&failed).transpose());
    Ok(Stream { name, names, empty, is_strict, batches: Box::new(batches) })
}
