//! The moves in a cell, as movetext.

use std::io::Write;

use serde_json::value::RawValue;

use chess::Grammar;
use frame::nested::{as_json, members, text_of};
use pgn::GameResult;

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || b",;|'\"[]{}()".contains(byte)
}

/// A move, perhaps with its number or a mark, or a number or a result alone.
fn is_move(word: &[u8]) -> bool {
    let number = word.iter().rposition(|&byte| byte == b'.').map_or(0, |dot| dot + 1);
    let is_result = || str::from_utf8(word).ok().and_then(GameResult::parse).is_some();
    let is_numbered = word[..number].iter().all(|&byte| byte == b'.' || byte.is_ascii_digit());
    let is_read = |grammar: Grammar| grammar.parse(&word[number..]).is_some();
    is_numbered && (number == word.len() || Grammar::ANY.into_iter().any(is_read)) || is_result()
}

/// Parts the moves of a list with spaces: one that was saved as text, such as `['e4', 'e5']`, or
/// typed, such as `e4;e5`. As movetext, those would be a fault, and a move with a comment.
/// `None` if it is no list.
pub fn unlisted(cell: &[u8]) -> Option<Vec<u8>> {
    let cell = cell.trim_ascii();
    let is_list = match cell {
        [b'[', b'%', ..] => false,
        [b'[', .., b']'] | [b'"', .., b'"'] | [b'\'', .., b'\''] => true,
        _ => {
            let inner = cell.get(1..cell.len().saturating_sub(1)).unwrap_or_default();
            let mut words = cell.split(is_separator).filter(|word| !word.is_empty());
            memchr::memchr3(b'{', b'(', b'[', inner).is_none()
                && (memchr::memchr3(b',', b';', b'"', cell).is_some()
                    || memchr::memchr2(b'|', b'\'', cell).is_some())
                && !inner.contains(&b'}')
                && words.all(is_move)
        }
    };
    if !is_list {
        return None;
    }
    let has_comma = cell.contains(&b',');
    let is_dropped = |at: usize| {
        b",;|'\"[]".contains(&cell[at])
            || has_comma && (at == 0 || at + 1 == cell.len()) && is_separator(&cell[at])
    };
    if cell.contains(&b'{') && matches!(cell[0], b'"' | b'\'') {
        return Some(cell[1..cell.len() - 1].into());
    }
    Some((0..cell.len()).map(|at| if is_dropped(at) { b' ' } else { cell[at] }).collect())
}

/// The command for each of Lichess's evaluations, such as `{"eval": 33}` or `{"mate": -2}`.
fn write_eval(entry: &RawValue, out: &mut Vec<u8>) {
    _ = members(&text_of(entry).unwrap_or_default(), |key, value| {
        let number = || text_of(value)?.trim_end_matches(".0").parse::<i32>().ok();
        match key {
            "eval" if let Some(score) = number() => {
                let sign = if score < 0 { "-" } else { "" };
                _ = write!(
                    out,
                    "[%eval {sign}{}.{:02}] ",
                    score.unsigned_abs() / 100,
                    score.unsigned_abs() % 100
                );
            }
            "mate" if let Some(moves) = number() => _ = write!(out, "[%eval #{moves}] "),
            _ => {}
        }
    });
}

/// Bare moves with the comments that Lichess's PGN would have, from its lists of clocks, in
/// hundredths of a second, and of evaluations. `None` for any other movetext.
pub fn with_notes(moves: &[u8], clocks: Option<&str>, analysis: Option<&str>) -> Option<Vec<u8>> {
    if clocks.or(analysis).is_none() || moves.iter().any(|byte| b".{(;$".contains(byte)) {
        return None;
    }
    let clocks = clocks.unwrap_or_default().split(['[', ']', ',', ' ', '\n', '\r', '\t']);
    let mut clocks = clocks.filter(|word| !word.is_empty()).map(|word| word.parse::<u32>().ok());
    let listed = analysis.map(|list| {
        if list.starts_with('[') {
            as_json(list)
        } else {
            as_json(&format!("[{list}]")).into_owned().into()
        }
    });
    let entries: Vec<&RawValue> =
        listed.as_deref().and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
    let mut entries = entries.into_iter();
    let mut out = Vec::with_capacity(8 * moves.len());
    for word in moves.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        out.extend_from_slice(word);
        out.extend_from_slice(b" { ");
        let start = out.len();
        entries.next().into_iter().for_each(|entry| write_eval(entry, &mut out));
        if let Some(Some(time)) = clocks.next() {
            _ = write!(
                out,
                "[%clk {}:{:02}:{:02}.{:02}] ",
                time / 360_000,
                time / 6000 % 60,
                time / 100 % 60,
                time % 100
            );
        }
        if out.len() == start {
            out.truncate(start - 2);
        } else {
            out.extend_from_slice(b"} ");
        }
    }
    Some(out)
}
