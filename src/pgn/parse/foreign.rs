//! Texts that are not PGN, known by how they begin.

use crate::text::{BYTE_ORDER_MARK, decode, line_end};

/// Another kind of file, whose text is read but does not count as games.
#[derive(Clone, Copy, Debug)]
pub struct Foreign {
    pub name: &'static str,
    /// Whether games with tags can stand in it unchanged, as they do on a web page.
    pub may_hold_games: bool,
}

/// Whether the line is the header of a table of games or positions.
fn is_table_header(line: &str) -> bool {
    let names: Vec<&str> =
        line.split([',', ';', '\t']).map(|name| name.trim_matches('"')).collect();
    let is_name = |name: &&str| {
        !name.starts_with(' ') && name.chars().all(|c| c.is_alphanumeric() || " _.:".contains(c))
    };
    let known =
        ["pgn", "moves", "movetext", "fen", "white", "result", "winner", "id", "game", "event"];
    !line.starts_with(';')
        && names.len() > 1
        && names.iter().all(is_name)
        && names.iter().any(|name| known.contains(name))
}

impl Foreign {
    pub fn detect(head: &[u8]) -> Option<Self> {
        let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head).trim_ascii_start();
        let line = decode(&text[..line_end(text, 0)]).to_lowercase();
        let first_word = line.split(' ').next().unwrap_or_default();
        let begins = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        let controls = head.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25)).count();
        let (name, may_hold_games) = match () {
            _ if head.get(257..262) == Some(b"ustar") => ("a tar archive", true),
            _ if controls > 4 && controls > head.len() / 32 => ("binary data", true),
            _ if begins(&["<!doctype html", "<html", "<head", "<body"]) => ("HTML", true),
            _ if begins(&["<?xml", "<svg"]) => ("XML", true),
            _ if begins(&["{\\rtf"]) => ("RTF", false),
            _ if begins(&["version https://git-lfs"]) => ("a Git LFS pointer", false),
            _ if is_table_header(&line) => ("CSV", false),
            _ if (8..=10).contains(&first_word.split('/').count())
                && first_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'/') =>
            {
                ("FEN or EPD", true)
            }
            _ => return None,
        };
        Some(Self { name, may_hold_games })
    }
}
