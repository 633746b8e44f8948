//! The syntax of a written move: SAN, long algebraic or UCI, as people write them. No board is
//! consulted here, and text that could mean something else is refused rather than trimmed.

use super::grammar::{Grammar, Ranks};
use super::xiangqi::Relative;
use crate::types::{Letter, Move, Square, SquareSet, Wing};

/// A written move, before any board is asked.
///
/// ```
/// use chess::{Notation, Wing};
///
/// assert_eq!(Notation::parse(b"0-0+"), Some(Notation::Castle(Wing::King)));
/// assert_eq!(Notation::parse(b"@e4"), Notation::parse(b"P@e4"));
/// assert_eq!(Notation::parse(b"e9"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Both squares and no piece letter, a drop, or a pass.
    Squares(Move),
    /// `O-O` or `O-O-O`.
    Castle(Wing),
    /// Any other SAN.
    Piece(Pattern),
    /// WXF or Chinese notation.
    Relative(Relative),
}

/// A kind of piece, where it may come from, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) letter: Letter,
    /// Every square that fits the file and rank given.
    pub(crate) sources: SquareSet,
    pub(crate) to: Square,
    pub(crate) promotion: Option<Letter>,
    /// A second reading, for when the first does not fit the board.
    pub(crate) ambiguity: Ambiguity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    None,
    /// `bc4`: the b-pawn, or a bishop in lower case.
    PawnOrBishop,
    /// `d4`: the pawn of that file, or a custom pawn that changes files.
    PawnFile,
}

/// The squares that a file letter or a rank digit stands for. Zero stands for all of them.
static HINTS: [SquareSet; 256] = {
    let mut hints = [SquareSet::EMPTY; 256];
    let mut index = 0;
    while index < Square::COUNT {
        let square = Square::new(index);
        if square.file() < 8 {
            hints[(b'a' + square.file()) as usize].0 |= 1 << index;
        }
        if square.rank() < 8 {
            hints[(b'1' + square.rank()) as usize].0 |= 1 << index;
        }
        index += 1;
    }
    hints[0] = SquareSet::FULL;
    hints
};

/// What the first byte of a common move says.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Initial {
    /// A bit for each [`shape`] that can begin so.
    shapes: u16,
    letter: Letter,
    /// The bits before the byte that says where the piece comes from.
    hint_shift: u8,
    /// Without an `x`, and with one.
    ambiguity: [Ambiguity; 2],
}

/// `head` is the number of bytes before the `x` or the target.
const fn shape(head: u32, captures: bool, begins_as_target: bool) -> u32 {
    head * 4 + captures as u32 * 2 + begins_as_target as u32
}

static INITIALS: [Initial; 256] = {
    let none =
        Initial { shapes: 0, letter: Letter::PAWN, hint_shift: 0, ambiguity: [Ambiguity::None; 2] };
    let mut initials = [none; 256];
    let mut byte = b'A';
    while byte <= b'h' {
        let initial = &mut initials[byte as usize];
        if byte.is_ascii_uppercase() {
            initial.shapes = 1 << shape(1, false, false)
                | 1 << shape(1, true, false)
                | 1 << shape(2, false, false)
                | 1 << shape(2, true, false);
            initial.letter = Letter::from_ascii(byte).unwrap();
            initial.hint_shift = 8;
        } else if byte.is_ascii_lowercase() {
            initial.shapes = 1 << shape(0, false, true) | 1 << shape(1, true, false);
            initial.ambiguity[0] = Ambiguity::PawnFile;
        }
        byte += 1;
    }
    initials[b'b' as usize].ambiguity[1] = Ambiguity::PawnOrBishop;
    initials
};

impl Pattern {
    /// Reads the low `length` bytes of `word`, none of them zero, if they have one of the shapes that make up
    /// nearly all SAN: `e4`, `exd5`, `Nf3`, `Nxf3`, `Nbd2` and `N1xd2`, up to h8, with or without a check.
    /// Those follow each other unpredictably, so this does not branch on them.
    #[inline(always)]
    pub fn parse_word(word: u64, length: u32) -> Option<Self> {
        if !(2..=6).contains(&length) {
            return None;
        }
        let checks = u32::from((word >> (8 * length - 8)) as u8 | 8 == b'+' | b'#');
        let [.., before, file, rank] = (word << (64 - 8 * (length - checks))).to_le_bytes();
        let to = Square::from_ascii(file, rank)?;
        let captures = before == b'x';
        let head = length - checks - 2 - u32::from(captures);
        let initial = &INITIALS[usize::from(word as u8)];
        let hint = (word & ((1 << (8 * head)) - 1) | word & 0xFF) >> initial.hint_shift;
        let sources = HINTS[usize::from(hint as u8)];
        let fits = u32::from(initial.shapes) >> shape(head, captures, word as u8 == file) & 1 == 1;
        let ambiguity = initial.ambiguity[usize::from(captures)];
        let pattern = Self { letter: initial.letter, sources, to, promotion: None, ambiguity };
        (fits && sources.narrow().any()).then_some(pattern)
    }

    /// The same for any text.
    #[inline(always)]
    fn parse_common(text: &[u8]) -> Option<Self> {
        let last = text.len().checked_sub(2).filter(|&last| last <= 4 && text[1] != 0)?;
        let pair = |at: usize| u64::from(u16::from_le_bytes([text[at], text[at + 1]])) << (8 * at);
        Self::parse_word(pair(0) | pair(last / 2) | pair(last), text.len() as u32)
    }
}

impl Notation {
    /// Reads a move of chess in any accepted spelling. `None` if the text is none.
    #[inline(always)]
    pub fn parse(text: &[u8]) -> Option<Self> {
        Grammar::CHESS.parse(text)
    }
}

impl Grammar {
    /// Reads a move in any accepted spelling. `None` if the text is none.
    #[inline(always)]
    pub fn parse(self, text: &[u8]) -> Option<Notation> {
        if matches!(self.ranks, Ranks::Uci | Ranks::Iccs) {
            return self.parse_either(text);
        }
        self.parse_quickly(text).or_else(|| self.parse_loose(text))
    }

    /// Reads a move as programs write it, in a game whose ranks are counted from 0 or from 1.
    #[inline(always)]
    pub fn parse_quickly(self, text: &[u8]) -> Option<Notation> {
        let common = if self.is_usual() { Pattern::parse_common(text) } else { None };
        common.map(Notation::Piece).or_else(|| self.parse_plain(text))
    }

    #[inline(never)]
    fn parse_either(self, text: &[u8]) -> Option<Notation> {
        let read = |ranks| {
            let grammar = self.with(ranks);
            grammar.parse_plain(text).or_else(|| grammar.parse_loose(text))
        };
        let iccs = || {
            read(Ranks::FromZero)
                .filter(|read| matches!(read, Notation::Squares(Move { drop: None, .. })))
        };
        let is_marked = matches!(text.trim_ascii(), [b'A'..=b'I', _, b'-', b'A'..=b'I', ..]);
        match self.ranks == Ranks::Iccs || is_marked {
            true => iccs().or_else(|| read(Ranks::FromOne)),
            false => read(Ranks::FromOne).or_else(iccs),
        }
    }

    /// Reads SAN as the standard has it, and the forms that differ from it only by redundancy.
    #[inline(never)]
    fn parse_plain(self, text: &[u8]) -> Option<Notation> {
        let body = match text {
            [body @ .., b'+' | b'#'] => body,
            body => body,
        };
        let read = match body {
            b"O-O" => Some(Notation::Castle(Wing::King)),
            b"O-O-O" => Some(Notation::Castle(Wing::Queen)),
            [body @ .., b'=', letter] if let Some(letter) = Letter::from_ascii(*letter) => {
                self.parse_squares(body, Some(letter))
            }
            _ => self.parse_squares(body, None),
        };
        match read {
            None if self.is_xiangqi => {
                Relative::parse(str::from_utf8(text).ok()?).map(Notation::Relative)
            }
            _ => read,
        }
    }

    /// `[piece][file][rank][x]square`, or `[piece]@square`
    #[inline]
    fn parse_squares(self, text: &[u8], promotion: Option<Letter>) -> Option<Notation> {
        let (head, to) = self.split_square(text)?;
        let (head, capture) = match head {
            [head @ .., b'x'] => (head, true),
            head => (head, false),
        };
        let pattern = |letter, sources, ambiguity| {
            Some(Notation::Piece(Pattern { letter, sources, to, promotion, ambiguity }))
        };
        let drop = |letter| {
            let is_drop = !capture && promotion.is_none();
            is_drop.then_some(Notation::Squares(Move::dropping(self.meant(letter), to)))
        };
        let to_file = SquareSet::file(to.file());
        match *head {
            [b'@'] => drop(Letter::PAWN),
            [letter, b'@'] => drop(Letter::from_ascii(letter)?),
            [] if capture => pattern(Letter::PAWN, SquareSet::FULL, Ambiguity::None),
            [] => pattern(Letter::PAWN, to_file, Ambiguity::PawnFile),
            [upper @ b'A'..=b'Z', ref hint @ ..] => {
                let sources = match *hint {
                    [] => SquareSet::FULL,
                    [file @ b'a'..=b'z'] => SquareSet::file(self.file(file)?),
                    [b'a'..=b'z', ..] => self.square(hint)?.bit(),
                    _ => SquareSet::rank(self.rank(hint)?),
                };
                pattern(self.meant(Letter::from_ascii(upper)?), sources, Ambiguity::None)
            }
            // A soldier captures along its file.
            [file] if self.is_xiangqi => {
                pattern(Letter::PAWN, SquareSet::file(self.file(file)?), Ambiguity::None)
            }
            [b'b'] => pattern(Letter::PAWN, SquareSet::file(1) & !to_file, Ambiguity::PawnOrBishop),
            // `dd4` is no pawn move: it is more likely a German queen in lower case.
            [file] => {
                let from = self.file(file).filter(|&from| from != to.file())?;
                pattern(Letter::PAWN, SquareSet::file(from), Ambiguity::None)
            }
            _ => Some(Notation::Squares(Move::new(self.square(head)?, to, promotion))),
        }
    }

    #[cold]
    fn parse_loose(self, text: &[u8]) -> Option<Notation> {
        let spelled = spell_out(std::str::from_utf8(text).ok()?.trim())?;
        let mut text = spelled.as_slice();
        loop {
            text = match text {
                [body @ .., b'+' | b'#' | b'!' | b'?' | b' '] => body,
                [body @ .., b'e', b'.', b'p', b'.'] | [body @ .., b'e', b'.', b'p'] => body,
                [body @ .., b'e', b'p'] if !body.is_empty() => body,
                _ => break,
            };
        }
        if matches!(text, b"--" | b"Z0" | b"0000" | b"@@@@") {
            return Some(Notation::Squares(Move::NULL));
        }
        let without_dashes: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'-').collect();
        if without_dashes.iter().all(|byte| b"Oo0".contains(byte))
            && !text.starts_with(b"-")
            && !text.ends_with(b"-")
        {
            return match (without_dashes.len(), text.len()) {
                (2, 3) => Some(Notation::Castle(Wing::King)),
                (3, 5) => Some(Notation::Castle(Wing::Queen)),
                // `00` could be a number.
                (2, 2) if !text.contains(&b'0') => Some(Notation::Castle(Wing::King)),
                (3, 3) if !text.contains(&b'0') => Some(Notation::Castle(Wing::Queen)),
                _ => None,
            };
        }
        let (body, promotion) = match text {
            [body @ .., b'=' | b'/', letter] | [body @ .., b'(', letter, b')'] => {
                (body, Some(letter))
            }
            [body @ .., letter] if letter.is_ascii_alphabetic() => (body, Some(letter)),
            body => (body, None),
        };
        let promotion =
            promotion.map_or(Some(None), |&letter| Letter::from_ascii(letter).map(Some))?;
        let mut body = body.to_vec();
        let lower = body.to_ascii_lowercase();
        let head = self.split_square(&lower)?.0.len();
        match body[..head] {
            [_, .., b':'] => body[head - 1] = b'x',
            [_, .., b'-'] => drop(body.remove(head - 1)),
            _ => {}
        }
        // Capitals are taken only for bare squares, since `Dd4` is a German queen.
        let lower = body.to_ascii_lowercase();
        let head = self.split_square(&lower)?.0;
        let is_bare = head.is_empty() || self.square(head).is_some();
        if is_bare && !body.iter().any(u8::is_ascii_lowercase) {
            body = lower;
        } else if let [first @ (b'i'..=b'w' | b'y' | b'z'), _, _, ..] = &mut body[..]
            && self.file(*first).is_none()
        {
            first.make_ascii_uppercase();
        }
        self.parse_squares(&body, promotion)
    }
}

/// The text in ASCII, with figurines as letters. `None` if it is too long or has other symbols.
fn spell_out(text: &str) -> Option<Vec<u8>> {
    let symbols = text.chars().filter(|symbol| !matches!(symbol, '\u{fe0e}' | '\u{fe0f}'));
    let spelled = symbols.map(|symbol| match symbol {
        '♔'..='♟' => Some(b"KQRBNP"[(symbol as usize - '♔' as usize) % 6]),
        '‐'..='—' | '−' => Some(b'-'),
        '×' => Some(b'x'),
        '†' => Some(b'+'),
        '‡' => Some(b'#'),
        '\u{a0}' => Some(b' '),
        _ => symbol.is_ascii().then_some(symbol as u8),
    });
    if text.len() <= 40 { spelled.collect() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_shapes_are_read_as_the_general_parser_reads_them() {
        const SYMBOLS: &[u8] = b"abx18NBO-=+\0";
        let mut accepted = 0;
        for length in 1..=6 {
            for number in 0..SYMBOLS.len().pow(length) {
                let text: Vec<u8> = (0..length)
                    .map(|place| SYMBOLS[number / SYMBOLS.len().pow(place) % SYMBOLS.len()])
                    .collect();
                if let Some(pattern) = Pattern::parse_common(&text) {
                    assert_eq!(
                        Some(Notation::Piece(pattern)),
                        Grammar::CHESS.parse_plain(&text),
                        "{text:?}"
                    );
                    accepted += 1;
                }
            }
        }
        // Four targets, with and without a check: two pawn moves, and three pieces in ten ways.
        assert_eq!(accepted, 4 * 2 * (2 + 3 * 10));
    }
}
