//! Finding the games in a text, one after another.

use std::mem::swap;
use std::sync::{Arc, LazyLock};

use super::foreign::Foreign;
use super::game::Game;
use super::json::json_end;
use super::lexer::{Lexer, Token};
use super::progress::Event;
use super::ranks::is_xiangqi;
use super::replay::Replay;
use super::rulebook::Rulebook;
use super::tags::Tags;
use crate::error::Cause;
use crate::limits::{MAX_GAME_BYTES, MAX_PLIES};
use crate::text::{BYTE_ORDER_MARK, count_lines, is_line_end, skip_space};
use crate::values::GameResult;
use chess::Worth;
use input::first_invalid;

/// What is known of a text before it is parsed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// Bytes that are not UTF-8 are a fault, rather than Windows-1252.
    pub strict: bool,
    /// Set if the source begins as some other kind of file does.
    pub foreign: Option<Foreign>,
}

/// What the tokens of a game's movetext came to, whether or not its moves were checked.
#[derive(Clone, Copy, Default)]
pub(super) struct Movetext {
    pub has_words: bool,
    /// The result that ended it, and its place.
    pub result: Option<(usize, GameResult)>,
}

/// ```
/// use pgn::{Dialect, GameResult, Parser, Rulebook};
///
/// let rulebook = Rulebook::default();
/// let mut parser = Parser::new(b"1. e4 e5 1-0\n1. e5 *", &rulebook, Dialect::default());
/// assert!(parser.next_game(|_, _| true));
/// assert_eq!((parser.game.plays.len(), parser.game.result), (2, GameResult::WhiteWins));
/// assert!(parser.next_game(|_, _| true) && parser.game.error.is_some());
/// assert!(!parser.next_game(|_, _| true));
/// ```
pub struct Parser<'t> {
    pub(super) text: &'t [u8],
    pub(super) rulebook: &'t Rulebook,
    pub(super) dialect: Dialect,
    pub(super) lexer: Lexer<'t>,
    pub(super) replay: Replay<'t>,
    /// Whether moves are still being checked.
    pub(super) live: bool,
    /// Set while the game's error is one that leaves its main line whole.
    pub(super) error_is_in_variation: bool,
    /// A place in the game's text and the line ends before it, from which lines are counted on.
    pub(super) counted: (usize, u64),
    pub game: Game<'t>,
    /// Whether the game was chosen to have its moves checked.
    pub wanted: bool,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t [u8], rulebook: &'t Rulebook, dialect: Dialect) -> Self {
        Self {
            text,
            rulebook,
            dialect,
            lexer: Lexer::new(&[]),
            replay: Replay::new(rulebook.usual().clone()),
            live: false,
            error_is_in_variation: false,
            counted: (0, 0),
            game: Game::new(rulebook.usual().clone()),
            wanted: false,
        }
    }

    /// Parses the one game in `text`, and returns everything in its movetext.
    pub fn events(text: &'t [u8], rulebook: &'t Rulebook) -> Vec<Event<'t>> {
        Self::recording(text, rulebook, |parser| _ = parser.next_game(|_, _| true))
    }

    pub(super) fn recording(
        text: &'t [u8],
        rulebook: &'t Rulebook,
        read: impl FnOnce(&mut Self),
    ) -> Vec<Event<'t>> {
        let mut parser = Self::new(text, rulebook, Dialect::default());
        parser.replay.line.events = Some(Vec::with_capacity(text.len() / 12));
        read(&mut parser);
        parser.replay.line.events.unwrap_or_default()
    }

    /// Parses only the tags of the one game in `text`.
    pub fn tags(text: &'t [u8]) -> Tags<'t> {
        static UNUSED: LazyLock<Rulebook> = LazyLock::new(Rulebook::default);
        let mut parser = Self::new(text, &UNUSED, Dialect::default());
        parser.lexer = Lexer::new(&text[..text.len().min(MAX_GAME_BYTES)]);
        if !parser.read_json() {
            parser.read_tags();
        }
        parser.game.tags
    }

    /// Where the movetext of the one game in `text` begins.
    pub(super) fn movetext_start(text: &'t [u8]) -> usize {
        let tags = Self::tags(text);
        let last = tags.list.iter().map(|tag| tag.at).max();
        last.map_or(0, |at| at + super::tag::Tag::written(text, at).len())
    }

    /// How far into the text the parser had to look to find the end of the last game.
    pub fn horizon(&self) -> usize {
        self.game.offset + self.lexer.horizon.max(self.game.text.len())
    }

    /// Whether the text would read the same up to here if it ended with the last game. Where a game
    /// stops in mid-line, only the tags after it show that it does.
    pub fn ends_cleanly(&self) -> bool {
        let Game { offset, text, .. } = self.game;
        let is_line_start = |at: usize| at == 0 || is_line_end(self.text[at - 1]);
        is_line_start(offset) && is_line_start(offset + text.len()) || GameResult::ends(text)
    }

    /// Moves on to the next game. False if only white space and blemishes were left. `choose` gets
    /// the game's number and tags, and says whether to check its moves or only to find its end.
    pub fn next_game(&mut self, choose: impl FnOnce(u64, &Tags) -> bool) -> bool {
        let (first, exists) = self.begin();
        self.wanted = exists && choose(self.game.number, &self.game.tags);
        self.read_rest(first, exists);
        exists
    }

    /// Reads up to the movetext. Returns its first token, and whether there is a game at all.
    pub(super) fn begin(&mut self) -> (Option<Token<'t>>, bool) {
        let (follows_clean_end, game) = (self.ends_cleanly(), &mut self.game);
        game.lines_before += count_lines(game.text);
        game.offset += game.text.len();
        game.can_begin_shard = follows_clean_end
            && self.dialect.foreign.is_none()
            && self.text[..game.offset].last().is_none_or(|&byte| is_line_end(byte));
        (game.number, game.start, game.error) = (game.number + 1, None, None);
        game.notices.clear();
        game.tags.list.clear();
        game.tags.time_control_is_doubted = false;
        let rest = &self.text[game.offset..];
        self.lexer = Lexer::new(&rest[..rest.len().min(MAX_GAME_BYTES)]);
        self.replay.line.reset();
        (self.live, self.error_is_in_variation, self.counted) = (true, false, (0, 0));

        let first = if self.read_json() { None } else { self.read_tags() };
        self.game.tags.moves_are_xiangqi = (self.rulebook.xiangqi())
            .is_some_and(|xiangqi| is_xiangqi(xiangqi, self.rulebook.usual(), &self.lexer));
        let exists = first != Some(Token::End)
            || !self.game.tags.list.is_empty()
            || self.game.error.is_some()
            || !self.replay.line.main_comments.is_empty();
        if let Some(foreign) = self.dialect.foreign
            && exists
            && (self.game.tags.list.is_empty() || !foreign.may_hold_games)
        {
            self.game.error = None;
            self.fail((self.first_byte(), Cause::NotPgn(foreign.name)));
        }
        (first, exists)
    }

    pub(super) fn read_rest(&mut self, first: Option<Token<'t>>, exists: bool) {
        self.live &= self.wanted;
        if self.wanted {
            match self.rulebook.start(&self.game.tags, &mut self.replay.rules) {
                Ok(start) => {
                    self.game.start = Some(start);
                    self.replay.begin(start, &self.game.tags);
                }
                Err(fault) => self.fail(fault),
            }
            if !Arc::ptr_eq(&self.game.rules, &self.replay.rules) {
                self.game.rules = self.replay.rules.clone();
            }
        }
        let movetext = first.map(|first| self.read_moves(first)).unwrap_or_default();
        self.game.text = &self.lexer.text[..self.lexer.at];
        if exists {
            self.finish(movetext);
        } else {
            self.game.number -= 1;
        }
    }

    /// Where the game's text begins, after any white space.
    fn first_byte(&self) -> usize {
        let text = self.lexer.text;
        skip_space(text, if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
    }

    /// Takes JSON as one bad game. What could also be the comment before a game's moves is left.
    #[inline]
    fn read_json(&mut self) -> bool {
        if matches!(self.lexer.text, [b'[', b'A'..=b'Z', ..]) {
            return false;
        }
        let (text, at) = (self.lexer.text, self.first_byte());
        let Some(end) = json_end(text, at) else { return false };
        self.lexer.at = at;
        let (following, next) = self.peek_past_comments();
        let is_comment = text[at] == b'{'
            && next >= end
            && matches!(following, Token::Number | Token::Word | Token::Result(_) | Token::Nag(_));
        self.lexer.at = if is_comment { 0 } else { skip_space(text, end) };
        if !is_comment {
            self.fail((at, Cause::NotPgn("JSON")));
        }
        !is_comment
    }

    pub(super) fn finish(&mut self, movetext: Movetext) {
        if let Err(fault) = self.replay.finish() {
            self.fail(fault);
        }
        let is_empty =
            self.game.tags.list.is_empty() && !movetext.has_words && movetext.result.is_none();
        if is_empty && !self.game.is_row() {
            self.fail((self.first_byte(), Cause::NotAGame));
        }
        if self.dialect.strict
            && let Some(at) = first_invalid(self.game.text)
        {
            self.fail((at, Cause::Encoding));
        }
        let rest = &self.text[self.game.offset..];
        if self.game.text.len() == MAX_GAME_BYTES && rest.len() > MAX_GAME_BYTES {
            // Where it was cut says nothing of the moves. The chunk ends with this game.
            (self.game.text, self.game.start) = (rest, None);
            self.game.error.take_if(|error| !matches!(error.cause, Cause::NotPgn(_)));
            self.game.notices.clear();
            self.fail((self.first_byte(), Cause::TooLong));
            self.replay.line.reset();
        } else if self.replay.line.plays.len() + self.replay.line.plies_in_variations > MAX_PLIES {
            self.game.start = None;
            self.game.error = None;
            self.fail((self.first_byte(), Cause::TooManyPlies));
            self.replay.line.reset();
        }
        self.game.is_cut = self.game.error.is_some() && !(self.error_is_in_variation && self.live);
        self.game.end = self.replay.position;
        let written = movetext.result.filter(|(_, result)| result.decided().is_some());
        self.game.result = (self.game.tags.result().and_then(GameResult::decided))
            .or(written.map(|(_, result)| result))
            .unwrap_or(GameResult::Unknown);
        if let Some(by_mate) = self.result_by_mate() {
            let tag = self
                .game
                .tags
                .find("Result")
                .filter(|_| self.game.tags.result() == Some(self.game.result));
            let at = tag.map(|tag| tag.at).or(written.map(|(at, _)| at));
            self.game.result = by_mate;
            self.notice(at.unwrap_or(0), Cause::OtherWinner(by_mate.as_str()));
        } else if let Some((at, _)) = written.filter(|(_, result)| *result != self.game.result) {
            self.notice(at, Cause::OtherResult);
        }
        swap(&mut self.game.plays, &mut self.replay.line.plays);
        swap(&mut self.game.comments, &mut self.replay.line.main_comments);
        swap(&mut self.game.nags, &mut self.replay.line.main_nags);
        if let Some((at, seconds)) = self.game.doubt_time_control() {
            self.notice(at, Cause::OtherClock(seconds as u64));
        }
    }

    /// The result that a mate on the board gives, if another is claimed.
    fn result_by_mate(&self) -> Option<GameResult> {
        let Game { result, end, rules, is_cut, .. } = &self.game;
        let by_mate = GameResult::won_by(!end.turn());
        let is_other = result.decided()? != by_mate && self.wanted && !is_cut;
        (is_other && rules.laws().checkmate == Worth::Loss && end.is_checkmate(rules))
            .then_some(by_mate)
    }
}
