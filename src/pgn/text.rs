//! Bytes as text, where no encoding is known.

use std::borrow::Cow;

/// Windows-1252 from 0x80 to 0x9F. The rest of it is Latin-1.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// UTF-8 if it is valid as such, and otherwise Windows-1252. Each tag and comment is judged by
/// itself, because collections are often glued together from files of both kinds.
#[inline]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let single =
        |&byte: &u8| *WINDOWS_1252.get(usize::from(byte ^ 0x80)).unwrap_or(&char::from(byte));
    std::str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(single).collect(), Cow::Borrowed)
}

#[inline(always)]
pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Where the line that holds `at` ends, before its line end.
#[inline]
pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
}

/// The line ends in `text`: LF, CRLF or a lone CR.
#[inline]
pub fn count_lines(text: &[u8]) -> u64 {
    let lone = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone.count()) as u64
}

/// The length of the space beyond ASCII, or the byte-order mark, that `text` begins with.
pub fn wide_space(text: &[u8]) -> Option<usize> {
    match text {
        [0xA0, ..] => Some(1),
        [0xC2, 0x85 | 0xA0, ..] => Some(2),
        [0xEF, 0xBB, 0xBF, ..] | [0xE3, 0x80, 0x80, ..] => Some(3),
        [0xE2, 0x80, 0x80..=0x8B | 0xA8 | 0xA9 | 0xAF, ..] => Some(3),
        _ => None,
    }
}
