//! Cutting text into chunks of whole games, in bounded memory.

use std::io;
use std::sync::{Arc, Mutex};

use super::given::GivenGame;
use super::rows::RowChunk;
use crate::limits::MAX_GAME_BYTES;
use crate::parse::{Dialect, Foreign, Parser, Rulebook, begins_game, next_game_start, tag_line};
use crate::text::{SIGHT, is_line_end, line_start};
use crate::values::GameResult;
use base::parallel::{Stop, lock};
use input::{Format, Jobs, ReadError, Reader, Text};

const CHUNK_BYTES: usize = 1 << 20;
/// More than the parser looks past the end of a token.
const MARGIN: usize = 4 * SIGHT;

/// Bytes of which the first `len` are in use. Keeping the rest initialised makes reuse free.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Some games, which any thread can read.
pub enum Chunk {
    Text(TextChunk),
    Rows(Box<dyn RowChunk>),
    Given(Vec<Arc<GivenGame>>),
}

pub struct TextChunk {
    buffer: Buffer,
    spares: Arc<Mutex<Vec<Buffer>>>,
    pub(super) dialect: Dialect,
    /// The remainder of a game that is past the size limit, to be counted but not parsed.
    pub(super) discarded: bool,
}

impl TextChunk {
    pub(super) fn text(&self) -> &[u8] {
        self.buffer.text()
    }
}

impl Drop for TextChunk {
    fn drop(&mut self) {
        lock(&self.spares).push(std::mem::take(&mut self.buffer));
    }
}

/// PGN, as the format of a source. Clones share their buffers.
#[derive(Clone)]
pub struct Pgn {
    chunk_bytes: usize,
    spares: Arc<Mutex<Vec<Buffer>>>,
}

impl Default for Pgn {
    fn default() -> Self {
        Self::with_chunk_bytes(CHUNK_BYTES)
    }
}

impl Pgn {
    /// Small chunks put many cuts into a small text, for tests.
    pub fn with_chunk_bytes(bytes: usize) -> Self {
        Self { chunk_bytes: bytes.max(1), spares: Arc::default() }
    }
}

impl Format<Chunk> for Pgn {
    fn name(&self) -> &'static str {
        "PGN"
    }

    fn matches(&self, name: &str, head: &[u8]) -> bool {
        name.ends_with(".pgn") || head.split(|&byte| is_line_end(byte)).any(begins_game)
    }

    fn jobs(&self, text: Text) -> Result<Jobs<Chunk>, ReadError> {
        let Text { name, reader, head, is_strict, .. } = text;
        let mut chunker = Chunker {
            reader,
            format: self.clone(),
            dialect: Dialect { strict: is_strict, foreign: Foreign::detect(&head) },
            buffer: Buffer::default(),
            ended: None,
            discarding: false,
        };
        Ok(Box::new(move |stop| chunker.next(stop).map_err(|error| ReadError::of(&name, error))))
    }
}

struct Chunker {
    reader: Reader,
    format: Pgn,
    dialect: Dialect,
    /// What was read and is not yet in a chunk. It begins where a game does.
    buffer: Buffer,
    /// Set once nothing more can be read: to the error, until that has been reported.
    ended: Option<io::Result<()>>,
    discarding: bool,
}

impl Chunker {
    fn fill(&mut self, wanted: usize, stop: &Stop) {
        let Buffer { bytes, len } = &mut self.buffer;
        while *len < wanted && self.ended.is_none() {
            if *len == bytes.len() {
                bytes.resize((*len * 4).max(MARGIN).min(wanted), 0);
            }
            let end = bytes.len().min(wanted);
            match self.reader.read(&mut bytes[*len..end]) {
                Ok(0) => self.ended = Some(Ok(())),
                Ok(count) => *len += count,
                Err(error)
                    if error.kind() == io::ErrorKind::Interrupted && stop.check().is_ok() => {}
                Err(error) => self.ended = Some(Err(error)),
            }
        }
    }

    /// Hands over the first `length` bytes, and carries the rest in a spare buffer.
    fn cut(&mut self, length: usize, discarded: bool) -> Chunk {
        let spares = self.format.spares.clone();
        let mut spare = lock(&spares).pop().unwrap_or_default();
        let rest = &self.buffer.text()[length..];
        spare.bytes.resize(spare.bytes.len().max(rest.len()), 0);
        spare.bytes[..rest.len()].copy_from_slice(rest);
        spare.len = rest.len();
        self.buffer.len = length;
        let buffer = std::mem::replace(&mut self.buffer, spare);
        Chunk::Text(TextChunk { buffer, spares, dialect: self.dialect, discarded })
    }

    /// After a failed read, the games that were surely complete still come before the error.
    fn next(&mut self, stop: &Stop) -> io::Result<Option<Chunk>> {
        let mut wanted = if self.discarding {
            self.format.chunk_bytes.max(2 * MARGIN)
        } else {
            self.format.chunk_bytes
        };
        loop {
            self.fill(wanted, stop);
            let text = &self.buffer.text()[..self.buffer.len.min(wanted)];
            let is_all = self.ended.is_some() && text.len() == self.buffer.len;
            let is_whole = is_all && matches!(self.ended, Some(Ok(())));
            let discarded = self.discarding;
            let length = if discarded {
                // Near the end of what has been read, a start cannot be told for sure.
                let next_game =
                    next_game_start(text).filter(|at| is_all || at + SIGHT < text.len());
                self.discarding = next_game.is_none();
                next_game.or_else(|| {
                    (!text.is_empty()).then(|| {
                        if is_all { text.len() } else { line_safe(text, text.len() - MARGIN) }
                    })
                })
            } else if text.len() > MAX_GAME_BYTES {
                let (length, too_long) = first_game(text);
                self.discarding = too_long;
                Some(length)
            } else if is_whole {
                (!text.is_empty()).then_some(text.len())
            } else {
                quick_cut(text).or_else(|| sure_cut(text))
            };
            match length {
                Some(length) => return Ok(Some(self.cut(length, discarded))),
                None if is_all => {
                    self.buffer.len = 0;
                    return self.ended.replace(Ok(())).transpose().map(|_| None);
                }
                None => wanted = (wanted * 4).min(MAX_GAME_BYTES + MARGIN),
            }
        }
    }
}

/// `at`, or just after it if that would part a CR from its LF.
fn line_safe(text: &[u8], at: usize) -> usize {
    at + usize::from(text[at - 1..].starts_with(b"\r\n"))
}

/// The lines that begin with `[`, as offsets, after the first line.
fn bracket_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(b'[', text).filter(|&at| at > 0 && is_line_end(text[at - 1]))
}

/// The start of a game near the end of `text`, found without parsing: a tag after a line that
/// ends with a result, where no comment can be open.
fn quick_cut(text: &[u8]) -> Option<usize> {
    let after_result = |&at: &usize| GameResult::ends(&text[..at]) && tag_line(text, at).is_some();
    let at = bracket_lines(text).rev().find(after_result)?;
    let before = text[..at].trim_ascii_end();
    let line = before[line_start(before, before.len())..].trim_ascii_start();
    let is_movetext = line[0].is_ascii()
        && !matches!(line[0], b'[' | b'%')
        && memchr::memchr2(b';', b'"', line).is_none();
    let in_comment =
        memchr::memrchr2(b'{', b'}', before).is_some_and(|brace| before[brace] == b'{');
    (is_movetext && !in_comment).then_some(at)
}

/// The end of the last game that more text could not change.
fn sure_cut(text: &[u8]) -> Option<usize> {
    let rulebook = Rulebook::default();
    let mut parser = Parser::new(text, &rulebook, Dialect::default());
    let (mut end, mut any_end) = (None, None);
    while parser.next_game(|_, _| false) && parser.horizon() + MARGIN <= text.len() {
        let at = parser.game.offset + parser.game.text.len();
        if parser.ends_cleanly() {
            end = Some(at);
        }
        any_end = Some(at);
    }
    end.or(any_end.filter(|_| text.len() >= CHUNK_BYTES))
}

/// For a text longer than any game may be: how much is its first game, and whether that goes on.
fn first_game(text: &[u8]) -> (usize, bool) {
    let rulebook = Rulebook::default();
    let mut parser = Parser::new(text, &rulebook, Dialect::default());
    let exists = parser.next_game(|_, _| false);
    match parser.game.text.len() {
        length if exists && length > MAX_GAME_BYTES => (line_safe(text, MAX_GAME_BYTES + 1), true),
        length => (line_safe(text, length), false),
    }
}
