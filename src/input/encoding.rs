//! From bytes to UTF-8.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;

use crate::readers::{Meter, Reader, outside};
use base::text::quoted;

/// Turns bytes into UTF-8, a piece at a time. What it cannot decode comes out as invalid UTF-8.
/// An empty piece is the end.
pub type Decoder = Box<dyn FnMut(&[u8]) -> io::Result<Vec<u8>> + Send>;

/// How far to read on from a byte that is not UTF-8, for more of its kind.
const BLOCK_BYTES: u64 = 1 << 18;
/// A guess from fewer bytes beyond ASCII is in doubt, and more than the second number add nothing.
const EVIDENCE: std::ops::Range<usize> = 24..1 << 14;

#[derive(Clone, Debug)]
pub struct Encoding {
    /// `None` has it detected.
    pub name: Option<String>,
    /// Finds the decoder for a name. The host has codecs that encoding_rs leaves out, such as UTF-32.
    pub codecs: fn(&str) -> io::Result<Decoder>,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { name: None, codecs: |_| Err(io::ErrorKind::Unsupported.into()) }
    }
}

/// Some text of a source: UTF-8 if it is valid as such, and otherwise Windows-1252. Each value is
/// judged by itself, because collections are often glued together from files of both kinds.
#[inline]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// By the byte-order mark, or by the zeros that pad the ASCII with which every file of ours begins.
pub fn wide_encoding(head: &[u8]) -> Option<&'static str> {
    match head {
        [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, 1..=255, 0, ..] => Some("utf-32-le"),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, 0, 0, ..] => Some("utf-32-be"),
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some("utf-16-le"),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some("utf-16-be"),
        _ => None,
    }
}

/// Text in an encoding that is known.
pub struct Transcoded {
    reader: Reader,
    decoder: Decoder,
    pending: Cursor<Vec<u8>>,
    ended: bool,
}

impl Transcoded {
    pub fn new(reader: Reader, decoder: Decoder) -> Self {
        Self { reader, decoder, pending: Cursor::default(), ended: false }
    }
}

impl Read for Transcoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.pending.read(buffer)?;
            if count > 0 || self.ended || buffer.is_empty() {
                return Ok(count);
            }
            let count = self.reader.read(buffer)?;
            self.pending = Cursor::new((self.decoder)(&buffer[..count]).map_err(outside)?);
            self.ended = count == 0;
        }
    }
}

/// Text whose lines are UTF-8, or else in the encoding that chardetng takes them for. Windows-1252
/// is left to [`decode`], so that such a file can be copied as it is, and cut into shards.
pub struct Detected {
    reader: BufReader<Reader>,
    name: String,
    meter: Arc<Meter>,
    detector: EncodingDetector,
    /// The bytes beyond ASCII that the detector has had.
    evidence: usize,
    pending: Cursor<Vec<u8>>,
    /// What ended the read of `pending`.
    failure: Option<io::Error>,
}

/// Where the first byte is that is not UTF-8.
#[inline]
pub fn first_invalid(bytes: &[u8]) -> Option<usize> {
    Some(encoding_rs::Encoding::utf8_valid_up_to(bytes)).filter(|&at| at < bytes.len())
}

fn is_utf8(bytes: &[u8]) -> bool {
    first_invalid(bytes).is_none()
}

impl Detected {
    pub fn new(reader: Reader, name: String, meter: Arc<Meter>) -> Self {
        let reader = BufReader::new(reader);
        let detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        Self {
            reader,
            name,
            meter,
            detector,
            evidence: 0,
            pending: Cursor::default(),
            failure: None,
        }
    }

    /// Reads on to the end of a line, or in a very long one, of a character.
    fn extend(&mut self, block: &mut Vec<u8>) -> io::Result<()> {
        self.reader.by_ref().take(BLOCK_BYTES).read_to_end(block)?;
        self.reader.by_ref().take(BLOCK_BYTES).read_until(b'\n', block)?;
        if !block.ends_with(b"\n") {
            let rest = self.reader.fill_buf()?.iter().take(3);
            let count = rest.take_while(|&byte| byte & 0xC0 == 0x80).count();
            self.reader.by_ref().take(count as u64).read_to_end(block)?;
        }
        Ok(())
    }

    fn convert(&mut self, block: Vec<u8>) -> Vec<u8> {
        let lines = || block.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
        // Symbols and figurines, as in `± Nf3²`, say nothing of a language.
        let words: Vec<&[u8]> = lines()
            .filter(|line| !is_utf8(line))
            .flat_map(|line| line.split(|byte| *byte <= b' ' || b"\",;".contains(byte)))
            .map(|word| word.strip_prefix(b"{").unwrap_or(word))
            .filter(|word| {
                !is_utf8(word)
                    && word.iter().filter(|byte| !byte.is_ascii_punctuation()).count() > 1
            })
            .filter(|word| !word.iter().any(u8::is_ascii_digit) || has_foreign_run(word))
            .collect();
        for word in &words {
            if self.evidence < EVIDENCE.end {
                self.evidence += word.iter().filter(|byte| !byte.is_ascii()).count();
                self.detector.feed(&[word, &b" "[..]].concat(), false);
            }
        }
        let encoding = self.detector.guess(None, Utf8Detection::Deny);
        let reads_alike =
            |word: &&[u8]| encoding.decode_without_bom_handling(word).0 == decode(word);
        let is_western = encoding == WINDOWS_1252
            || self.evidence == 0
            || !words.is_empty() && words.iter().all(reads_alike);
        let doubted = if is_western {
            words.iter().find(|word| has_foreign_run(word))
        } else {
            words.first().filter(|_| self.evidence < EVIDENCE.start)
        };
        if let Some(word) = doubted {
            let word = quoted(&encoding.decode_without_bom_handling(word).0);
            let Self { name, .. } = self;
            let guess = encoding.name();
            _ = self.meter.doubt.set(format!(
                "the encoding of {name} is in doubt: {word} was read as {guess}. Name the right one with encoding="
            ));
        }
        if is_western {
            return block;
        }
        self.meter.is_converted.store(true, Relaxed);
        let decoded = |line| match str::from_utf8(line) {
            Ok(line) => Cow::Borrowed(line),
            Err(_) => encoding.decode_without_bom_handling(line).0,
        };
        String::from_iter(lines().map(decoded)).into_bytes()
    }
}

/// Whether letters beyond ASCII follow each other as they do in no Western language.
fn has_foreign_run(word: &[u8]) -> bool {
    word.windows(word.len().min(4)).any(|run| run.iter().all(|&byte| byte >= 0xC0))
}

impl Read for Detected {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let count @ 1.. = self.pending.read(buffer)? {
            return Ok(count);
        }
        self.failure.take().map_or(Ok(()), Err)?;
        let count = self.reader.read(buffer)?;
        if is_utf8(&buffer[..count]) {
            return Ok(count);
        }
        let mut block = buffer[..count].to_vec();
        self.failure = self.extend(&mut block).err();
        self.pending = Cursor::new(if is_utf8(&block) { block } else { self.convert(block) });
        self.pending.read(buffer)
    }
}
