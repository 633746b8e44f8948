//! The quick path through movetext: plain moves, the expected numbers and short comments.

use super::lexer::Lexer;
use super::progress::Progress;
use chess::{MoveFeed, Notation, Pattern, Play};

/// Hands moves to the board for as long as nothing else comes, which in most files is up to the result.
pub struct Skim<'a, 't> {
    pub lexer: Lexer<'t>,
    line: &'a mut Progress<'t>,
    /// Of the move that is on offer.
    length: usize,
}

impl<'a, 't> Skim<'a, 't> {
    pub fn new(lexer: Lexer<'t>, line: &'a mut Progress<'t>) -> Self {
        Self { lexer, line, length: 0 }
    }
}

impl MoveFeed for Skim<'_, '_> {
    #[inline(always)]
    fn next(&mut self) -> Option<Notation> {
        while let Some(comment) = self.lexer.short_comment() {
            self.line.comment(comment);
        }
        self.lexer.expected_number(self.line.numbered_ply());
        // A P may be another language's letter.
        let word =
            self.lexer.short_word().filter(|word| !matches!(word, [b'P', b'a'..=b'z', ..]))?;
        self.length = word.len();
        Pattern::parse_common(word).map(Notation::Piece).or_else(|| Notation::parse_plain(word))
    }

    #[inline(always)]
    fn made(&mut self, play: Play) {
        self.lexer.consume(self.length);
        self.line.made(play);
    }
}
