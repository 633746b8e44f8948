//! Cutting a game's text into tokens. Every byte is white space, an escaped line or part of a token.

use memchr::{memchr2, memchr3};

use super::GameResult;
use super::tags::Tag;
use super::text::{count_lines, decode, is_line_end, line_end, line_start, wide_space};
use crate::bytes::{Bytes, find_soon};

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
    End,
}

/// With its opening brace or semicolon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comment<'t>(&'t [u8]);

impl<'t> Comment<'t> {
    #[inline(always)]
    pub fn text(self) -> &'t [u8] {
        &self.0[1..]
    }

    /// A result inside a variation, which is kept as a comment. `at` is past the start of the text.
    pub fn of_token(text: &'t [u8], at: usize, end: usize) -> Self {
        Self(&text[at - 1..end])
    }

    /// After a semicolon, rather than in braces.
    pub fn is_rest_of_line(self) -> bool {
        self.0[0] == b';'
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
    byte <= b' ' || matches!(byte, b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'*')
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

    /// Whether only blanks or a byte-order mark precede `at` on its line.
    pub fn begins_line(&self, at: usize) -> bool {
        let before = &self.text[..at];
        let before = before.strip_suffix(b"\xEF\xBB\xBF").unwrap_or(before);
        before
            .iter()
            .rev()
            .find(|&&byte| byte != b' ' && byte != b'\t')
            .is_none_or(|&byte| is_line_end(byte))
    }

    /// Whether an empty line comes right before `at`.
    pub fn follows_empty_line(&self, at: usize) -> bool {
        count_lines(&self.text[self.text[..at].trim_ascii_end().len()..at]) > 1
    }

    /// Whether `1.` stands at `at`, as opposed to `1...` or `12.`.
    pub fn is_first_move(&self, at: usize) -> bool {
        self.text[at..].strip_prefix(b"1.").is_some_and(|rest| {
            let rest = rest.trim_ascii_start();
            !rest.starts_with(b".") && !rest.starts_with("…".as_bytes())
        })
    }

    // The next four take the commonest tokens when white space follows them, without a loop whose
    // length the processor would mispredict. What they decline is left for `next`.

    /// The word that begins at the next byte, not yet consumed.
    #[inline(always)]
    pub fn short_word(&self) -> Option<&'t [u8]> {
        let bytes = self.text.get(self.at..)?.first_chunk::<16>()?;
        let length = Bytes::new(bytes).between(0, b' ').trailing_zeros() as usize;
        bytes.get(..length).filter(|_| bytes[0] >= b'A')
    }

    /// Consumes `length` bytes and one space or LF.
    #[inline(always)]
    pub fn consume(&mut self, length: usize) {
        self.at += length;
        if matches!(self.byte(self.at), b' ' | b'\n') {
            self.at += 1;
        }
    }

    #[inline(always)]
    pub fn short_comment(&mut self) -> Option<Comment<'t>> {
        let rest = self.text.get(self.at..).filter(|rest| rest.first() == Some(&b'{'))?;
        // A branch on the length of Lichess's clocks lets the processor run on before it has searched.
        if let Some([b'{', inside @ .., b'}']) = rest.first_chunk::<18>()
            && Bytes::new(inside).equal(b'}') | Bytes::new(inside).between(0, b'\r') == 0
        {
            self.consume(18);
            return Some(Comment(&rest[..17]));
        }
        let length = find_soon(rest, b'}').filter(|&at| rest[at] == b'}')?;
        self.consume(length + 1);
        Some(Comment(&rest[..length]))
    }

    /// Consumes a move number if it is that of `ply`, counted from 0, but never `1.`, which may
    /// begin another game.
    #[inline(always)]
    pub fn expected_number(&mut self, ply: u64) {
        let digit = |byte: &u8| u64::from(byte - b'0');
        let (number, rest, length) = match self.text.get(self.at..).unwrap_or_default() {
            [tens @ b'1'..=b'9', units @ b'0'..=b'9', b'.', rest @ ..] => {
                (10 * digit(tens) + digit(units), rest, 3)
            }
            [units @ b'1'..=b'9', b'.', rest @ ..] => (digit(units), rest, 2),
            _ => return,
        };
        let (black, length) = match rest {
            [b' ', b'A'..=b'z', ..] => (0, length + 1),
            [b'.', b'.', b' ', ..] => (1, length + 3),
            [b'A'..=b'z', ..] => (0, length),
            _ => return,
        };
        if 2 * (number - 1) + black == ply && ply != 0 {
            self.at += length;
        }
    }

    /// For the last token, if it has digits: the move number, and whether dots mark it as Black's.
    pub fn number(&self) -> Option<(u64, bool)> {
        let digits = self.token().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let after = &self.text[self.start + digits..];
        let after = after.strip_prefix(b".").unwrap_or(after).trim_ascii_start();
        let black =
            [".".as_bytes(), "…".as_bytes(), b"\x85"].iter().any(|dots| after.starts_with(dots));
        Some((decode(&self.token()[..digits]).parse::<u32>().ok()?.into(), black))
    }

    #[inline(always)]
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
            b'*' => Token::Result(GameResult::Unknown),
            b';' => {
                self.at = line_end(self.text, self.start);
                Token::Comment(Comment(self.token()))
            }
            b'%' if self.begins_line(self.start) => {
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
        let digits =
            self.text[self.start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        for ellipsis in ["…".as_bytes(), b"\x85"] {
            if self.text[self.start + digits..].starts_with(ellipsis) {
                self.at = self.start + digits + ellipsis.len();
                return Token::Number;
            }
        }
        while !ends_word(self.byte(self.at)) && !self.is_wide_space_in_word() {
            self.at += 1;
        }
        if let [_, .., b'#' | b'+', b'1', b'-', b'0'] | [_, .., b'#' | b'+', b'0', b'-', b'1'] =
            self.token()
        {
            self.at -= 3;
        }
        if self.token() == b"1/2" && self.text[self.at..].starts_with(b" - 1/2") {
            self.at += 6;
            return Token::Result(GameResult::Draw);
        }
        // The parentheses of `e8(Q)` open no variation.
        if let ([.., b'1' | b'8'], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) =
            (self.token(), &self.text[self.at..])
        {
            self.at += 3;
        }
        match self.token() {
            [b'1'..=b'9', ..] if digits == self.token().len() => Token::Number,
            [b'A'..=b'z', ..] => Token::Word,
            token => GameResult::parse(&decode(token)).map_or(Token::Word, Token::Result),
        }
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
        self.byte(at + 1).is_ascii_alphabetic() && self.begins_line(at)
            || Tag::opening(self.text, at).is_some()
    }

    #[inline(always)]
    fn comment(&mut self) -> Token<'t> {
        let rest = &self.text[self.at..];
        match find_soon(rest, b'}') {
            Some(length) if rest[length] == b'}' => self.close_comment(self.at + length),
            _ => self.long_comment(),
        }
    }

    #[inline(always)]
    fn close_comment(&mut self, brace: usize) -> Token<'t> {
        self.at = brace + 1;
        Token::Comment(Comment(&self.text[self.start..brace]))
    }

    /// A comment may hold lines that look like the start of a game. It is taken as unclosed, and those lines as the
    /// next game, only if the `}` that would end it is missing or plainly belongs to something else.
    #[inline(never)]
    fn long_comment(&mut self) -> Token<'t> {
        let text = self.text;
        let mut at = self.at;
        while let Some(length) = memchr3(b'}', b'\n', b'\r', &text[at..]) {
            if text[at + length] == b'}' {
                return self.close_comment(at + length);
            }
            at = text.len() - text[at + length..].trim_ascii_start().len();
            if self.is_first_move(at) && self.follows_empty_line(at) || tag_line(text, at).is_some()
            {
                let brace =
                    memchr2(b'{', b'}', &text[at..]).map_or(text.len(), |length| at + length);
                let in_tag = || {
                    let line = &text[line_start(text, brace)..line_end(text, brace)];
                    tag_line(line, 0).is_some_and(|end| line_start(text, brace) + end > brace)
                };
                self.horizon = self.horizon.max(line_end(text, brace));
                if self.byte(brace) == b'}' && !in_tag() {
                    return self.close_comment(brace);
                }
                self.at = at;
                return Token::UnclosedComment;
            }
        }
        (self.at, self.horizon) = (text.len(), text.len());
        Token::UnclosedComment
    }
}

/// The end of the well-formed tag that begins the line at `at`, if there is one.
pub fn tag_line(text: &[u8], at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&text[at..]).trim_ascii_start();
    rest.starts_with(b"[").then(|| Tag::parse(text, text.len() - rest.len()))?.map(|(_, end)| end)
}
