//! The syntax of one tag, sound or damaged.

use std::borrow::Cow;

use crate::text::{BYTE_ORDER_MARK, decode, is_line_end, line_end, wide_space, within_sight};
use base::bytes::{Bytes, find_soon};

/// One `[Name "value"]`, with the value still escaped.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'t> {
    pub name: &'t [u8],
    raw: &'t [u8],
    /// Where the `[` is in the game's text. For a tag that was given apart, far past its end.
    pub at: usize,
}

/// What stands where a tag should, and is not one.
pub struct Damaged<'t> {
    /// The tag that was meant, if that is plain.
    pub meant: Option<Tag<'t>>,
    pub end: usize,
    /// Whether it stops without a `]`.
    pub is_open: bool,
    /// Whether another tag begins at `end`, on the same line.
    pub is_overrun: bool,
}

/// The standard lets any white space stand between the parts of a tag.
fn skip_gap(text: &[u8], mut at: usize) -> usize {
    let text = within_sight(text, at);
    while let Some(rest @ [byte, ..]) = text.get(at..)
        && let Some(length) = byte.is_ascii_whitespace().then_some(1).or_else(|| wide_space(rest))
    {
        at += length;
    }
    at
}

/// The length of the double quote that `text` begins with: straight, or curled in UTF-8 or
/// Windows-1252.
fn quote(text: &[u8]) -> Option<usize> {
    match text {
        [b'"' | 0x84 | 0x93 | 0x94, ..] => Some(1),
        [0xC2, 0xAB | 0xBB, ..] => Some(2),
        [0xE2, 0x80, 0x9C..=0x9F, ..] => Some(3),
        _ => None,
    }
}

/// `text` without the quote that ends it, if one does.
fn before_quote(text: &[u8]) -> Option<&[u8]> {
    let ending = |&length: &usize| {
        text.len() >= length && quote(&text[text.len() - length..]) == Some(length)
    };
    let rest = &text[..text.len() - [3, 2, 1].into_iter().find(ending)?];
    // One byte of Windows-1252 can also be the end of a character in UTF-8.
    let splits_character = text[rest.len()] & 0xC0 == 0x80 && std::str::from_utf8(text).is_ok();
    (!splits_character).then_some(rest)
}

/// How many bytes at the start of `text` can be a name.
fn name_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let rest @ [byte, ..] = &text[length..]
        && length < 255
        && *byte > b'%'
        && !matches!(byte, b'[' | b']' | b'{' | b'}')
        && quote(rest).or_else(|| wide_space(rest)).is_none()
    {
        let first = rest[..rest.len().min(4)].utf8_chunks().next();
        length += first.and_then(|chunk| chunk.valid().chars().next()).map_or(1, char::len_utf8);
    }
    length
}

/// How many ASCII letters follow the first byte.
#[inline(always)]
fn plain_name_length(bytes: &[u8; 16]) -> usize {
    let letters = Bytes::new(bytes).between(b'a', b'z') | Bytes::new(bytes).between(b'A', b'Z');
    (letters >> 1).trailing_ones() as usize
}

/// `FEN:` and `FEN=` are the name `FEN`.
fn without_separator(name: &[u8]) -> &[u8] {
    match name {
        [bare @ .., b':' | b'='] => bare,
        name => name,
    }
}

impl<'t> Tag<'t> {
    /// The first place of tags that are in no text, and so have nothing escaped.
    const APART: usize = usize::MAX / 2;

    #[inline]
    pub fn given(name: &'t [u8], value: &'t [u8]) -> Self {
        Self { name, raw: value, at: Self::APART }
    }

    pub fn all_given(tags: &'t [(String, String)]) -> impl Iterator<Item = Self> {
        tags.iter().map(|(name, value)| Self::given(name.as_bytes(), value.as_bytes()))
    }

    #[inline]
    pub fn is_given(&self) -> bool {
        self.at >= Self::APART
    }

    /// For `[Name "` at `at`: the name, and where the value begins.
    #[inline]
    pub fn opening(text: &'t [u8], at: usize) -> Option<(&'t [u8], usize)> {
        if let Some(bytes @ [b'[', ..]) = text[at..].first_chunk::<16>() {
            let end = 1 + plain_name_length(bytes);
            if end > 1 && text[at + end..].starts_with(b" \"") {
                return Some((&bytes[1..end], at + end + 2));
            }
        }
        Self::any_opening(text, at)
    }

    #[inline(never)]
    fn any_opening(text: &'t [u8], at: usize) -> Option<(&'t [u8], usize)> {
        text.get(at).filter(|&&byte| byte == b'[')?;
        let start = skip_gap(text, at + 1);
        let end = start + name_length(&text[start..]);
        let (name, opener) = (without_separator(&text[start..end]), skip_gap(text, end));
        let length = quote(&text[opener..]).filter(|_| !name.is_empty())?;
        Some((name, opener + length))
    }

    /// As [`Self::parse`], for a tag that is exactly as programs write one, with a short name and value.
    #[inline(always)]
    pub fn parse_plain(text: &'t [u8], at: usize) -> Option<(Self, usize)> {
        let bytes @ [b'[', ..] = text.get(at..)?.first_chunk::<96>()? else { return None };
        let length = plain_name_length(bytes.first_chunk()?) % 16;
        let (name, rest) = bytes[1..].split_at(length);
        let value = rest.strip_prefix(b" \"").filter(|_| length > 0)?;
        let end = find_soon(value, |bytes| bytes.equal(b'"') | bytes.equal(b'\\'))?;
        let tag = Self { name, raw: &value[..end], at };
        value[end..].starts_with(b"\"]").then_some((tag, at + length + end + 5))
    }

    /// The tag at `at`, and where it ends.
    pub fn parse(text: &'t [u8], at: usize) -> Option<(Self, usize)> {
        let (name, start) = Self::opening(text, at)?;
        let (value_end, end) = if text[start - 1] == b'"' {
            Self::straight_end(text, start)?
        } else {
            Self::curled_end(text, start)?
        };
        Some((Self { name, raw: &text[start..value_end], at }, end))
    }

    /// Where the value and the tag end. Exporters leave quotes and backslashes unescaped. So a value
    /// ends at the first unescaped quote before a `]`, and where the line has no such thing, at an
    /// escaped one. It never runs on into another tag.
    fn straight_end(text: &[u8], start: usize) -> Option<(usize, usize)> {
        let (mut next, mut escaped_end) = (start, None);
        while let Some(length) = memchr::memchr3(b'"', b'\n', b'\r', &text[next..]) {
            let quote = next + length;
            if is_line_end(text[quote]) {
                break;
            }
            let bracket = skip_gap(text, quote + 1);
            let found = (text.get(bracket) == Some(&b']')).then_some((quote, bracket + 1));
            let escaped =
                text[start..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
            let opens_tag = || {
                memchr::memrchr(b'[', &text[next..quote])
                    .and_then(|at| Tag::opening(text, next + at))
                    .is_some_and(|(_, value)| value == quote + 1)
            };
            match found {
                Some(_) if escaped => escaped_end = found,
                Some(_) => return found,
                None if !escaped && opens_tag() => break,
                None => {}
            }
            next = quote + 1;
        }
        escaped_end
    }

    #[cold]
    fn curled_end(text: &[u8], start: usize) -> Option<(usize, usize)> {
        let text = within_sight(text, start);
        for at in memchr::memchr2_iter(b'[', b']', &text[start..line_end(text, start)]) {
            if Tag::opening(text, start + at).is_some() {
                break;
            } else if text[start + at] == b']'
                && let Some(value) = before_quote(text[start..start + at].trim_ascii_end())
            {
                return Some((start + value.len(), start + at + 1));
            }
        }
        None
    }

    /// Whether the tag, which was parsed from `text`, has curled quotes.
    #[inline]
    pub fn is_curled(&self, text: &[u8]) -> bool {
        text[self.raw.as_ptr().addr() - text.as_ptr().addr() - 1] != b'"'
    }

    /// What is at `at`, where [`Self::parse`] finds no tag: up to a `]`, another tag or the line's end.
    #[cold]
    pub fn damaged(text: &'t [u8], at: usize) -> Damaged<'t> {
        let closes =
            |end: usize| text.get(end + 1).is_none_or(|&next| next <= b' ' || next == b'[');
        let stops = |&end: &usize| match text[end] {
            b'[' => Self::opening(text, end).is_some(),
            b']' => closes(end),
            byte => is_line_end(byte),
        };
        let stop = (at + 1..text.len()).find(stops).unwrap_or(text.len());
        let is_open = text.get(stop) != Some(&b']');
        let inner = text[at..stop].strip_prefix(b"[").map(<[u8]>::trim_ascii);
        Damaged {
            meant: inner.and_then(|inner| Self::meant(inner, at, is_open)),
            end: stop + usize::from(!is_open),
            is_open,
            is_overrun: text.get(stop) == Some(&b'['),
        }
    }

    /// The tag in what stands between the brackets, if only a quote or the last bracket is missing,
    /// or the name has several words.
    fn meant(inner: &'t [u8], at: usize, is_open: bool) -> Option<Self> {
        let (name, rest) = inner.split_at(name_length(inner));
        let rest = &rest[skip_gap(rest, 0)..];
        let closed = before_quote(rest);
        let (name, raw) = match (quote(rest), closed) {
            (Some(opener), Some(value)) if opener <= value.len() => (name, &value[opener..]),
            _ if is_open => return None,
            (Some(opener), _) => (name, &rest[opener..]),
            (None, Some(value)) => match memchr::memchr(b'"', value) {
                Some(opener) => {
                    let words = &inner[..inner.len() - rest.len() + opener];
                    (words.trim_ascii_end(), &value[opener + 1..])
                }
                None => (name, value),
            },
            (None, None) => match rest {
                [] => return None,
                [b'\'', value @ .., b'\''] | value => (name, value),
            },
        };
        let name = without_separator(name).trim_ascii_end();
        (1..=255).contains(&name.len()).then_some(Self { name, raw, at })
    }

    /// The tag as written, sound or damaged.
    pub fn written(text: &'t [u8], at: usize) -> &'t [u8] {
        &text[at..Self::parse(text, at).map_or_else(|| Self::damaged(text, at).end, |(_, end)| end)]
    }

    /// The value without decoding or unescaping.
    #[inline]
    pub fn raw(&self) -> &'t [u8] {
        self.raw
    }

    #[inline]
    pub fn value(&self) -> Cow<'t, str> {
        let value = decode(self.raw);
        if self.is_given() || !self.raw.contains(&b'\\') {
            return value;
        }
        let (mut unescaped, mut symbols) = (String::new(), value.chars().peekable());
        while let Some(symbol) = symbols.next() {
            let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
            unescaped.push(escaped.unwrap_or(symbol));
        }
        unescaped.into()
    }
}

/// The end of the well-formed tag that begins the line at `at`, if there is one.
pub fn tag_line(text: &[u8], at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text[at..]).trim_ascii_start();
    Tag::parse(text, text.len() - rest.len()).map(|(_, end)| end)
}
