//! JSON where a game should be, as when a server's reply is saved in place of one. Its braces would
//! otherwise read as comments.

use super::tag::{Tag, tag_line};
use crate::text::{is_line_end, skip_space, within_sight};

/// Whether an object with a key and a value begins at `at`.
fn opens_object(text: &[u8], at: usize) -> bool {
    let value = || {
        let key = text[at..].strip_prefix(b"{")?.trim_ascii_start().strip_prefix(b"\"")?;
        let rest = key[memchr::memchr(b'"', key)? + 1..].trim_ascii_start();
        Some(rest.strip_prefix(b":")?.trim_ascii_start())
    };
    let words: [&[u8]; 3] = [b"true", b"false", b"null"];
    value().is_some_and(|value| {
        matches!(value, [b'"' | b'{' | b'[' | b'-' | b'0'..=b'9', ..])
            || words.iter().any(|word| value.starts_with(word))
    })
}

pub fn opens_value(text: &[u8], at: usize) -> bool {
    let text = within_sight(text, at);
    match text[at..] {
        [b'{', b'}', ..] => true,
        // The name of a tag may be a number, but in an array a comma follows one.
        [b'[', ..] if Tag::opening(text, at).is_some_and(|(name, _)| !name.ends_with(b",")) => {
            false
        }
        [b'[', ..] => {
            matches!(text[skip_space(text, at + 1)..], [b'{' | b'"' | b']' | b'0'..=b'9', ..])
                || text[at..].starts_with(b"[[")
                    && !text[at..].get(2).is_some_and(u8::is_ascii_alphabetic)
        }
        _ => opens_object(text, at),
    }
}

/// Where the value at `at` ends. One that was cut off ends at the next line with a tag.
fn value_end(text: &[u8], mut at: usize) -> usize {
    let (mut depth, mut in_string) = (0usize, false);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            _ if is_line_end(byte) => {
                (at, in_string) = (skip_space(text, at), false);
                if tag_line(within_sight(text, at), at).is_some() {
                    break;
                }
            }
            b'\\' if in_string && text.get(at).is_some_and(|&next| !is_line_end(next)) => at += 1,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string && depth == 1 => break,
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
    }
    at
}

/// Where the run of JSON values that begins at `at` ends, if one does begin there.
pub fn json_end(text: &[u8], at: usize) -> Option<usize> {
    let next = |&end: &usize| {
        let at = skip_space(text, end);
        opens_value(text, at).then(|| value_end(text, at))
    };
    std::iter::successors(next(&at), next).last()
}
