//! A game's text with some kinds of token taken out, and all else as it was.

use super::lexer::{Lexer, Token};
use super::parser::Parser;
use super::words::Word;
use crate::text::{decode, is_line_end};
use crate::values::GameResult;

/// What to take out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strip {
    pub comments: bool,
    pub nags: bool,
    pub variations: bool,
}

/// Whether a result ends the text, but for comments after it.
#[inline]
pub fn ends_with_result(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    if GameResult::ends(text) && memchr::memchr(b';', text).is_none() {
        return true;
    } else if !text.iter().any(|byte| !byte.is_ascii() || b"};/:*-".contains(byte)) {
        return false;
    }
    let (mut lexer, mut is_ended) = (Lexer::new(text), false);
    lexer.at = Parser::movetext_start(text);
    loop {
        match lexer.next() {
            Token::End | Token::Tag => return is_ended,
            Token::Comment(_) => {}
            token if token.is_blemish() => {}
            token => is_ended = matches!(token, Token::Result(_)),
        }
    }
}

/// Whether a game has no movetext but comments, so that the tags of another would join its own.
pub fn ends_within_tags(text: &[u8]) -> bool {
    let mut lexer = Lexer { at: Parser::movetext_start(text), ..Lexer::new(text) };
    let is_empty = |token: &Token| matches!(token, Token::Comment(_)) || token.is_blemish();
    std::iter::repeat_with(|| lexer.next()).find(|token| !is_empty(token)) == Some(Token::End)
}

/// How much of a word is left without its annotation symbols.
fn unannotated(word: &[u8]) -> usize {
    let nags = |word: &[u8]| match Word::parse_in_any_game(&decode(word)) {
        Some(Word::Annotated(notation, nags)) => Some((notation.is_some(), nags.len())),
        Some(Word::LoneN) => Some((false, 1)),
        _ => None,
    };
    match nags(word) {
        Some((false, _)) => 0,
        Some((true, 1..)) => (1..word.len())
            .rfind(|&end| nags(&word[..end]) == Some((true, 0)))
            .unwrap_or(word.len()),
        _ => word.len(),
    }
}

/// Appends the text of one good game.
pub fn stripped(text: &[u8], strip: Strip, out: &mut Vec<u8>) {
    let (mut lexer, begun) = (Lexer::new(text), out.len());
    let (mut depth, mut done, mut last) = (0usize, 0, Token::End);
    // The white space before the first token to be dropped since the last one kept.
    let mut gap: Option<&[u8]> = None;
    loop {
        let token = lexer.next();
        if token == Token::Tag {
            lexer.at = super::tag::Tag::written(text, lexer.start).len().max(1) + lexer.start;
        }
        let (space, mut word) = (&text[done..lexer.start], lexer.token());
        done = lexer.at;
        depth += usize::from(token == Token::Open);
        let is_dropped = match token {
            Token::End => return,
            _ if strip.variations && depth > 0 => true,
            Token::Comment(_) => strip.comments,
            Token::Nag(_) => strip.nags,
            Token::Word if strip.nags => {
                word = &word[..unannotated(word)];
                word.is_empty()
            }
            // Black's move needs no number once it follows White's at once.
            Token::Number => gap.is_some() && last == Token::Word && word.ends_with(b"..."),
            _ => false,
        };
        depth = depth.saturating_sub(usize::from(token == Token::Close));
        let breaks_line = |space: &[u8]| space.iter().any(|&byte| is_line_end(byte));
        if is_dropped {
            gap = gap.filter(|gap| breaks_line(gap) || !breaks_line(space)).or(Some(space));
            continue;
        }
        out.extend_from_slice(match gap.take() {
            Some(_) if out.len() == begun => b"",
            Some(gap) if breaks_line(gap) => gap,
            Some(_) if space.is_empty() && token != Token::Close && last != Token::Open => b" ",
            _ => space,
        });
        out.extend_from_slice(word);
        last = if matches!(token, Token::Nag(_)) { last } else { token };
    }
}
