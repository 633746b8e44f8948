//! Lines and spaces in bytes of text.

pub use base::text::BYTE_ORDER_MARK;
pub use input::decode;

/// See [`within_sight`].
pub const SIGHT: usize = 1024;

#[inline]
pub fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

#[inline]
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

/// The text without white space and byte-order marks around it.
pub fn trimmed(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    text.strip_suffix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii()
}

/// Whether only blanks or a byte-order mark precede `at` on its line.
pub fn begins_line(text: &[u8], at: usize) -> bool {
    let before = text[..at].strip_suffix(BYTE_ORDER_MARK).unwrap_or(&text[..at]);
    let last = before.iter().rev().find(|byte| !is_blank(byte));
    last.is_none_or(|&byte| is_line_end(byte))
}

/// Whether an empty line comes right before `at`.
pub fn follows_empty_line(text: &[u8], at: usize) -> bool {
    count_lines(&text[text[..at].trim_ascii_end().len()..at]) > 1
}

/// The first place from `at` on that holds no ASCII white space.
pub fn skip_space(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

/// The text up to `at` and as much beyond as a guess about it may look. The limit keeps reading
/// linear on a line of any length, and is well within the margin that chunks are cut with.
pub fn within_sight(text: &[u8], at: usize) -> &[u8] {
    &text[..text.len().min(at + SIGHT)]
}
