//! Comments, so that every reader finds their end and ours finds their text.

use super::output::{WIDTH, Written};
use crate::parse::{escape_of, is_escape, reads_as_one_comment};

/// What is left of a line for the text between `{ ` and ` }`.
const ROOM: usize = WIDTH - 4;

/// The text with a command in place of each character that would mislead a reader.
fn escaped(text: &str, with_openers: bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, symbol) in text.char_indices() {
        let misleads = match symbol {
            '}' => true,
            '{' => with_openers,
            '[' => is_escape(&text[at..]) || with_openers && !text[at..].starts_with("[%"),
            // Some readers pass over such a line, and over a `}` on it.
            '%' => text[..at].ends_with('\n'),
            _ => symbol.is_ascii_control() && !matches!(symbol, '\n' | '\t'),
        };
        if misleads { safe += &escape_of(symbol) } else { safe.push(symbol) }
    }
    safe
}

/// Where to end the first of several comments that read back as `text`: at a lone space outside any
/// command, since that is how a reader joins them. `None` if it fits or cannot be split.
fn split_point(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut column = 0;
    let mut best = None;
    let mut command_end = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        let is_solid = |at: usize| bytes.get(at).is_some_and(|byte| !byte.is_ascii_whitespace());
        match byte {
            b'[' if at >= command_end && bytes.get(at + 1) == Some(&b'%') => {
                command_end =
                    memchr::memchr(b']', &bytes[at..]).map_or(bytes.len(), |end| at + end);
            }
            b' ' if at >= command_end && at > 0 && is_solid(at - 1) && is_solid(at + 1) => {
                best = Some(at)
            }
            _ => {}
        }
        column = if byte == b'\n' { 0 } else { column + 1 };
        if column > ROOM && best.is_some() {
            return best;
        }
    }
    None
}

impl Written {
    /// False if there was nothing to write.
    pub(super) fn comment(&mut self, text: &str) -> bool {
        let text = text.trim_ascii();
        let is_plain = |byte: u8| byte >= b' ' && !matches!(byte, b'{' | b'}' | b'"' | b'r' | 0x7F);
        if text.is_empty() {
            return false;
        } else if text.len() <= ROOM && text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            // No brace, tag or `[%chr`: as nearly every clock and evaluation.
            self.token(&["{ ", text, " }"]);
            return true;
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let piece = &rest[..split_point(rest).unwrap_or(rest.len())];
            let mut written = format!("{{ {} }}", escaped(piece, false));
            if !reads_as_one_comment(&written) {
                written = format!("{{ {} }}", escaped(piece, true));
            }
            self.token(&[&written]);
            if piece.contains('\n') {
                self.find_line_start();
            }
            rest = rest.get(piece.len() + 1..).unwrap_or_default();
        }
        true
    }
}
