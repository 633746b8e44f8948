//! Comments: where one ends, and the text that it holds.

use memchr::{memchr, memchr_iter, memchr2, memrchr_iter};

use super::boundary::{first_start, is_first_move};
use super::tag::{Tag, tag_line};
use crate::text::{
    SIGHT, begins_line, decode, follows_empty_line, line_end, line_start, skip_space, within_sight,
};
use crate::values::GameResult;
use chess::Notation;

/// Braces cannot hold a `}`. So it is written as the command `[%chr 125]`, and likewise any other
/// character that would mislead a reader.
const ESCAPE: &str = "[%chr ";

/// With its opening brace or semicolon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comment<'t>(pub(crate) &'t [u8]);

impl<'t> Comment<'t> {
    #[inline]
    pub fn text(self) -> &'t [u8] {
        &self.0[1..]
    }

    /// A result inside a variation, which is kept as a comment. `at` is past the start of the text.
    pub(super) fn of_token(text: &'t [u8], at: usize, end: usize) -> Self {
        Self(&text[at - 1..end])
    }

    /// After a semicolon, rather than in braces.
    fn is_rest_of_line(self) -> bool {
        self.0[0] == b';'
    }

    /// Whether it ends among the moves of a game that begins in it, as if its own `}` had been lost.
    pub(super) fn holds_game(self) -> bool {
        let has_moves =
            |at| memchr_iter(b'1', &self.0[at..]).any(|one| is_first_move(self.0, at + one));
        tag_sections(self.0, 1, self.0.len()).next().is_some_and(has_moves)
            && !GameResult::ends(self.0)
    }

    /// Whether it holds a move and then a `{`, as it would if its own `}` had been lost.
    pub(super) fn runs_on(self) -> bool {
        let Some(brace) = memchr(b'{', self.text()).filter(|_| !self.is_rest_of_line()) else {
            return false;
        };
        let mut words = self.text()[..brace].rsplit(|&byte| byte <= b' ' || b".()".contains(&byte));
        let last = words.find(|word| word.first().is_some_and(|&byte| byte != b'$'));
        last.is_some_and(|word| Notation::parse(word).is_some())
    }
}

pub enum End {
    /// At its `}`.
    Closed(usize),
    /// At the next game, or at the end of the text.
    Unclosed(usize),
}

/// How the comment whose text begins at `from` ends, and how far the search had to look.
///
/// A comment may hold lines that look like the start of a game. It is taken as unclosed, and those
/// lines as the next game, only if the `}` that would end it is missing, plainly belongs to
/// something else, or comes after several games.
pub fn brace_end(text: &[u8], mut from: usize) -> (End, usize) {
    loop {
        let brace = memchr2(b'{', b'}', &text[from..]).map_or(text.len(), |length| from + length);
        let closes = text.get(brace) == Some(&b'}');
        if closes
            && !is_in_tag(text, from, brace)
            && tag_sections(text, from, brace).nth(1).is_none()
        {
            return (End::Closed(brace), brace);
        }
        match first_start(text, from, brace) {
            Some(next_game) => return (End::Unclosed(next_game), brace),
            None if closes => return (End::Closed(brace), brace),
            None if brace == text.len() => return (End::Unclosed(brace), brace),
            None => from = brace + 1,
        }
    }
}

/// Where tags begin in `from..to` as a game's do in a file: after a result or an empty line.
fn tag_sections(text: &[u8], from: usize, to: usize) -> impl Iterator<Item = usize> {
    memchr_iter(b'[', &text[from..to]).map(move |at| from + at).filter(move |&at| {
        let before = &text[from..at];
        before.last().is_some_and(|&byte| byte == b'\n' || byte == b'\r')
            && (follows_empty_line(before, before.len()) || GameResult::ends(before))
            && tag_line(within_sight(text, at), at).is_some()
    })
}

/// Whether `at` is within a tag that begins at `from` or later.
fn is_in_tag(text: &[u8], from: usize, at: usize) -> bool {
    let from = from.max(at.saturating_sub(SIGHT));
    let line = from + line_start(&text[from..at], at - from);
    memchr(b'"', &text[line..at]).is_some()
        && memrchr_iter(b'[', &text[line..at]).any(|bracket| {
            Tag::parse(within_sight(text, at), line + bracket).is_some_and(|(_, end)| end > at)
        })
}

/// Where the comment ends whose semicolon is at `at`: with its line, unless a cut file was continued
/// there by the tags of another.
pub fn semicolon_end(text: &[u8], at: usize) -> usize {
    let end = line_end(text, at);
    let glued = || {
        let start = at + memchr::memmem::rfind(&text[at..end], b"[Event \"")?;
        Tag::parse(&text[..end], start).filter(|tag| tag.1 == end && !begins_line(text, at))?;
        let text = within_sight(text, end);
        Tag::opening(text, skip_space(text, end)).filter(|next| next.0 != b"Event").map(|_| start)
    };
    text[..end].ends_with(b"\"]").then(glued).flatten().unwrap_or(end)
}

/// Whether `written`, braces included, is read as one comment with no fault, whatever follows it.
pub fn reads_as_one_comment(written: &str) -> bool {
    let comment = Comment(&written.as_bytes()[..written.len() - 1]);
    // These would complete a tag, and a game on one line.
    let ends_in_place = |following: &&str| {
        let (end, _) = brace_end([written, following].concat().as_bytes(), 1);
        matches!(end, End::Closed(end) if end + 1 == written.len())
    };
    [" \"]\n[A \"\"]", " *"].iter().all(ends_in_place)
        && !comment.runs_on()
        && !comment.holds_game()
}

/// The command that stands for `symbol` in a comment.
pub fn escape_of(symbol: char) -> String {
    format!("{ESCAPE}{}]", u32::from(symbol))
}

/// Whether `text` begins like such a command.
pub fn is_escape(text: &str) -> bool {
    text.starts_with(ESCAPE)
}

fn unescaped(text: &str) -> String {
    let mut pieces = text.split(ESCAPE);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']').map(|(code, rest)| (code.parse::<u8>(), rest)) {
            Some((Ok(code @ ..128), rest)) => {
                plain.extend([char::from(code)].into_iter().chain(rest.chars()))
            }
            _ => plain.extend([ESCAPE, piece]),
        }
    }
    plain
}

/// Several comments on one move as one text. A run of semicolon comments keeps its lines.
pub fn join_comments<'t>(comments: impl Iterator<Item = Comment<'t>>) -> String {
    let (mut joined, mut after_line) = (String::new(), false);
    for comment in comments {
        let (text, rest_of_line) = (decode(comment.text()), comment.is_rest_of_line());
        let text =
            if rest_of_line { text.strip_prefix(' ').unwrap_or(&text) } else { text.trim_ascii() };
        if rest_of_line && after_line {
            joined.push('\n');
        } else if !joined.is_empty() && !text.is_empty() {
            joined.push(' ');
        }
        joined += text;
        after_line = rest_of_line;
    }
    if joined.contains('\r') {
        joined = joined.replace("\r\n", "\n").replace('\r', "\n");
    }
    if joined.trim_ascii().len() < joined.len() {
        joined = joined.trim_ascii().into();
    }
    if joined.as_bytes().windows(3).any(|three| three == b"chr") {
        unescaped(&joined)
    } else {
        joined
    }
}
