//! The texts of games, to be written to another file.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::collector::{Collector, Origin};
use crate::parse::{Game, Strip, ends_with_result, stripped};
use crate::text::trimmed;
use base::memory::{self, OutOfMemory};

/// The chosen games of one chunk.
pub struct Copies {
    strip: Strip,
    unique: bool,
    text: Vec<u8>,
    games: Vec<Copied>,
}

struct Copied {
    /// Where its text ends, with the empty line after it.
    end: usize,
    fingerprint: u128,
    has_tags: bool,
    has_result: bool,
}

impl Collector for Copies {
    type Output = Self;

    fn game(&mut self, game: &Game) {
        let (start, text) = (self.text.len(), trimmed(game.text));
        // In a bad game it is not known what is a comment or a variation.
        if self.strip == Strip::default() || game.error.is_some() {
            self.text.extend_from_slice(text);
        } else {
            stripped(text, self.strip, &mut self.text);
        }
        let has_result = ends_with_result(&self.text[start..]);
        let is_crlf = memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
        self.text.extend_from_slice(if is_crlf { b"\r\n\r\n" } else { b"\n\n" });
        // Nor are all of its moves known, so only the same text is the same game.
        let of_text = || BuildHasherDefault::<DefaultHasher>::default().hash_one(text).into();
        let of_moves = || game.fingerprint().filter(|_| game.error.is_none());
        let fingerprint = if self.unique { of_moves().unwrap_or_else(of_text) } else { 0 };
        let has_tags = text.starts_with(b"[");
        self.games.push(Copied { end: self.text.len(), fingerprint, has_tags, has_result });
    }

    fn finish(self, _: &Origin) -> Self {
        self
    }
}

/// Joins the games of all chunks into one text.
pub struct Copier {
    strip: Strip,
    /// The games so far, if each is to be kept only once.
    seen: Option<HashSet<u128>>,
    last_has_result: bool,
    pub games: u64,
}

impl Copier {
    pub fn new(strip: Strip, unique: bool) -> Self {
        Self { strip, seen: unique.then(HashSet::new), last_has_result: true, games: 0 }
    }

    pub fn collector(&self) -> Copies {
        Copies {
            strip: self.strip,
            unique: self.seen.is_some(),
            text: Vec::new(),
            games: Vec::new(),
        }
    }

    /// What to write for the next chunk.
    pub fn take(&mut self, copies: Copies) -> Result<Vec<u8>, OutOfMemory> {
        if let Some(seen) = &mut self.seen {
            seen.try_reserve(copies.games.len())?;
            memory::check_spare()?;
        }
        // Nothing is copied again until a game is left out or needs an ending.
        let (mut changed, mut start) = (None::<Vec<u8>>, 0);
        for game in &copies.games {
            let is_new = self.seen.as_mut().is_none_or(|seen| seen.insert(game.fingerprint));
            let would_merge = !self.last_has_result && !game.has_tags;
            if !is_new || would_merge {
                changed.get_or_insert_with(|| copies.text[..start].to_vec());
            }
            if is_new {
                if let Some(out) = &mut changed {
                    out.extend_from_slice(if would_merge { b"*\n\n" } else { b"" });
                    out.extend_from_slice(&copies.text[start..game.end]);
                }
                (self.last_has_result, self.games) = (game.has_result, self.games + 1);
            }
            start = game.end;
        }
        Ok(changed.unwrap_or(copies.text))
    }
}
