//! The moves of a game, up to the next game.

use super::boundary::is_first_move;
use super::comment::Comment;
use super::json::opens_value;
use super::leap::leap;
use super::lexer::Token;
use super::parser::{Movetext, Parser};
use super::tag::Tag;
use super::words::{Word, unpunctuated};
use crate::error::{Cause, Fault};
use crate::text::{begins_line, count_lines, decode, follows_empty_line};
use crate::values::GameResult;
use chess::Grammar;

/// How deep in parentheses the tokens are, which no fault changes.
#[derive(Default)]
struct Nesting {
    depth: usize,
    /// The depth of a variation with a fault, at whose end the checking of moves resumes.
    abandoned: Option<usize>,
}

impl<'t> Parser<'t> {
    /// Reads up to the next game.
    pub(super) fn read_moves(&mut self, first: Token<'t>) -> Movetext {
        let (text, untagged) = (self.lexer.text, self.game.tags.list.is_empty());
        if untagged
            && first == Token::Number
            && !is_first_move(text, self.lexer.start)
            && !matches!(
                &*decode(self.lexer.token()),
                "1" | "01." | "0." | "1．" | "1、" | "１." | "１．" | "１、"
            )
        {
            self.fail((self.lexer.start, Cause::LateStart));
        }
        self.replay.movetext_start = self.lexer.start;
        // In a game that is numbered from 0, the first `1.` begins no other.
        let mut awaits_one = first == Token::Number && self.lexer.token() == b"0.";
        let (mut token, mut nesting, mut read) = (first, Nesting::default(), Movetext::default());
        loop {
            let at = self.lexer.start;
            match token {
                // Games with no result between them would otherwise run together.
                Token::Number
                    if self.lexer.at <= at + 3
                        && read.has_words
                        && nesting.depth == 0
                        && self.starts_over(at, untagged && !awaits_one) =>
                {
                    self.lexer.at = at;
                    break;
                }
                Token::Word if self.is_odd_result() => {
                    read.result = Some((at, GameResult::Unknown));
                }
                Token::Result(_) if nesting.depth > 0 && self.variation_goes_on() => {
                    self.check(
                        Token::Comment(Comment::of_token(text, at, self.lexer.at)),
                        &mut nesting,
                    );
                }
                Token::Result(_) if untagged && !read.has_words && self.prose_follows() => {
                    self.fail((at, Cause::Unrecognised));
                }
                Token::Result(result) => {
                    if result != GameResult::Unknown
                        && at > 0
                        && text[at - 1].is_ascii_alphanumeric()
                    {
                        self.notice(at, Cause::GluedResult);
                    }
                    self.read_trailer(result);
                    return Movetext { result: Some((at, result)), ..read };
                }
                Token::Wrapper if read.has_words => {
                    self.pass_over(token);
                    break;
                }
                Token::UnclosedComment => {
                    self.fail((at, Cause::UnclosedComment));
                    return read;
                }
                Token::Tag if Tag::opening(text, at).is_none() => {
                    let damaged = Tag::damaged(text, at);
                    if damaged.meant.is_some_and(|tag| tag.name == b"Event") {
                        break;
                    }
                    self.fail((at, Cause::Tag));
                    (self.lexer.at, nesting.abandoned) = (damaged.end, None);
                }
                Token::Tag | Token::End => break,
                _ => {
                    read.has_words |= token == Token::Word;
                    awaits_one &= !(token == Token::Number && is_first_move(text, at));
                    self.check(token, &mut nesting);
                }
            }
            if self.live && !awaits_one {
                read.has_words |= self.replay.skim(&mut self.lexer);
            } else if !self.wanted && read.has_words && !untagged {
                self.lexer.at = leap(text, self.lexer.at);
            }
            token = self.lexer.next();
        }
        if first != Token::End && read.result.is_none() && !self.game.is_row() {
            self.check_unfinished();
        }
        read
    }

    /// Takes a token that cannot end the game.
    #[inline]
    fn check(&mut self, token: Token<'t>, nesting: &mut Nesting) {
        let (at, depth) = (self.lexer.start, nesting.depth);
        match token {
            Token::Open => nesting.depth += 1,
            Token::Close => nesting.depth = depth.saturating_sub(1),
            _ => {}
        }
        if token == Token::Close && nesting.abandoned.take_if(|bad| *bad == depth).is_some() {
            self.live = true;
            if self.replay.line.suspended.len() == depth {
                // It has its fault already.
                let _ = self.replay.close(at);
            }
        } else if self.live
            && let Err(fault) = self.replay_token(token)
        {
            if depth.max(nesting.depth) == 0 {
                return self.fail(fault);
            }
            self.fail_variation(fault);
            if token != Token::Close {
                (self.live, nesting.abandoned) = (false, Some(nesting.depth));
            }
        }
    }

    fn replay_token(&mut self, token: Token<'t>) -> Result<(), Fault> {
        let at = self.lexer.start;
        match token {
            Token::Comment(comment) => {
                if comment.runs_on() {
                    self.notice(at, Cause::RunOnComment);
                } else if comment.holds_game() {
                    self.notice(at, Cause::GameInComment);
                }
                self.replay.line.comment(comment);
            }
            Token::Number => return self.check_number(),
            Token::Word => {
                let word = decode(self.lexer.token());
                let bare = unpunctuated(&word);
                self.replay.word(&self.lexer, bare)?;
                if bare.len() < word.len() {
                    self.notice(self.lexer.at - 1, Cause::Decoration);
                }
            }
            Token::Nag(nag) => self.replay.line.nag(at, nag),
            Token::Open => return self.replay.open(at),
            Token::Close => return self.replay.close(at),
            _ => self.pass_over(token),
        }
        Ok(())
    }

    fn check_number(&mut self) -> Result<(), Fault> {
        let Some((number, black)) = self.lexer.number() else { return Ok(()) };
        match self.replay.line.number(number, black, self.replay.position.turn()) {
            // A number before the result numbers nothing.
            Err(_) if !self.move_follows() => {}
            Err(cause @ Cause::WrongSide(_)) => return Err((self.lexer.start, cause)),
            Err(cause) => self.notice(self.lexer.start, cause),
            Ok(()) => {}
        }
        Ok(())
    }

    fn move_follows(&mut self) -> bool {
        let (token, at) = self.peek_past_comments();
        token == Token::Word || token == Token::Number && !self.lexer.text[at].is_ascii_digit()
    }

    /// Whether the last word ends the game as its Result tag says, such as `0-0` for a double forfeit.
    fn is_odd_result(&mut self) -> bool {
        let word = self.lexer.token();
        !word[0].is_ascii_alphabetic()
            && self.game.tags.find("Result").is_some_and(|result| result.raw() == word)
            && matches!(self.peek_past_comments().0, Token::Tag | Token::End)
    }

    /// Whether the last result is rather the bullet of a list: a word that is no move follows on its line.
    fn prose_follows(&self) -> bool {
        let mut ahead = self.lexer.clone();
        ahead.next() == Token::Word
            && count_lines(&ahead.text[self.lexer.at..ahead.start]) == 0
            && Word::parse(Grammar::CHESS, &decode(ahead.token())).is_none()
    }

    /// After a result within a variation: whether that is closed before anything else ends a game.
    fn variation_goes_on(&mut self) -> bool {
        let (mut ahead, mut depth) = (self.lexer.clone(), 0usize);
        let goes_on = loop {
            match ahead.next() {
                Token::Open => depth += 1,
                Token::Close if depth == 0 => break true,
                Token::Close => depth -= 1,
                Token::Number if depth == 0 && is_first_move(ahead.text, ahead.start) => {
                    break false;
                }
                Token::Result(_) | Token::Tag | Token::UnclosedComment | Token::End => break false,
                _ => {}
            }
        };
        self.lexer.horizon = ahead.horizon.max(ahead.at);
        goes_on
    }

    /// For movetext with no result: the tags promise one, or the next game's touch the last word.
    #[cold]
    fn check_unfinished(&mut self) {
        let (text, end) = (self.lexer.text, self.lexer.at);
        let is_overrun = text.get(end) == Some(&b'[') && text[end - 1].is_ascii_graphic();
        let has_other_fault = self.game.error.is_some() && !self.error_is_in_variation
            || !self.replay.line.suspended.is_empty();
        if (is_overrun || self.game.tags.find("Result").is_some()) && !has_other_fault {
            let space = text[..end].trim_ascii_end().iter().rposition(u8::is_ascii_whitespace);
            self.notice(space.map_or(0, |space| space + 1), Cause::Unfinished);
        }
    }

    #[inline]
    fn starts_over(&self, at: usize, untagged: bool) -> bool {
        let text = self.lexer.text;
        is_first_move(text, at)
            && (follows_empty_line(text, at) || untagged && begins_line(text, at))
    }

    /// The next token that is not a comment or a blemish, and where it begins.
    pub(super) fn peek_past_comments(&mut self) -> (Token<'t>, usize) {
        let mut ahead = self.lexer.clone();
        let token = std::iter::repeat_with(|| ahead.next())
            .find(|token| !matches!(token, Token::Comment(_)) && !token.is_blemish());
        self.lexer.horizon = ahead.horizon.max(ahead.at);
        (token.unwrap_or(Token::End), ahead.start)
    }

    /// Comments after the result belong to this game, unless an empty line sets them apart as the
    /// opening words of a game without tags.
    fn read_trailer(&mut self, result: GameResult) {
        let text = self.lexer.text;
        // A result written twice is no second game.
        if let Some(twice) = text[self.lexer.at..]
            .strip_prefix(b" ")
            .and_then(|rest| rest.strip_prefix(result.as_str().as_bytes()))
            && result != GameResult::Unknown
        {
            self.lexer.at = text.len() - twice.len();
        }
        // Nearly always the next game's tags follow at once.
        if let [b'\n', b'\n', b'[', b'E', ..] = text[self.lexer.at..] {
            return self.lexer.at += 2;
        }
        let (following, end) = self.peek_past_comments();
        let untagged_follows = !matches!(following, Token::Tag | Token::End);
        while self.lexer.at < end {
            let (token, at) = (self.lexer.next(), self.lexer.start);
            match token {
                Token::Comment(_)
                    if untagged_follows && follows_empty_line(text, at) || self.is_json(at) =>
                {
                    return self.lexer.at = at;
                }
                Token::Comment(comment) if self.live => self.replay.line.comment(comment),
                _ if token.is_blemish() => self.pass_over(token),
                _ => {}
            }
        }
        self.lexer.at = end;
    }

    /// Whether JSON begins the line at `at`.
    fn is_json(&self, at: usize) -> bool {
        begins_line(self.lexer.text, at) && opens_value(self.lexer.text, at)
    }
}
