//! Where a game begins, in text whose tokens cannot be trusted: after a comment that was never
//! closed, or in a game past the size limit.

use super::tag::Tag;
use crate::text::{begins_line, follows_empty_line, line_end, skip_space, within_sight};
use crate::values::GameResult;

/// Whether `1.` or `W1.` stands at `at`, as opposed to `1...` or `12.`.
pub fn is_first_move(text: &[u8], at: usize) -> bool {
    let rest = text[at..].strip_prefix(b"W").unwrap_or(&text[at..]);
    rest.strip_prefix(b"1.").or_else(|| rest.strip_prefix(b"1 .")).is_some_and(|rest| {
        let rest = rest.trim_ascii_start();
        !rest.starts_with(b".") && !rest.starts_with("…".as_bytes())
    })
}

/// A tag that begins a line, or one within a line that more of a game follows.
fn opens_tags(text: &[u8], at: usize) -> bool {
    let text = within_sight(text, at);
    let Some((_, end)) = Tag::parse(text, at) else { return false };
    let next = skip_space(text, end);
    begins_line(text, at) || Tag::opening(text, next).is_some() || is_first_move(text, next)
}

/// A first move after a result or an empty line, or at the start of a line that ends with a result.
fn opens_moves(text: &[u8], at: usize) -> bool {
    let text = within_sight(text, at);
    at > 0
        && text[at - 1].is_ascii_whitespace()
        && is_first_move(text, at)
        && (GameResult::ends(&text[..at])
            || follows_empty_line(text, at)
            || begins_line(text, at) && GameResult::ends(&text[..line_end(text, at)]))
}

/// The places in `from..to` that look like the start of a game, or of a tag or the moves of one.
fn starts(text: &[u8], from: usize, to: usize) -> impl Iterator<Item = usize> {
    let places = memchr::memchr3_iter(b'[', b'1', b'W', &text[from..to]).map(move |at| from + at);
    places.filter(|&at| if text[at] == b'[' { opens_tags(text, at) } else { opens_moves(text, at) })
}

pub fn first_start(text: &[u8], from: usize, to: usize) -> Option<usize> {
    starts(text, from, to).next()
}

/// The start of the next game, in a text that begins within some game, perhaps among its tags.
pub fn next_game_start(text: &[u8]) -> Option<usize> {
    starts(text, text.len().min(1), text.len())
        .find(|&at| !text[..at].trim_ascii_end().ends_with(b"\"]"))
}

/// Whether a line begins like a game, but for any marks before it.
pub fn begins_game(line: &[u8]) -> bool {
    let marks = line.iter().take_while(|&&byte| byte != b'[' && !byte.is_ascii_alphanumeric());
    let line = &line[marks.count()..];
    let first_move = line.strip_prefix(b"1.").map(<[u8]>::trim_ascii_start);
    Tag::opening(line, 0).is_some()
        || matches!(first_move, Some([b'a'..=b'h' | b'N', b'a'..=b'h' | b'1'..=b'8', ..]))
}
