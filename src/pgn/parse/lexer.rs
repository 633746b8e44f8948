//! Cutting a game's text into tokens. Every byte is white space, an escaped line or part of a token.

use super::comment::{self, Comment, End};
use super::markup;
use super::tag::Tag;
use crate::text::{begins_line, decode, line_end, wide_space};
use crate::values::GameResult;
use base::bytes::{Bytes, find_soon};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'t> {
    /// A move number, or the dots of one.
    Number,
    /// A move, an annotation symbol or rubbish.
    Word,
    Comment(Comment<'t>),
    /// A comment with no end. The lexer goes on at the next game.
    UnclosedComment,
    Nag(u32),
    Open,
    Close,
    Result(GameResult),
    /// The beginning of a tag, which is not consumed.
    Tag,
    /// Bytes that are no text at all, such as the end-of-file mark of DOS.
    Stray,
    /// Emphasis, a comma or the like.
    Decoration,
    /// What a blog or a chat puts around a whole game.
    Wrapper,
    UnopenedComment,
    End,
}

impl Token<'_> {
    /// Whether it is passed over with a notice.
    pub fn is_blemish(self) -> bool {
        matches!(self, Self::Stray | Self::Decoration | Self::Wrapper | Self::UnopenedComment)
    }
}

#[derive(Clone, Debug)]
pub struct Lexer<'t> {
    pub text: &'t [u8],
    /// Where the last token began.
    pub start: usize,
    /// Where the next one is looked for.
    pub at: usize,
    /// How far a search has looked ahead.
    pub horizon: usize,
}

const fn ends_word(byte: u8) -> bool {
    byte <= b' '
        || matches!(
            byte,
            b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'*' | b',' | b'`' | b'<' | b'_'
        )
}

/// The braces, and the `|` between them, which comes free.
#[inline(always)]
pub fn braces(bytes: Bytes) -> u32 {
    bytes.between(b'{', b'}')
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, start: 0, at: 0, horizon: 0 }
    }

    /// The text of the last token.
    pub fn token(&self) -> &'t [u8] {
        &self.text[self.start..self.at]
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    /// For the last token, if it has digits: the move number, and whether it is marked as Black's.
    pub fn number(&self) -> Option<(i64, bool)> {
        let rest = &self.text[self.start..];
        let (side, rest) = rest.split_at(usize::from(matches!(rest[0], b'W' | b'B')));
        let (digits, after) = rest.split_at(rest.iter().take_while(|b| b.is_ascii_digit()).count());
        let after = after.trim_ascii_start();
        let after = after.strip_prefix(b".").unwrap_or(after).trim_ascii_start();
        let dots =
            [".".as_bytes(), "…".as_bytes(), b"\x85"].iter().any(|dots| after.starts_with(dots));
        Some((decode(digits).parse::<u32>().ok()?.into(), dots || side == b"B"))
    }

    /// Whether a move number stands right before the last token.
    pub fn follows_number(&self) -> bool {
        let before = self.text[..self.start].trim_ascii_end();
        let last = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        last.ends_with(b".")
            || last.ends_with("…".as_bytes())
            || last.iter().all(u8::is_ascii_digit)
    }

    #[inline]
    pub fn next(&mut self) -> Token<'t> {
        loop {
            self.start = self.at;
            let Some(&byte) = self.text.get(self.at) else { return Token::End };
            self.at += 1;
            match byte {
                b'{' => return self.comment(),
                b'1'..=b'9' => {
                    while self.byte(self.at).is_ascii_digit() {
                        self.at += 1;
                    }
                    if self.byte(self.at) == b'.' {
                        while self.byte(self.at) == b'.' {
                            self.at += 1;
                        }
                        return Token::Number;
                    }
                }
                b' ' | b'\t'..=b'\r' => continue,
                b'[' if self.is_tag(self.start) => {
                    self.at = self.start;
                    return Token::Tag;
                }
                _ => {}
            }
            if let Some(token) = self.rare(byte) {
                return token;
            }
        }
    }

    /// `None` for white space.
    #[inline(never)]
    fn rare(&mut self, byte: u8) -> Option<Token<'t>> {
        let rest = &self.text[self.start..];
        let run =
            |wanted: fn(u8) -> bool| rest.iter().skip(1).take_while(|&&byte| wanted(byte)).count();
        Some(match byte {
            // A draw offer, and en passant as some magazines write it.
            b'(' if rest.starts_with(b"(=)") => self.close_comment(self.start + 2),
            b'(' if rest.starts_with(b"(e.p.)") => {
                self.at += 5;
                Token::Word
            }
            b'(' => Token::Open,
            b')' => Token::Close,
            b'}' => Token::UnopenedComment,
            b',' => Token::Decoration,
            b'[' | b'<' | b'`' if let Some(length) = markup::wrapper(self.text, self.start) => {
                self.at = self.start + length;
                Token::Wrapper
            }
            b'*' | b'`' | b'_' | b'>' | b'-' | b'='
                if let Some(length) = markup::decoration(self.text, self.start) =>
            {
                self.at = self.start + length;
                Token::Decoration
            }
            b'*' => Token::Result(GameResult::Unknown),
            b'W' | b'B' | b'0' if let Some(length) = odd_number(rest) => {
                self.at = self.start + length;
                Token::Number
            }
            b';' => {
                self.at = comment::semicolon_end(self.text, self.start);
                Token::Comment(Comment(self.token()))
            }
            b'%' if begins_line(self.text, self.start) => {
                self.at = line_end(self.text, self.start);
                return None;
            }
            b'$' => {
                self.at += run(|byte| byte.is_ascii_digit());
                decode(&self.token()[1..]).parse().map_or(Token::Word, Token::Nag)
            }
            b'.' => {
                self.at += run(|byte| byte == b'.');
                Token::Number
            }
            _ if byte < b' '
                || byte == 0xFF
                    && rest.get(1).is_none_or(|&next| next == 0xFF || ends_word(next)) =>
            {
                self.at += run(|byte| byte == 0xFF || byte < b' ' && !byte.is_ascii_whitespace());
                Token::Stray
            }
            _ if let Some(length) = wide_space(rest) => {
                self.at = self.start + length;
                return None;
            }
            _ => self.word(),
        })
    }

    fn word(&mut self) -> Token<'t> {
        let rest = &self.text[self.start..];
        if let Some((result, length)) = result(rest) {
            self.at = self.start + length;
            return Token::Result(result);
        }
        if let Some(length) = wide_number(rest) {
            self.at = self.start + length;
            return Token::Number;
        }
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        for ellipsis in ["…".as_bytes(), b"\x85"] {
            if rest[digits..].starts_with(ellipsis) {
                self.at = self.start + digits + ellipsis.len();
                return Token::Number;
            }
        }
        while !ends_word(self.byte(self.at)) && !self.is_wide_space_in_word() {
            self.at += 1;
        }
        let ends_move = |&length: &usize| b"12345678+#!?O0QRBN".contains(&rest[length - 1]);
        let mut lengths =
            (2..self.token().len().min(12)).filter(|&at| !rest[at].is_ascii_alphabetic());
        if let Some(length) = lengths.find(|at| ends_move(at) && result(&rest[*at..]).is_some()) {
            self.at = self.start + length;
        }
        // The parentheses of `e8(Q)` open no variation.
        if let ([.., b'1' | b'8'], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) =
            (self.token(), &self.text[self.at..])
        {
            self.at += 3;
        }
        if rest[0] != b'0' && digits == self.token().len() { Token::Number } else { Token::Word }
    }

    /// A lone A0 is Latin-1's no-break space, unless it continues a character in UTF-8.
    fn is_wide_space_in_word(&self) -> bool {
        let byte = self.byte(self.at);
        byte >= 0xA0
            && wide_space(&self.text[self.at..]).is_some()
            && (byte != 0xA0 || self.byte(self.at - 1).is_ascii())
    }

    /// Something that sets out to be a tag, whether or not it turns out well formed.
    #[inline]
    fn is_tag(&self, at: usize) -> bool {
        Tag::opening(self.text, at).is_some()
            || self.byte(at + 1).is_ascii_alphabetic()
                && begins_line(self.text, at)
                && markup::wrapper(self.text, at).is_none()
    }

    #[inline]
    fn comment(&mut self) -> Token<'t> {
        let rest = &self.text[self.at..];
        match find_soon(rest, braces) {
            Some(length) if rest[length] == b'}' => self.close_comment(self.at + length),
            _ => self.long_comment(),
        }
    }

    #[inline]
    fn close_comment(&mut self, brace: usize) -> Token<'t> {
        self.at = brace + 1;
        Token::Comment(Comment(&self.text[self.start..brace]))
    }

    #[inline(never)]
    fn long_comment(&mut self) -> Token<'t> {
        let (end, horizon) = comment::brace_end(self.text, self.at);
        self.horizon = self.horizon.max(horizon);
        match end {
            End::Closed(brace) => self.close_comment(brace),
            End::Unclosed(next_game) => {
                self.at = next_game;
                Token::UnclosedComment
            }
        }
    }
}

/// The result that is the first word of `text`, and its length with any full stop. The first move of
/// another game may touch it.
fn result(text: &[u8]) -> Option<(GameResult, usize)> {
    let (result, length) = GameResult::leading(text)?;
    let length = length + usize::from(matches!(text[length..], [b'.' | b'!', ..]));
    match &text[length..] {
        [] | [b'1', b'.', ..] => Some((result, length)),
        rest => (ends_word(rest[0]) || rest[0] == 0xFF || wide_space(rest).is_some())
            .then_some((result, length)),
    }
}

/// The length of a move number as Chinese keyboards type it, such as `１．` or `1、`.
fn wide_number(text: &[u8]) -> Option<usize> {
    let digit = |at: usize| match text[at..] {
        [b'0'..=b'9', ..] => Some(at + 1),
        [0xEF, 0xBC, 0x90..=0x99, ..] => Some(at + 3),
        _ => None,
    };
    let digits = std::iter::successors(digit(0), |&at| digit(at)).last()?;
    let dot =
        [".", "．", "、"].into_iter().find(|dot| text[digits..].starts_with(dot.as_bytes()))?;
    Some(digits + dot.len()).filter(|&end| !text[..end].is_ascii() && digit(end).is_none())
}

/// The length of a move number such as `W1.`, `B1.` or `0.`, but not of the score `0.5`.
fn odd_number(text: &[u8]) -> Option<usize> {
    let digits = 1 + text[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let dots = text[digits..].iter().take_while(|&&byte| byte == b'.').count();
    let is_number = if text[0] == b'0' { !text.starts_with(b"0.5") } else { digits > 1 };
    (is_number && dots > 0).then_some(digits + dots)
}
