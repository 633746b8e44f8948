//! The quick path through movetext: plain moves, the expected numbers and short comments.

use super::lexer::Lexer;
use super::progress::Progress;
use chess::{Grammar, MoveFeed, Notation, Pattern, Play};

/// Hands moves to the board for as long as nothing else comes, which in most files is up to the result.
pub struct Skim<'a, 't> {
    pub lexer: Lexer<'t>,
    line: &'a mut Progress<'t>,
    grammar: Grammar,
    /// Whether it is yet to be found how the game counts its ranks.
    awaits_ranks: bool,
    /// The move that is on offer, or nothing.
    word: &'t [u8],
}

impl<'a, 't> Skim<'a, 't> {
    pub fn new(
        lexer: Lexer<'t>,
        line: &'a mut Progress<'t>,
        grammar: Grammar,
        awaits_ranks: bool,
    ) -> Self {
        Self { lexer, line, grammar, awaits_ranks, word: &[] }
    }
}

impl MoveFeed for Skim<'_, '_> {
    #[inline(always)]
    fn common(&mut self) -> Option<Pattern> {
        while let Some(comment) = self.lexer.short_comment() {
            self.line.comment(comment);
        }
        self.lexer.expected_number(self.line.numbered_ply());
        // A P may be another language's letter.
        let word = self.lexer.short_word().filter(|word| !matches!(word, [b'P', b'a'..=b'z', ..]));
        self.word = word.unwrap_or_default();
        if self.grammar.is_usual() { Pattern::parse_common(self.word) } else { None }
    }

    #[inline(always)]
    fn other(&mut self) -> Option<Notation> {
        if self.word.is_empty() {
            return None;
        }
        let notation = self.grammar.parse_quickly(self.word)?;
        let is_clear = self.grammar.is_usual() || !self.awaits_ranks;
        (is_clear || matches!(notation, Notation::Relative(_))).then_some(notation)
    }

    #[inline(always)]
    fn made(&mut self, play: Play) {
        self.lexer.consume(self.word.len());
        self.line.made(play);
    }
}
