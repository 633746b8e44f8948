//! A game's rules, start and main line as binary, version 1. Users store it, so nothing here may change.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 0 | the version |
//! | 1 to 4 | the CRC-32 of all that follows |
//! | 5 to 19 | a [`Summary`], or zeros if there are tags |
//! | 20 to 23 | the length of the tags |
//! | then | the tags that give the rules and the start, each name and value ended by a zero |
//! | then | a word of 16 bits for each move, as in [`words`] |
//!
//! Numbers are little-endian.

mod summary;
mod words;

use crate::limits::{MAX_GAME_BYTES, MAX_TAGS};
use chess::{Play, Position, Rules};
pub use summary::{Summary, home_pawns};

pub const VERSION: u8 = 1;
const HEAD_BYTES: usize = 24;

/// Why some bytes are no packed game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("is damaged, or is no packed game")]
    Bytes,
    #[error("is text, and no packed game: keep the column binary, or save it as hexadecimal")]
    Text,
    #[error("is damaged, or of a later version than this release reads")]
    Version,
    #[error("has a move that is illegal at ply {0}")]
    Move(usize),
    #[error("is longer than a game may be")]
    TooLong,
}

/// A packed game whose checksum has been checked. Its moves have not.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    summary: &'a [u8; Summary::BYTES],
    tags: &'a [u8],
    words: &'a [[u8; 2]],
}

/// Appends the packed form of legal plays. `tags` lead to `start`, and standard chess from its own has none.
pub fn pack(
    tags: &[(String, String)],
    rules: &Rules,
    start: &Position,
    plays: &[Play],
    out: &mut Vec<u8>,
) {
    let begin = out.len();
    out.extend([VERSION, 0, 0, 0, 0]);
    out.extend(if tags.is_empty() { Summary::of(plays).0 } else { [0; _] });
    let texts = || tags.iter().flat_map(|(name, value)| [name, value]);
    out.extend((texts().map(|text| text.len() + 1).sum::<usize>() as u32).to_le_bytes());
    texts().for_each(|text| out.extend(text.bytes().chain([0])));
    words::write(rules, start, plays, out);
    let checksum = crc32fast::hash(&out[begin + 5..]);
    out[begin + 1..begin + 5].copy_from_slice(&checksum.to_le_bytes());
}

impl<'a> Packed<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Damage> {
        if bytes.len() > MAX_GAME_BYTES {
            return Err(Damage::TooLong);
        }
        // As pandas and DuckDB write bytes to CSV.
        if bytes.starts_with(b"b'") || bytes.starts_with(b"b\"") || bytes.starts_with(b"\\x") {
            return Err(Damage::Text);
        }
        let (head, rest) = bytes.split_first_chunk::<HEAD_BYTES>().ok_or(Damage::Bytes)?;
        let &[version, a, b, c, d, ref summary @ .., e, f, g, h] = head;
        if crc32fast::hash(&bytes[5..]) != u32::from_le_bytes([a, b, c, d]) || version != VERSION {
            return Err(if version > VERSION && version < b'\t' {
                Damage::Version
            } else {
                Damage::Bytes
            });
        }
        let length = u32::from_le_bytes([e, f, g, h]) as usize;
        match rest.split_at_checked(length).map(|(tags, words)| (tags, words.as_chunks())) {
            Some((tags, _)) if memchr::memchr_iter(0, tags).count() > 2 * MAX_TAGS => {
                Err(Damage::Bytes)
            }
            Some((tags, (words, []))) => Ok(Self { summary, tags, words }),
            _ => Err(Damage::Bytes),
        }
    }

    /// Names and values.
    pub fn tags(self) -> impl Iterator<Item = [&'a [u8]; 2]> {
        let mut texts = self.tags.split(|&byte| byte == 0);
        std::iter::from_fn(move || {
            Some([texts.next().filter(|name| !name.is_empty())?, texts.next()?])
        })
    }

    /// That of a game of standard chess from its start.
    pub fn summary(self) -> Option<Summary> {
        self.tags.is_empty().then_some(Summary(*self.summary))
    }

    /// Makes its moves on its start, for as long as `made` says so when it is shown each play and the
    /// position after it.
    #[inline]
    pub fn replay(
        self,
        rules: &Rules,
        position: &mut Position,
        mut made: impl FnMut(Play, &Position) -> bool,
    ) -> Result<(), Damage> {
        let mut words = self.words.iter().map(|&word| u16::from_le_bytes(word));
        let mut ply = 0;
        let mut is_sound = true;
        let is_legal = position.play_while(
            rules,
            #[inline(always)]
            |position, last| {
                if last.is_some_and(|play| !made(play, position)) {
                    return None;
                }
                let first = words.next()?;
                let mv = words::read(rules, position, first, &mut words);
                ply += 1;
                is_sound = mv.is_some();
                mv
            },
        );
        if is_legal && is_sound { Ok(()) } else { Err(Damage::Move(ply)) }
    }
}
