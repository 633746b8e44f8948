//! The moves of a game, up to the next game.

use super::Parser;
use crate::pgn::lexer::{Comment, Token};
use crate::pgn::tags::Tag;
use crate::pgn::text::{is_line_end, line_end};
use crate::pgn::{Cause, GameResult};

impl<'t> Parser<'t> {
    /// Reads up to the next game. Returns the result that ended the movetext, and its place.
    pub(super) fn read_moves(&mut self, first: Token<'t>) -> Option<(usize, GameResult)> {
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
