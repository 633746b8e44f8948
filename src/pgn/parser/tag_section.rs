//! The tags of a game, up to its movetext or to the next game.

use super::Parser;
use crate::pgn::lexer::Token;
use crate::pgn::tags::Tag;
use crate::pgn::text::line_end;
use crate::pgn::{Cause, GameResult, MAX_TAGS};

impl<'t> Parser<'t> {
    /// Reads tags and any comments among them. Returns the first token of the movetext, or `None`
    /// if the next game begins first.
    pub(super) fn read_tags(&mut self) -> Option<Token<'t>> {
        // One bit for each name's hash, to spare most tags the search for a twin.
        let (mut seen, mut last_end) = (0u128, 0);
        // The index and place of the last tag after a break, while only plain tags have followed.
        let (mut section, mut interrupted) = (None, false);
        loop {
            let token = self.lexer.next();
            let (text, at) = (self.lexer.text, self.lexer.start);
            let parsed = if token == Token::Tag { Tag::parse(text, at) } else { None };
            let Some((tag, end)) = parsed else {
                match token {
                    Token::Stray => self.notice(at, Cause::Stray),
                    Token::Comment(comment) => self.replay.line.comment(comment),
                    Token::Tag | Token::Word if token == Token::Tag || self.is_among_tags() => {
                        self.fail((at, Cause::Tag));
                        self.lexer.at = line_end(text, at);
                    }
                    other => return Some(other),
                }
                (section, interrupted) = (None, matches!(token, Token::Comment(_)));
                continue;
            };
            if interrupted || at > last_end + 1 && self.lexer.follows_empty_line(at) {
                section = Some((self.game.tags.0.len(), at));
            }
            let bit = 1
                << ((tag.name.len() * 11
                    + usize::from(tag.name[0]) * 5
                    + usize::from(tag.name[tag.name.len() - 1]))
                    % 128);
            let tags = &mut self.game.tags.0;
            let twin = if seen & bit == 0 {
                None
            } else {
                tags.iter().position(|other| other.name == tag.name)
            };
            match (twin, section) {
                // A name from before the break: this game had tags only, and the break ended it.
                (Some(twin), Some((first, begins))) if twin < first => {
                    tags.truncate(first);
                    (self.lexer.at, self.lexer.horizon) = (begins, end);
                    return None;
                }
                (Some(twin), _) if twin + 1 == tags.len() && tags[twin].value() == tag.value() => {}
                (Some(twin), _) if twin == 0 || tag.name == b"Event" => return None,
                (Some(twin), _) => {
                    if std::mem::replace(&mut tags[twin], tag).value() != tag.value() {
                        self.notice(at, Cause::RepeatedTag);
                    }
                    section = None;
                }
                (None, _) if tags.len() == MAX_TAGS => {
                    self.fail((at, Cause::TooManyTags));
                    section = None;
                }
                (None, _) => tags.push(tag),
            }
            (self.lexer.at, last_end, seen, interrupted) = (end, end, seen | bit, false);
        }
    }

    /// Whether the last word is rubbish in a tag section: the very next line has one more tag.
    fn is_among_tags(&mut self) -> bool {
        if self.game.tags.0.is_empty() {
            return false;
        }
        let (text, end) = (self.lexer.text, line_end(self.lexer.text, self.lexer.at));
        let (line, next) =
            (&text[self.lexer.start..end], text.len() - text[end..].trim_ascii_start().len());
        self.lexer.horizon = next;
        let is_new =
            |name: &[u8]| name != b"Event" && self.game.tags.0.iter().all(|tag| tag.name != name);
        !line.contains(&b'{')
            && !GameResult::ends(line)
            && next < text.len()
            && !self.lexer.follows_empty_line(next)
            && Tag::opening(text, next).is_some_and(|(name, _)| is_new(name))
    }
}
