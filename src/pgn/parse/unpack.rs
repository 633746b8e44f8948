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

/// The tags that give a packed game its rules and its start.
fn own_tags(packed: Packed<'_>) -> Tags<'_> {
    let mut tags = Tags::default();
    tags.add_given(packed.tags().map(|[name, value]| Tag::given(name, value)));
    tags
}

fn is_about_start(tag: &Tag) -> bool {
    match tag.name {
        b"SetUp" => true,
        [b'F' | b'f' | b'V' | b'v' | b'R', ..] => Rulebook::heeds(&decode(tag.name)),
        _ => false,
    }
}

/// Leaves a row's tags as they are written if they lead to the start that `own` gives. Else `own` takes the
/// place of those that do not.
fn reconcile<'t>(row: &mut Tags<'t>, own: &Tags<'t>) {
    if own.list.is_empty() && !row.list.iter().any(is_about_start) {
        return;
    }
    let Ok((rules, start)) = Rulebook::any_start(own) else { return };
    for keeps_variant in [true, false] {
        let named = Rulebook::any_start(row);
        if named.is_ok_and(|(named, given)| named == rules && given.is_same_start(&start)) {
            return;
        }
        let is_kept = |tag: &&Tag| !is_about_start(tag) || keeps_variant && tag.name == b"Variant";
        let mut tags =
            Vec::from_iter(row.list.iter().filter(is_kept).map(|tag| [tag.name, tag.raw()]));
        let is_named = tags.iter().any(|tag| tag[0] == b"Variant");
        let missing = own.list.iter().filter(|tag| !(is_named && tag.name == b"Variant"));
        tags.extend(missing.map(|tag| [tag.name, tag.raw()]));
        row.list.clear();
        row.add_given(tags.into_iter().map(|[name, value]| Tag::given(name, value)));
    }
}

/// A packed game's moves, whatever its rules. One that is damaged is left as its bytes.
pub(super) fn packed_movetext(bytes: &[u8]) -> String {
    let in_san = |packed| {
        let (rules, start) = Rulebook::any_start(&own_tags(packed)).ok()?;
        let mut plays = Vec::new();
        let keep = |play, _: &_| {
            plays.push(play);
            true
        };
        packed.replay(&rules, &mut start.clone(), keep).ok()?;
        Some(start.line_san(&rules, &plays))
    };
    let movetext = Packed::read(bytes).ok().and_then(in_san);
    movetext.unwrap_or_else(|| format!("0x{}", hex::encode(bytes)))
}

impl<'t> Parser<'t> {
    /// Reads the game that has been begun. Its own tags alone say how it starts, and outrank the row's.
    pub(super) fn read_packed(
        &mut self,
        tags: impl Iterator<Item = Tag<'t>>,
        bytes: &'t [u8],
        choose: impl FnOnce(u64, &Tags) -> bool,
    ) {
        let packed = Packed::read(bytes);
        let start_tags = packed.map(own_tags).unwrap_or_default();
        self.game.tags.add_given(tags);
        self.game.tags.moves_are_xiangqi = false;
        if packed.is_ok() {
            reconcile(&mut self.game.tags, &start_tags);
        }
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
