//! Checking the moves of a game and of its variations, one token at a time.

use std::sync::Arc;

use super::lexer::{Lexer, Token};
use super::progress::{Event, Numbering, Progress, Suspended};
use super::ranks;
use super::skim::Skim;
use super::tags::Tags;
use super::words::{NOVELTY, Word, has_foreign_letter, without_novelty};
use crate::error::{Cause, Fault};
use crate::limits::MAX_NESTING;
use crate::text::decode;
use base::text::listed;
use chess::{Grammar, Judge, Letter, Notation, Play, PlayKind, Position, Ranks, Reason, Rules};

pub struct Replay<'t> {
    pub rules: Arc<Rules>,
    pub position: Position,
    /// An earlier position of the current line, which catches up only when a variation opens.
    earlier: Position,
    /// The index in [`Progress::plays`] of the play that is made there.
    earlier_index: usize,
    pub line: Progress<'t>,
    grammar: Grammar,
    /// Set until a move of xiangqi has shown how the game counts its ranks.
    awaits_ranks: bool,
    /// How a Format tag says that it does.
    format: Option<Ranks>,
    /// Whether the game writes its other moves as Dutch does, once that has been asked.
    looks_dutch: Option<bool>,
    pub movetext_start: usize,
}

impl<'t> Replay<'t> {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            position: rules.start(),
            earlier: rules.start(),
            earlier_index: 0,
            rules,
            line: Progress::default(),
            grammar: Grammar::CHESS,
            awaits_ranks: false,
            format: None,
            looks_dutch: None,
            movetext_start: 0,
        }
    }

    pub fn begin(&mut self, start: Position, tags: &Tags) {
        self.position = start;
        self.earlier = start;
        self.earlier_index = 0;
        self.grammar = self.rules.grammar().with(Ranks::FromOne);
        self.awaits_ranks = self.grammar.may_count_from_zero();
        self.format = self.awaits_ranks.then(|| ranks::by_format(&tags.get("Format")?)).flatten();
        self.line.numbering = Numbering::of(&start);
        self.looks_dutch = None;
    }

    /// False, with nothing changed, unless the move is legal.
    fn play(&mut self, notation: Notation) -> bool {
        let Some(play) = self.position.resolve(&self.rules, notation) else { return false };
        self.position.apply(&self.rules, play);
        self.line.made(play);
        true
    }

    /// Takes the quick path for as long as it goes. True if a move was made.
    pub fn skim(&mut self, lexer: &mut Lexer<'t>) -> bool {
        let plies = self.line.plies;
        let mut skim =
            Skim::new(&lexer.text[lexer.at..], &mut self.line, self.grammar, self.awaits_ranks);
        self.position.follow(&self.rules, &mut skim);
        lexer.at = lexer.text.len() - skim.rest.len();
        self.line.plies != plies
    }

    /// `word` is the lexer's last token, perhaps without its punctuation.
    pub fn word(&mut self, lexer: &Lexer<'t>, word: &str) -> Result<(), Fault> {
        if self.awaits_ranks
            && let Some(ranks) = ranks::by_play(&self.rules, &self.position, lexer, self.format)
                .map_err(|cause| (lexer.start, cause))?
        {
            self.grammar = self.grammar.with(ranks);
            self.awaits_ranks = false;
        }
        if self.grammar.is_usual() && self.could_be_dutch(lexer, word) {
            return Err((lexer.start, self.foreign_letter()));
        }
        self.annotated_move(lexer, word).or_else(|fault| {
            let bare = without_novelty(word).ok_or_else(|| fault.clone())?;
            self.annotated_move(lexer, &bare).map_err(|_| fault)?;
            self.line.nag(lexer.start, NOVELTY);
            Ok(())
        })
    }

    /// Whether a word such as `Pf3` would be a legal knight's move in Dutch, in a game that writes
    /// other pawn moves without the letter, and has none of the English letters.
    fn could_be_dutch(&mut self, lexer: &Lexer<'t>, word: &str) -> bool {
        let Some(rest) = word.strip_prefix('P').filter(|rest| !rest.starts_with('@')) else {
            return false;
        };
        let start = self.movetext_start;
        let looks_dutch = || {
            let mut all = Lexer { at: start, ..Lexer::new(lexer.text) };
            let initials: Vec<u8> = std::iter::repeat_with(|| (all.next(), all.token()))
                .take_while(|found| !matches!(found.0, Token::End | Token::Tag | Token::Result(_)))
                .filter(|(token, text)| *token == Token::Word && text.len() > 1)
                .map(|(_, text)| text[0])
                .collect();
            initials.iter().any(u8::is_ascii_lowercase)
                && !initials.iter().any(|one| b"NBRQ".contains(one))
        };
        self.is_knight_move(rest) && *self.looks_dutch.get_or_insert_with(looks_dutch)
    }

    /// Whether the text would be a legal move with an N before it.
    fn is_knight_move(&self, rest: &str) -> bool {
        matches!(
            Word::parse(self.grammar, &format!("N{rest}")),
            Some(Word::Annotated(Some(notation), _))
                if self.position.resolve(&self.rules, notation).is_some()
        )
    }

    fn annotated_move(&mut self, lexer: &Lexer<'t>, word: &str) -> Result<(), Fault> {
        if self.grammar.parse_quickly(word.as_bytes()).is_some_and(|notation| self.play(notation)) {
            return Ok(());
        }
        let at = lexer.start;
        let Some(parsed) = Word::parse(self.grammar, word) else {
            let foreign = has_foreign_letter(word);
            return Err((at, if foreign { self.foreign_letter() } else { Cause::Unrecognised }));
        };
        match (parsed, self.line.last) {
            (Word::Annotated(Some(notation), _), _) if !self.play(notation) => {
                return Err((at, self.refusal(word, notation)));
            }
            (Word::Annotated(_, nags), _) => {
                nags.into_iter().for_each(|nag| self.line.nag(at, nag))
            }
            (Word::LoneN, Some(_)) if !self.could_be_knight(lexer) => self.line.nag(at, NOVELTY),
            (Word::LoneN, _) => return Err((at, Cause::Unrecognised)),
            (Word::CheckMark, Some(_))
            | (Word::EnPassantMark, Some(Play { kind: PlayKind::EnPassant, .. })) => {}
            (Word::CheckMark | Word::EnPassantMark, _) => return Err((at, Cause::NoMove)),
        }
        Ok(())
    }

    /// Whether the lone N that is the last token stands where a move should, or makes a legal one
    /// together with the next word.
    fn could_be_knight(&self, lexer: &Lexer<'t>) -> bool {
        let mut ahead = lexer.clone();
        ahead.next();
        lexer.follows_number() || self.is_knight_move(decode(ahead.token()).trim_end_matches('.'))
    }

    fn foreign_letter(&self) -> Cause {
        let letters = self.rules.kinds().map(|kind| kind.letter).filter(|&one| one != Letter::PAWN);
        let mut letters: Vec<String> =
            letters.map(|one| char::from(self.grammar.written(one).upper()).into()).collect();
        letters.reverse();
        Cause::ForeignLetter(listed(letters, "and"))
    }

    fn refusal(&self, word: &str, notation: Notation) -> Cause {
        let verdict =
            Judge { rules: &self.rules, position: &self.position }.notation(word, notation);
        match verdict.reason {
            // The syntax was sound, so only the letter can be unknown.
            Some(Reason::Unreadable) => self.foreign_letter(),
            reason => Cause::Move {
                ply: self.line.plies + 1,
                in_variation: !self.line.suspended.is_empty(),
                ambiguous: reason == Some(Reason::Ambiguous),
                sentence: match self.grammar == self.grammar.with(Ranks::FromZero) {
                    true => {
                        verdict.sentence + " The game counts ranks from 0, and this message from 1."
                    }
                    false => verdict.sentence,
                },
            },
        }
    }

    pub fn open(&mut self, at: usize) -> Result<(), Fault> {
        let last = self.line.last.ok_or((at, Cause::NoMove))?;
        if self.line.suspended.len() == MAX_NESTING {
            return Err((at, Cause::TooDeep));
        }
        let Progress { plies, numbering, .. } = self.line;
        let length = self.line.plays.len();
        for &play in &self.line.plays[self.earlier_index..length - 1] {
            self.earlier.apply(&self.rules, play);
        }
        let before = self.earlier;
        self.line.suspended.push(Suspended {
            before,
            last,
            length,
            plies,
            numbering,
            opened_at: at,
        });
        self.earlier_index = length;
        (self.position, self.line.last, self.line.plies) = (before, None, plies - 1);
        self.line.record(Event::Open);
        Ok(())
    }

    /// Leaves the innermost variation, even if it ends with a fault.
    pub fn close(&mut self, at: usize) -> Result<(), Fault> {
        let line = self.line.suspended.pop().ok_or((at, Cause::UnopenedVariation))?;
        let ending = self.end_line();
        self.resume(line);
        self.line.record(Event::Close);
        ending
    }

    fn end_line(&mut self) -> Result<(), Fault> {
        self.line.early_nag.take().map_or(Ok(()), |at| Err((at, Cause::NoMove)))
    }

    fn resume(&mut self, line: Suspended) {
        self.line.plies_in_variations += self.line.plays.drain(line.length..).len();
        self.earlier = line.before;
        self.earlier_index = line.length - 1;
        self.line.last = Some(line.last);
        self.line.plies = line.plies;
        self.line.numbering = line.numbering;
        self.position = line.before.after(&self.rules, line.last);
    }

    /// Returns to the end of the main line, which is a fault if a variation was still open.
    pub fn finish(&mut self) -> Result<(), Fault> {
        let Some(main_line) = self.line.suspended.drain(..).next() else { return self.end_line() };
        let at = main_line.opened_at;
        self.resume(main_line);
        Err((at, Cause::UnclosedVariation))
    }
}
