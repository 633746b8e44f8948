//! Files that are not PGN, known by how they begin.

use crate::text::{BYTE_ORDER_MARK, decode, line_end};

pub const ZIP: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const UNPACK: &str = "which cannot be read: unpack it first, or use zstd, gzip, bzip2 or zip";
const NESTED: &str = "packed once more, which cannot be read: unpack it first";
const OTHER: &str = "not PGN";

/// Signatures, names and what to do about each.
const BINARY: [(&[u8], &str, &str); 19] = [
    (b"\xFD7zXZ", "xz", UNPACK),
    (b"7z\xBC\xAF", "7z", UNPACK),
    (b"Rar!", "RAR", UNPACK),
    (b"\x04\x22\x4D\x18", "LZ4", UNPACK),
    (ZIP[0], "zip", NESTED),
    (b"\x1F\x8B", "gzip", NESTED),
    (b"BZh9", "bzip2", NESTED),
    (b"\x28\xB5\x2F\xFD", "zstd", NESTED),
    (b"PAR1", "Parquet", OTHER),
    (b"ARROW1", "Arrow", OTHER),
    (b"SQLite format 3\0", "SQLite", OTHER),
    (b"\x93NUMPY", "NumPy", OTHER),
    (b"\x89HDF", "HDF5", OTHER),
    (b"%PDF-", "PDF", OTHER),
    (b"\x89PNG", "PNG", OTHER),
    (b"\xFF\xD8\xFF", "JPEG", OTHER),
    (b"GIF8", "GIF", OTHER),
    (b"\xD0\xCF\x11\xE0", "Microsoft Office", OTHER),
    (b"\x7FELF", "ELF", OTHER),
];

/// The name of a format in which there is no game to be found, and what to do about it.
pub fn binary_format(head: &[u8]) -> Option<(&'static str, &'static str)> {
    let known = BINARY.iter().find(|format| head.starts_with(format.0));
    let pickle = matches!(head, [0x80, 2..=5, ..]).then_some(("pickle", OTHER));
    known.map(|format| (format.1, format.2)).or(pickle)
}

/// By the byte-order mark, or by the zeros that pad the ASCII with which every PGN file begins.
pub fn wide_encoding(head: &[u8]) -> Option<&'static str> {
    match head {
        [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, 1..=255, 0, ..] => Some("utf-32-le"),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, 0, 0, ..] => Some("utf-32-be"),
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some("utf-16-le"),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some("utf-16-be"),
        _ => None,
    }
}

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
            _ if first_word.split('/').count() == 8
                && first_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'/') =>
            {
                ("FEN or EPD", true)
            }
            _ => return None,
        };
        Some(Self { name, may_hold_games })
    }
}
