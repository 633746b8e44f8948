//! Finding the games in a text.
//!
//! Where a game ends depends on its tokens alone, never on whether its moves are legal or wanted.
//! So a fault costs one game, and text cut between two games reads as it does uncut.

mod movetext;
mod tag_section;

use std::mem::swap;

use super::lexer::{Lexer, Token};
use super::replay::{Event, Fault, Replay, start_position};
use super::tags::Tag;
use super::text::{count_lines, decode, is_line_end, line_end};
use super::{Cause, Filter, Game, GameResult, MAX_GAME_BYTES, PgnError, Stride, Tags};
use crate::chess::Position;

pub struct Parser<'t> {
    text: &'t [u8],
    /// Moves are checked in the games that pass. `None` only finds where games end.
    filter: Option<&'t Filter>,
    /// Other games count as filtered out.
    pub stride: Stride,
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
            stride: Stride::ALL,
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
            && self.stride.holds(self.game.number)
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
}
