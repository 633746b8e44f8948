//! A row whose moves are packed.

use std::sync::Arc;

use super::parser::{Movetext, Parser};
use super::rulebook::Rulebook;
use super::tag::Tag;
use super::tags::Tags;
use crate::error::Cause;
use crate::limits::MAX_PLIES;
use crate::packed::{Damage, Packed};
use crate::text::decode;

impl<'t> Parser<'t> {
    /// Reads the game that has been begun. Its own tags alone say how it starts, and outrank the row's.
    pub(super) fn read_packed(
        &mut self,
        tags: impl Iterator<Item = Tag<'t>>,
        bytes: &'t [u8],
        choose: impl FnOnce(u64, &Tags) -> bool,
    ) {
        let packed = Packed::read(bytes);
        let own = || {
            packed.into_iter().flat_map(Packed::tags).map(|[name, value]| Tag::given(name, value))
        };
        let mut start_tags = Tags::default();
        start_tags.add_given(own());
        let is_outranked = |tag: &Tag| match tag.name {
            b"Variant" => start_tags.find("Variant").is_some(),
            b"SetUp" => true,
            [b'F' | b'f' | b'R', ..] => Rulebook::heeds(&decode(tag.name)),
            _ => false,
        };
        self.game.tags.add_given(tags.filter(|tag| !is_outranked(tag)).chain(own()));
        self.game.tags.moves_are_xiangqi = false;
        self.wanted = choose(self.game.number, &self.game.tags);
        if self.wanted
            && let Err((token, cause)) = self.unpack(packed, &start_tags)
        {
            self.fail((0, cause));
            self.game.error.iter_mut().for_each(|error| error.token.clone_from(&token));
        }
        self.finish(Movetext::default());
    }

    /// A fault comes with the text that it is about.
    fn unpack(
        &mut self,
        packed: Result<Packed, Damage>,
        tags: &Tags,
    ) -> Result<(), (String, Cause)> {
        let damaged = |damage| match damage {
            Damage::TooLong => ("packed".to_owned(), Cause::TooLong),
            _ => ("packed".to_owned(), Cause::Row(damage.to_string())),
        };
        let packed = packed.map_err(damaged)?;
        let replay = &mut self.replay;
        let start = self.rulebook.start(tags, &mut replay.rules).map_err(|(at, cause)| {
            let tag = tags.list.iter().find(|tag| tag.at == at);
            (tag.map_or_else(String::new, |tag| tag.value().chars().take(200).collect()), cause)
        })?;
        if !Arc::ptr_eq(&self.game.rules, &replay.rules) {
            self.game.rules = replay.rules.clone();
        }
        self.game.start = Some(start);
        replay.position = start;
        let line = &mut replay.line.plays;
        let keep = |play, _: &_| {
            line.push(play);
            line.len() <= MAX_PLIES
        };
        packed.replay(&replay.rules, &mut replay.position, keep).map_err(damaged)
    }
}
