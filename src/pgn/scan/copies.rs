//! The texts of games, to be written to another file.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::games::Games;
use crate::error::{Cause, PgnError};
use crate::parse::{Game, Strip, ends_with_result, ends_within_tags, stripped};
use base::memory::{self, OutOfMemory};
use input::{Collector, Fault, Origin};

/// What makes a game a repeat of an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unique {
    /// The same rules, start and main line.
    Moves,
    /// Those, and the same players and date.
    Games,
}

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("there is not enough memory to remember the games for unique")]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    TooLong(Box<PgnError>),
}

fn hash(value: impl Hash) -> u128 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value).into()
}

fn fingerprint(game: &Game, text: &[u8], unique: Unique) -> u128 {
    let player = |side| Some(game.tags.get(side)?.trim().to_lowercase()).filter(|name| name != "?");
    match (game.fingerprint().filter(|_| game.error.is_none()), unique) {
        (Some(moves), Unique::Moves) => moves,
        (Some(moves), Unique::Games) if !game.plays.is_empty() => {
            let date = game.tags.dates().ok_or_else(|| game.tags.get("Date"));
            moves ^ hash((player("White"), player("Black"), date))
        }
        // With its moves unknown or still to come, only the same text is the same game.
        _ => hash(text),
    }
}

/// The chosen games of one chunk.
pub struct Copies {
    strip: Strip,
    unique: Option<Unique>,
    /// The first game of which only the beginning was read.
    too_long: Option<Box<PgnError>>,
    text: Vec<u8>,
    games: Vec<Copied>,
}

#[derive(Clone, Copy)]
struct Copied {
    /// Where its text ends, with the empty line after it.
    end: usize,
    fingerprint: u128,
    has_tags: bool,
    ends_with_tag: bool,
    has_result: bool,
}

impl Collector<Games> for Copies {
    type Output = Self;

    fn add(&mut self, game: &Game) {
        let start = self.text.len();
        let text = &*game.source_text();
        // In a bad game it is not known what is a comment or a variation.
        if self.strip == Strip::default() || game.error.is_some() {
            self.text.extend_from_slice(text);
        } else {
            stripped(text, self.strip, &mut self.text);
        }
        let has_result = ends_with_result(&self.text[start..]);
        let is_crlf = memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
        self.text.extend_from_slice(if is_crlf { b"\r\n\r\n" } else { b"\n\n" });
        let fingerprint = self.unique.map_or(0, |unique| fingerprint(game, text, unique));
        let has_tags = text.starts_with(b"[");
        let ends_with_tag = !has_result && ends_within_tags(text);
        self.games.push(Copied {
            end: self.text.len(),
            fingerprint,
            has_tags,
            ends_with_tag,
            has_result,
        });
        if let Some(error) = game.error.as_ref().filter(|error| error.cause == Cause::TooLong) {
            self.too_long.get_or_insert_with(|| error.clone()).cause = Cause::TooLongToCopy;
        }
    }

    fn finish(mut self, origin: &Origin) -> Self {
        self.too_long.iter_mut().for_each(|error| error.place(origin));
        self
    }
}

/// Joins the games of all chunks into one text.
pub struct Copier {
    strip: Strip,
    unique: Option<Unique>,
    seen: HashSet<u128>,
    last: Option<Copied>,
    pub games: u64,
}

impl Copier {
    pub fn new(strip: Strip, unique: Option<Unique>) -> Self {
        Self { strip, unique, seen: HashSet::new(), last: None, games: 0 }
    }

    pub fn collector(&self) -> Copies {
        Copies {
            strip: self.strip,
            unique: self.unique,
            too_long: None,
            text: Vec::new(),
            games: Vec::new(),
        }
    }

    /// What to write for the next chunk.
    pub fn take(&mut self, copies: Copies) -> Result<Vec<u8>, CopyError> {
        if let Some(error) = copies.too_long {
            return Err(CopyError::TooLong(error));
        }
        if self.unique.is_some() {
            self.seen.try_reserve(copies.games.len()).map_err(OutOfMemory::from)?;
            memory::check_spare()?;
        }
        // Nothing is copied again until a game is left out or needs an ending.
        let mut changed: Option<Vec<u8>> = None;
        let mut start = 0;
        for game in &copies.games {
            let is_new = self.unique.is_none() || self.seen.insert(game.fingerprint);
            let would_merge = self
                .last
                .is_some_and(|last| last.ends_with_tag || !last.has_result && !game.has_tags);
            if !is_new || would_merge {
                changed.get_or_insert_with(|| copies.text[..start].to_vec());
            }
            if is_new {
                if let Some(out) = &mut changed {
                    if would_merge {
                        out.extend_from_slice(b"*\n\n");
                    }
                    out.extend_from_slice(&copies.text[start..game.end]);
                }
                self.last = Some(*game);
                self.games += 1;
            }
            start = game.end;
        }
        Ok(changed.unwrap_or(copies.text))
    }
}
