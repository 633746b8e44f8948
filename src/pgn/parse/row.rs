//! A game whose tags are given apart from its movetext, as in a table.

use std::borrow::Cow;

use super::game::{Form, Game};
use super::lexer::Lexer;
use super::parser::Parser;
use super::progress::Event;
use super::rulebook::Rulebook;
use super::strip::ends_with_result;
use super::tag::Tag;
use super::tags::Tags;
use super::unpack::packed_movetext;
use crate::error::{Cause, PgnError};
use crate::limits::MAX_GAME_BYTES;
use crate::text::{skip_space, trimmed};
use crate::values::GameResult;

pub struct Row<'t, T> {
    pub tags: T,
    pub movetext: &'t [u8],
    /// Whether that is a packed game instead.
    pub is_packed: bool,
    /// Those of the row itself, each with the text that it is about.
    pub faults: &'t [(String, Cause)],
}

impl<'t> Parser<'t> {
    /// As [`Self::next_game`]. A row is exactly one game, and counts as one line.
    pub fn next_row(
        &mut self,
        row: Row<'t, impl Iterator<Item = Tag<'t>>>,
        choose: impl FnOnce(u64, &Tags) -> bool,
    ) {
        let Row { tags, movetext, is_packed, faults } = row;
        self.text = if is_packed { &[] } else { movetext };
        self.game.text = &[];
        self.game.form = if is_packed { Form::Packed } else { Form::Row };
        let (first, _) = self.begin();
        if is_packed {
            self.read_packed(tags, movetext, choose);
        } else {
            self.game.tags.add_given(tags);
            self.wanted = choose(self.game.number, &self.game.tags);
            self.read_rest(first, true);
            if self.game.text.len() < movetext.len() {
                self.lexer = Lexer::new(movetext);
                self.fail((skip_space(movetext, self.game.text.len()), Cause::SecondGame));
            }
        }
        let is_invalid = |tag: &&Tag| !tag.raw().is_ascii() && str::from_utf8(tag.raw()).is_err();
        if self.dialect.strict
            && let Some(tag) = self.game.tags.list.iter().find(is_invalid)
        {
            self.fail((tag.at, Cause::Encoding));
        }
        let game = &mut self.game;
        game.text = &movetext[..movetext.len().min(MAX_GAME_BYTES)];
        for (token, cause) in faults.iter().cloned() {
            let fault = PgnError { game: game.number, ..PgnError::unplaced(token, cause) };
            if matches!(fault.cause, Cause::Cell(_)) {
                game.notices.push(fault);
            } else {
                game.is_cut = true;
                game.error = Some(fault.into());
            }
        }
        for fault in game.error.as_deref_mut().into_iter().chain(&mut game.notices) {
            fault.line = game.number;
        }
    }

    /// As [`Self::events`].
    pub fn row_events(
        tags: impl Iterator<Item = Tag<'t>>,
        movetext: &'t [u8],
        rulebook: &'t Rulebook,
    ) -> Vec<Event<'t>> {
        Self::recording(movetext, rulebook, |parser| {
            parser.next_row(Row { tags, movetext, is_packed: false, faults: &[] }, |_, _| true);
        })
    }
}

impl<'t> Game<'t> {
    /// The game as its source had it, without the white space around it. A row is written out.
    #[inline]
    pub fn source_text(&self) -> Cow<'t, [u8]> {
        match self.form {
            Form::Row => row_text(&self.tags, self.text).into(),
            Form::Packed => packed_text(&self.tags, self.text).into(),
            _ => trimmed(self.text).into(),
        }
    }
}

/// A packed game as a file would hold it.
pub fn packed_text(tags: &Tags, bytes: &[u8]) -> Vec<u8> {
    row_text(tags, packed_movetext(bytes).as_bytes())
}

/// Whether a text begins with a tag, as a whole game does.
pub fn has_tags(text: &[u8]) -> bool {
    Tag::opening(trimmed(text), 0).is_some_and(|(name, _)| name[0].is_ascii_alphabetic())
}

/// A name that a tag can have in a file.
fn written_name(name: &str) -> String {
    let fit = |symbol: char| if symbol > '%' && !"[]{}".contains(symbol) { symbol } else { '_' };
    let name: String = name.chars().take(50).map(fit).collect();
    if name.is_empty() { "_".into() } else { name }
}

/// A row as a file would hold it, with its movetext as it is.
pub fn row_text(tags: &Tags, movetext: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let mut names = std::collections::HashSet::new();
    for (name, value) in tags.given() {
        // A name that came twice would begin another game.
        let mut name = written_name(&name);
        while !names.insert(name.clone()) {
            name.push('_');
        }
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
        text.extend_from_slice(format!("[{name} \"{value}\"]\n").as_bytes());
    }
    if !text.is_empty() && !movetext.starts_with(b"[") {
        text.push(b'\n');
    }
    text.extend_from_slice(movetext);
    if !ends_with_result(movetext) {
        if memchr::memchr2(b';', b'%', movetext).is_some() || movetext.ends_with(b"]") {
            text.push(b'\n');
        } else if !movetext.is_empty() {
            text.push(b' ');
        }
        text.extend_from_slice(tags.result().unwrap_or(GameResult::Unknown).as_str().as_bytes());
    }
    text
}
