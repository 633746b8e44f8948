//! Cutting text into chunks of whole games, in bounded memory.

use std::io;

use crate::input::Reader;
use crate::limits::MAX_GAME_BYTES;
use crate::parse::{Dialect, Parser, Rulebook, next_game_start, tag_line};
use crate::text::{SIGHT, is_line_end, line_start};
use crate::values::GameResult;
use base::parallel::Stop;

pub const CHUNK_BYTES: usize = 1 << 20;
/// More than the parser looks past the end of a token.
const MARGIN: usize = 4 * SIGHT;

/// Bytes of which the first `len` are in use. Keeping the rest initialised makes reuse free.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Makes it what `write` appends to nothing.
    pub fn overwrite<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        self.bytes.clear();
        let result = write(&mut self.bytes);
        self.len = self.bytes.len();
        result
    }
}

pub struct Chunk {
    pub buffer: Buffer,
    /// The remainder of a game that is past the size limit, to be counted but not parsed.
    pub discarded: bool,
}

pub struct Chunker {
    reader: Reader,
    chunk_bytes: usize,
    /// What was read and is not yet in a chunk. It begins where a game does.
    buffer: Buffer,
    /// Set once nothing more can be read: to the error, until that has been reported.
    ended: Option<io::Result<()>>,
    discarding: bool,
}

impl Chunker {
    pub fn new(reader: Reader, chunk_bytes: usize) -> Self {
        Self { reader, chunk_bytes, buffer: Buffer::default(), ended: None, discarding: false }
    }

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

    /// Hands over the first `length` bytes, and carries the rest in `spare`.
    fn cut(&mut self, length: usize, mut spare: Buffer, discarded: bool) -> Chunk {
        let rest = &self.buffer.text()[length..];
        spare.bytes.resize(spare.bytes.len().max(rest.len()), 0);
        spare.bytes[..rest.len()].copy_from_slice(rest);
        (spare.len, self.buffer.len) = (rest.len(), length);
        Chunk { buffer: std::mem::replace(&mut self.buffer, spare), discarded }
    }

    /// After a failed read, the games that were surely complete still come before the error.
    pub fn next(
        &mut self,
        spare: impl FnOnce() -> Buffer,
        stop: &Stop,
    ) -> io::Result<Option<Chunk>> {
        let mut wanted =
            if self.discarding { self.chunk_bytes.max(2 * MARGIN) } else { self.chunk_bytes };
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
                Some(length) => return Ok(Some(self.cut(length, spare(), discarded))),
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
