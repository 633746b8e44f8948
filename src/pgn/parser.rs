//! Finding the games in a text.
//!
//! Where a game ends depends on its tokens alone, never on whether its moves are legal or wanted.
//! So a fault costs one game, and text cut between two games reads as it does uncut.

use std::mem::swap;

use super::lexer::{Comment, Lexer, Token};
use super::replay::{Event, Fault, Replay, start_position};
use super::tags::Tag;
use super::text::{count_lines, decode, is_line_end, line_end};
use super::{Cause, Filter, Game, GameResult, MAX_GAME_BYTES, MAX_TAGS, PgnError, Share, Tags};
use crate::chess::Position;

pub struct Parser<'t> {
    text: &'t [u8],
    /// Moves are checked in the games that pass. `None` only finds where games end.
    filter: Option<&'t Filter>,
    /// Other games count as filtered out.
    pub share: Share,
    /// Bytes that are not UTF-8 are a fault, rather than Windows-1252.
    strict: bool,
    /// Whether the source ends with this text.
    pub ends_source: bool,
    lexer: Lexer<'t>,
    replay: Replay<'t>,
    /// Whether moves are still being checked.
    live: bool,
    pub game: Game<'t>,
    /// Whether the game passed the filter.
    pub wanted: bool,
    /// How many things deserved a warning in the game, and the first of them.
    pub notices: (u64, Option<Box<PgnError>>),
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t [u8], filter: Option<&'t Filter>, strict: bool) -> Self {
        let game = Game {
            number: 0,
            lines_before: 0,
            offset: 0,
            begins_line: true,
            text: &[],
            tags: Tags::default(),
            result: GameResult::Unknown,
            start: None,
            end: Position::start(),
            plays: Vec::new(),
            comments: Vec::new(),
            error: None,
        };
        let (lexer, replay) = (Lexer::new(&[]), Replay::new());
        Self {
            text,
            filter,
            share: Share::ALL,
            strict,
            ends_source: false,
            lexer,
            replay,
            live: false,
            game,
            wanted: false,
            notices: (0, None),
        }
    }

    /// Parses the one game in `text`, and returns its start and everything in its movetext.
    pub fn events(text: &[u8]) -> (Option<Position>, Vec<Event<'_>>) {
        let mut parser = Parser::new(text, Some(Filter::EVERYTHING), false);
        parser.replay.line.events = Some(Vec::new());
        parser.next_game();
        (parser.game.start, parser.replay.line.events.unwrap_or_default())
    }

    /// Parses only the tags of the one game in `text`.
    pub fn tags(text: &[u8]) -> Tags<'_> {
        let mut parser = Parser::new(text, None, false);
        parser.lexer = Lexer::new(text);
        parser.read_tags();
        parser.game.tags
    }

    /// How far into the text the parser had to look to find the end of the last game.
    pub fn horizon(&self) -> usize {
        self.game.offset + self.lexer.horizon.max(self.game.text.len())
    }

    /// Moves on to the next game. False if only white space was left.
    pub fn next_game(&mut self) -> bool {
        let game = &mut self.game;
        game.lines_before += count_lines(game.text);
        game.offset += game.text.len();
        game.begins_line = self.text[..game.offset].last().is_none_or(|&byte| is_line_end(byte));
        (game.number, game.start, game.error, self.notices) =
            (game.number + 1, None, None, (0, None));
        game.tags.0.clear();
        let rest = &self.text[game.offset..];
        self.lexer = Lexer::new(&rest[..rest.len().min(MAX_GAME_BYTES)]);
        self.replay.reset();
        self.live = self.filter.is_some();

        let first = self.read_tags();
        let exists = first != Some(Token::End)
            || !self.game.tags.0.is_empty()
            || self.game.error.is_some()
            || self.has_comment();
        self.wanted = exists
            && self.share.holds(self.game.number)
            && self.filter.is_some_and(|filter| filter.accepts(&self.game.tags));
        self.live &= self.wanted;
        if self.wanted {
            match start_position(&self.game.tags) {
                Ok(start) => {
                    self.game.start = Some(start);
                    self.replay.begin(start);
                }
                Err(fault) => self.fail(fault),
            }
        }
        let written = first.and_then(|first| self.read_moves(first));
        self.game.text = &rest[..self.lexer.at];
        if exists {
            self.finish(written, rest);
        } else {
            self.game.number -= 1;
        }
        exists
    }

    fn has_comment(&self) -> bool {
        let mut lexer = Lexer::new(self.lexer.text);
        std::iter::repeat_with(|| lexer.next()).find(|token| *token != Token::Stray)
            != Some(Token::End)
    }

    fn finish(&mut self, written: Option<(usize, GameResult)>, rest: &'t [u8]) {
        if let Err(fault) = self.replay.finish() {
            self.fail(fault);
        }
        if self.strict
            && let Err(error) = std::str::from_utf8(self.game.text)
        {
            self.fail((error.valid_up_to(), Cause::Encoding));
        }
        if self.game.text.len() == MAX_GAME_BYTES && rest.len() > MAX_GAME_BYTES {
            // Where it was cut says nothing of the moves. The chunk ends with this game.
            (self.game.text, self.game.start, self.game.error) = (rest, None, None);
            self.fail((rest.len() - rest.trim_ascii_start().len(), Cause::TooLong));
            self.replay.reset();
        }
        let decided = |result: &GameResult| *result != GameResult::Unknown;
        let (tagged, written) = (
            self.game.tags.result().filter(decided),
            written.filter(|(_, result)| decided(result)),
        );
        self.game.result =
            tagged.or(written.map(|(_, result)| result)).unwrap_or(GameResult::Unknown);
        if let Some((at, _)) = written.filter(|(_, result)| *result != self.game.result) {
            self.notice(at, Cause::OtherResult);
        }
        self.wanted &= self.filter.is_some_and(|filter| filter.accepts_result(self.game.result));
        self.game.end = self.replay.position;
        swap(&mut self.game.plays, &mut self.replay.line.main_line);
        swap(&mut self.game.comments, &mut self.replay.line.main_comments);
    }

    #[cold]
    fn error(&self, at: usize, cause: Cause) -> Box<PgnError> {
        let (text, at) = (self.lexer.text, at.min(self.lexer.text.len()));
        let token = match cause {
            Cause::Variant | Cause::Fen(_) => {
                Tag::parse(text, at).map(|(tag, _)| tag.value()).unwrap_or_default()
            }
            Cause::Tag | Cause::RepeatedTag | Cause::TooManyTags => decode(Tag::written(text, at)),
            Cause::UnclosedComment => "{".into(),
            Cause::TooLong | Cause::Encoding => {
                String::from_utf8_lossy(&text[at..line_end(text, at).min(at + 20)])
            }
            _ => {
                let mut lexer = Lexer { at, ..Lexer::new(text) };
                lexer.next();
                decode(lexer.token())
            }
        };
        Box::new(PgnError {
            source: None,
            game: self.game.number,
            line: self.game.lines_before + count_lines(&text[..at]) + 1,
            offset: (self.game.offset + at) as u64,
            token: token.chars().take(200).collect(),
            cause,
        })
    }

    /// Keeps the first fault, and checks no more moves.
    #[cold]
    fn fail(&mut self, (at, cause): Fault) {
        self.live = false;
        if self.game.error.is_none() {
            self.game.error = Some(self.error(at, cause));
        }
    }

    #[cold]
    fn notice(&mut self, at: usize, cause: Cause) {
        self.notices.0 += 1;
        if self.notices.1.is_none() {
            self.notices.1 = Some(self.error(at, cause));
        }
    }

    /// Reads tags and any comments among them. Returns the first token of the movetext, or `None`
    /// if the next game begins first.
    fn read_tags(&mut self) -> Option<Token<'t>> {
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

    /// Reads up to the next game. Returns the result that ended the movetext, and its place.
    fn read_moves(&mut self, first: Token<'t>) -> Option<(usize, GameResult)> {
        let untagged = self.game.tags.0.is_empty();
        if untagged
            && first == Token::Number
            && !self.lexer.is_first_move(self.lexer.start)
            && self.lexer.token() != b"1"
        {
            self.fail((self.lexer.start, Cause::LateStart));
        }
        let (mut token, mut depth, mut moved) = (first, 0usize, false);
        loop {
            let at = self.lexer.start;
            let mut checked = Ok(());
            match token {
                Token::Comment(comment) if self.live => self.replay.line.comment(comment),
                // Games with no result between them would otherwise run together.
                Token::Number
                    if self.lexer.at == at + 2
                        && moved
                        && depth == 0
                        && self.starts_over(at, untagged) =>
                {
                    self.lexer.at = at;
                    return None;
                }
                Token::Number if self.live => self.check_number(),
                Token::Number | Token::Comment(_) => {}
                Token::Word if self.is_odd_result() => {}
                Token::Word => {
                    moved = true;
                    if self.live {
                        checked = self.replay.word(at, self.lexer.token());
                    }
                }
                Token::Nag(nag) if self.live => self.replay.nag(at, nag),
                Token::Nag(_) => {}
                Token::Open => {
                    depth += 1;
                    if self.live {
                        checked = self.replay.open(at);
                    }
                }
                Token::Close => {
                    depth = depth.saturating_sub(1);
                    if self.live {
                        checked = self.replay.close(at);
                    }
                }
                Token::Result(_) if depth > 0 && self.peek_past_comments().0 == Token::Close => {
                    if self.live {
                        self.replay.line.comment(Comment::of_token(
                            self.lexer.text,
                            at,
                            self.lexer.at,
                        ));
                    }
                }
                Token::Result(result) => {
                    self.read_trailer(result);
                    return Some((at, result));
                }
                Token::Stray => self.notice(at, Cause::Stray),
                Token::UnclosedComment => {
                    self.fail((at, Cause::UnclosedComment));
                    return None;
                }
                Token::Tag if Tag::opening(self.lexer.text, at).is_none() => {
                    self.fail((at, Cause::Tag));
                    self.lexer.at = line_end(self.lexer.text, at);
                }
                Token::End if moved && self.seems_cut_off() => {
                    let last_word =
                        self.lexer.text.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
                    self.notice(last_word.map_or(0, |space| space + 1), Cause::Unfinished);
                    return None;
                }
                Token::Tag | Token::End => return None,
            }
            if let Err(fault) = checked {
                self.fail(fault);
            }
            if self.live {
                self.lexer.consume(0);
                moved |= self.replay.skim(&mut self.lexer);
            }
            token = self.lexer.next();
        }
    }

    fn check_number(&mut self) {
        let Some((number, black)) = self.lexer.number() else { return };
        match self.replay.number(number, black) {
            // A number before the result numbers nothing.
            Err(_) if !self.move_follows() => {}
            Err(cause @ Cause::WrongSide(_)) => self.fail((self.lexer.start, cause)),
            Err(cause) => self.notice(self.lexer.start, cause),
            Ok(()) => {}
        }
    }

    fn move_follows(&mut self) -> bool {
        let (token, at) = self.peek_past_comments();
        token == Token::Word || token == Token::Number && !self.lexer.text[at].is_ascii_digit()
    }

    /// Whether the last word ends the game as its Result tag says, such as `0-0` for a double forfeit.
    fn is_odd_result(&mut self) -> bool {
        let word = self.lexer.token();
        !word[0].is_ascii_alphabetic()
            && self.game.tags.get("Result").is_some_and(|result| result.as_bytes() == word)
            && matches!(self.peek_past_comments().0, Token::Tag | Token::End)
    }

    /// At the end of the text: the tags promise a result, and the last line stops short of it.
    fn seems_cut_off(&self) -> bool {
        self.ends_source
            && self.lexer.text.last().is_some_and(|&byte| !is_line_end(byte))
            && self.game.tags.result().is_some_and(|result| result != GameResult::Unknown)
    }

    #[inline]
    fn starts_over(&self, at: usize, untagged: bool) -> bool {
        self.lexer.is_first_move(at)
            && (self.lexer.follows_empty_line(at) || untagged && self.lexer.begins_line(at))
    }

    /// The next token that is not a comment, and where it begins.
    fn peek_past_comments(&mut self) -> (Token<'t>, usize) {
        let mut ahead = self.lexer.clone();
        let token = std::iter::repeat_with(|| ahead.next())
            .find(|token| !matches!(token, Token::Comment(_) | Token::Stray));
        self.lexer.horizon = ahead.horizon.max(ahead.at);
        (token.unwrap_or(Token::End), ahead.start)
    }

    /// Comments after the result belong to this game, unless an empty line sets them apart as the
    /// opening words of a game without tags.
    fn read_trailer(&mut self, result: GameResult) {
        // A result written twice is no second game.
        if let Some(twice) = self.lexer.text[self.lexer.at..]
            .strip_prefix(b" ")
            .and_then(|rest| rest.strip_prefix(result.as_str().as_bytes()))
            && result != GameResult::Unknown
        {
            self.lexer.at = self.lexer.text.len() - twice.len();
        }
        let (following, end) = self.peek_past_comments();
        let untagged_follows = !matches!(following, Token::Tag | Token::End);
        while self.lexer.at < end {
            let (token, at) = (self.lexer.next(), self.lexer.start);
            match token {
                Token::Stray => self.notice(at, Cause::Stray),
                Token::Comment(_) if untagged_follows && self.lexer.follows_empty_line(at) => {
                    return self.lexer.at = at;
                }
                Token::Comment(comment) if self.live => self.replay.line.comment(comment),
                _ => {}
            }
        }
        self.lexer.at = end;
    }
}
