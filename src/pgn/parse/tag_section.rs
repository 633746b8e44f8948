//! The tags of a game, up to its movetext or to the next game.

use memchr::memmem;

use super::boundary::is_first_move;
use super::lexer::Token;
use super::parser::Parser;
use super::tag::{Damaged, Tag};
use crate::error::Cause;
use crate::limits::MAX_TAGS;
use crate::text::{begins_line, decode, follows_empty_line, line_end, skip_space, within_sight};
use crate::values::GameResult;

/// What tells the tags of one game from those of the next, where no movetext lies between.
#[derive(Default)]
struct Section {
    /// One bit for each name's hash, to spare most tags the search for a twin.
    seen: u128,
    last_end: usize,
    /// The index and place of the last tag after a break, while no name has come twice since, and
    /// `open_tag` as it was then.
    break_before: Option<(usize, usize, Option<usize>)>,
    /// Whether something else has come since the last tag.
    interrupted: bool,
    /// Where the last tag begins, if it stops short of its `]`.
    open_tag: Option<usize>,
}

/// Whether to pass over this text could change the game: it may name its start, or hold its moves.
fn is_vital(text: &[u8]) -> bool {
    let name = text.iter().skip_while(|byte| !byte.is_ascii_alphabetic());
    let name: Vec<u8> = name.take(7).map(u8::to_ascii_lowercase).collect();
    name.starts_with(b"fen")
        || name == b"variant"
        || name.starts_with(b"rules") && name.get(5).is_some_and(u8::is_ascii_alphabetic)
        || memchr::memchr_iter(b'/', text).count() >= 7
        || memmem::find_iter(text, b" 1.").any(|at| is_first_move(text, at + 1))
}

impl<'t> Parser<'t> {
    /// Reads tags and any comments among them. Returns the first token of the movetext, or `None`
    /// if the next game begins first.
    pub(super) fn read_tags(&mut self) -> Option<Token<'t>> {
        let mut section = Section::default();
        let first = self.read_section(&mut section);
        if let Some(at) = section.open_tag.filter(|_| matches!(first, None | Some(Token::End))) {
            self.forget_from(at);
            self.fail((at, Cause::CutTag));
        }
        first
    }

    #[inline]
    fn read_section(&mut self, section: &mut Section) -> Option<Token<'t>> {
        let text = self.lexer.text;
        loop {
            // A plain tag on the next line needs no token.
            let next = match text[self.lexer.at..] {
                [b'\n', ..] => self.lexer.at + 1,
                [b'\r', b'\n', ..] => self.lexer.at + 2,
                _ => self.lexer.at,
            };
            if let Some((tag, end)) = Tag::parse_plain(text, next) {
                self.add(section, tag, end)?;
                continue;
            }
            let (token, at) = (self.lexer.next(), self.lexer.start);
            match token {
                Token::Tag if let Some((tag, end)) = Tag::parse(text, at) => {
                    self.add_sound(section, tag, end)?
                }
                Token::Tag => self.add_damaged(section, at)?,
                Token::Word if self.is_among_tags() => self.add_damaged(section, at)?,
                Token::Comment(comment) => {
                    self.replay.line.comment(comment);
                    (section.break_before, section.interrupted) = (None, true);
                }
                _ if token.is_blemish() => {
                    self.pass_over(token);
                    section.interrupted = true;
                }
                _ => return Some(token),
            }
        }
    }

    fn add_sound(&mut self, section: &mut Section, tag: Tag<'t>, end: usize) -> Option<()> {
        self.add(section, tag, end)?;
        if tag.is_curled(self.lexer.text) {
            self.notice(tag.at, Cause::CurledQuotes);
        }
        Some(())
    }

    /// `None` if the tag belongs to the next game, at whose start the lexer then is.
    #[inline(always)]
    fn add(&mut self, section: &mut Section, tag: Tag<'t>, end: usize) -> Option<()> {
        let (text, at, tags) = (self.lexer.text, tag.at, &mut self.game.tags.list);
        // Nearly every game begins with this tag.
        let is_event = tag.name == b"Event";
        if is_event && section.open_tag.is_some() {
            self.lexer.at = at;
            return None;
        } else if section.interrupted
            || is_event
            || at > section.last_end + 1 && follows_empty_line(text, at)
        {
            section.break_before = Some((tags.len(), at, section.open_tag));
        }
        let [first, last] = [tag.name[0], tag.name[tag.name.len() - 1]].map(usize::from);
        let bit = 1 << ((tag.name.len() * 11 + first * 5 + last) % 128);
        let has_twin = |other: &Tag| other.name == tag.name;
        match if section.seen & bit == 0 { None } else { tags.iter().position(has_twin) } {
            Some(twin) => self.add_twin(section, tag, twin, end)?,
            None if tags.len() == MAX_TAGS => self.fail((at, Cause::TooManyTags)),
            None => tags.push(tag),
        }
        (self.lexer.at, section.last_end, section.seen) = (end, end, section.seen | bit);
        (section.interrupted, section.open_tag) = (false, None);
        Some(())
    }

    #[cold]
    fn add_twin(
        &mut self,
        section: &mut Section,
        tag: Tag<'t>,
        twin: usize,
        end: usize,
    ) -> Option<()> {
        let tags = &mut self.game.tags.list;
        let is_echo = twin + 1 == tags.len()
            && tags[twin].value() == tag.value()
            && !section.interrupted
            && !follows_empty_line(self.lexer.text, tag.at);
        let (kept, next_game) = match section.break_before {
            _ if is_echo => return Some(()),
            // A name from before the break: this game had tags only, and the break ended it.
            Some((first, begins, open_tag)) if twin < first => {
                section.open_tag = open_tag;
                (first, begins)
            }
            _ if twin == 0 => (tags.len(), tag.at),
            _ => {
                if std::mem::replace(&mut tags[twin], tag).value() != tag.value() {
                    self.notice(tag.at, Cause::RepeatedTag);
                }
                section.break_before = None;
                return Some(());
            }
        };
        tags.truncate(kept);
        self.forget_from(next_game);
        (self.lexer.at, self.lexer.horizon) = (next_game, self.lexer.horizon.max(end));
        None
    }

    /// A damaged tag costs no more than itself. `None` if it ends the game.
    #[cold]
    fn add_damaged(&mut self, section: &mut Section, at: usize) -> Option<()> {
        let text = self.lexer.text;
        let Damaged { meant, end, is_open, is_overrun } = Tag::damaged(text, at);
        if is_overrun && begins_line(text, at) {
            (self.lexer.at, section.open_tag) = (end, Some(at));
            return None;
        }
        match meant {
            Some(tag) => {
                self.add(section, tag, end)?;
                self.notice(at, Cause::MendedTag(decode(tag.name).into()));
            }
            None if is_vital(&text[at..end]) => self.fail((at, Cause::Tag)),
            None => self.notice(at, Cause::DroppedTag),
        }
        self.lexer.at = end;
        section.interrupted = is_open || meant.is_none();
        section.open_tag = is_open.then_some(at);
        Some(())
    }

    /// Whether the last word is rubbish in a tag section: it begins like a tag, or the very next
    /// line has one more tag.
    fn is_among_tags(&self) -> bool {
        let (tags, at) = (&self.game.tags.list, self.lexer.start);
        let text = within_sight(self.lexer.text, at);
        if tags.is_empty() {
            return false;
        } else if matches!(text[at..], [b'[', letter, ..] if letter.is_ascii_alphabetic()) {
            return true;
        }
        let end = line_end(text, at);
        let (line, next) = (&text[at..end], skip_space(text, end));
        let is_new = |name: &[u8]| name != b"Event" && tags.iter().all(|tag| tag.name != name);
        Tag::opening(text, next).is_some_and(|(name, _)| is_new(name))
            && !line.contains(&b'{')
            && !GameResult::ends(line)
            && !follows_empty_line(text, next)
    }
}
