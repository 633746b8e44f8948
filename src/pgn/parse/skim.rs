//! The quick path through movetext: plain moves, the expected numbers and short comments. Each is taken
//! without a loop whose length the processor would mispredict. What is declined is left to the lexer.

use super::comment::Comment;
use super::lexer::braces;
use super::progress::Progress;
use base::bytes::{Bytes, find_soon};
use chess::{Grammar, MoveFeed, Notation, Pattern, Play};

/// The text of a move number with its dots and a space, in seven bytes, and its length. They begin with
/// `1... `, since `1.` may begin another game.
static NUMBERS: [[u8; 8]; 511] = {
    let mut numbers = [[0; 8]; _];
    let mut ply = 1;
    while ply <= numbers.len() {
        let text = &mut numbers[ply - 1];
        let mut number = ply / 2 + 1;
        let mut digits = number.ilog10() as usize + 1;
        let dots = 1 + 2 * (ply % 2);
        *text = *b"........";
        text[digits + dots] = b' ';
        text[7] = (digits + dots + 1) as u8;
        while digits > 0 {
            digits -= 1;
            text[digits] = b'0' + (number % 10) as u8;
            number /= 10;
        }
        ply += 1;
    }
    numbers
};

/// What follows the number of `ply`, counted from 0, if the text begins with that.
#[inline(always)]
fn after_number(text: &[u8], ply: i64) -> &[u8] {
    if let (Some(&bytes), Some(&number)) = (text.first_chunk(), NUMBERS.get((ply - 1) as usize)) {
        let alike = (u64::from_le_bytes(bytes) ^ u64::from_le_bytes(number)).trailing_zeros() / 8;
        let length = usize::from(number[7] & 7);
        // Branches let the processor run on before it has compared.
        if alike as usize >= length {
            return &text[length..];
        } else if alike as usize + 1 == length {
            std::hint::cold_path();
            return &text[length - 1..];
        }
    }
    text
}

#[inline(always)]
fn after_space(text: &[u8]) -> &[u8] {
    if let [b' ', rest @ ..] = text {
        return rest;
    }
    std::hint::cold_path();
    text.strip_prefix(b"\n").unwrap_or(text)
}

/// The comment that `text` begins with, and what follows it.
#[inline(always)]
fn short_comment(text: &[u8]) -> Option<(Comment<'_>, &[u8])> {
    let inside = text.strip_prefix(b"{")?;
    // A branch on the length of Lichess's clocks lets the processor run on before it has searched.
    if let Some(([clock @ .., b'}', b' '], rest)) = inside.split_first_chunk::<18>()
        && braces(Bytes::new(clock)) | Bytes::new(clock).between(0, b'\r') == 0
    {
        return Some((Comment(&text[..17]), rest));
    }
    let length = find_soon(inside, braces).filter(|&at| inside[at] == b'}')?;
    Some((Comment(&text[..=length]), after_space(&inside[length + 1..])))
}

/// Hands moves to the board for as long as nothing else comes, which in most files is up to the result.
pub struct Skim<'a, 't> {
    /// What has not been taken.
    pub rest: &'t [u8],
    /// The same after any number, and the length of the word that it begins with, or 0.
    next: (&'t [u8], usize),
    line: &'a mut Progress<'t>,
    grammar: Grammar,
    is_usual: bool,
    /// Whether it is yet to be found how the game counts its ranks.
    awaits_ranks: bool,
}

impl<'a, 't> Skim<'a, 't> {
    pub fn new(
        text: &'t [u8],
        line: &'a mut Progress<'t>,
        grammar: Grammar,
        awaits_ranks: bool,
    ) -> Self {
        let is_usual = grammar.is_usual();
        Self { rest: after_space(text), next: (&[], 0), line, grammar, is_usual, awaits_ranks }
    }
}

impl MoveFeed for Skim<'_, '_> {
    #[inline(always)]
    fn common(&mut self) -> Option<Pattern> {
        while let Some((comment, rest)) = short_comment(self.rest) {
            self.line.comment(comment);
            self.rest = rest;
        }
        let text = after_number(self.rest, self.line.numbered_ply());
        self.next = (text, 0);
        let bytes = text.first_chunk::<16>()?;
        let length = Bytes::new(bytes).between(0, b' ').trailing_zeros() % 32;
        self.next.1 = length as usize;
        let word = u64::from_le_bytes(*bytes.first_chunk()?);
        if self.is_usual && bytes[0] != b'P' { Pattern::parse_word(word, length) } else { None }
    }

    #[inline(always)]
    fn other(&mut self) -> Option<Notation> {
        let (text, length) = self.next;
        if !matches!(text, [b'A'..=b'z' | 0xE4.., ..]) {
            return None;
        }
        self.rest = text;
        // A P may be another language's letter.
        let word =
            Some(&text[..length]).filter(|word| !matches!(word, [] | [b'P', b'a'..=b'z', ..]));
        let notation = self.grammar.parse_quickly(word?)?;
        let is_clear = self.is_usual || !self.awaits_ranks;
        (is_clear || matches!(notation, Notation::Relative(_))).then_some(notation)
    }

    #[inline(always)]
    fn made(&mut self, play: Play) {
        self.rest = after_space(&self.next.0[self.next.1..]);
        self.line.made(play);
    }
}
