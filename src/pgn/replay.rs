//! Checking the moves of a game and of its variations, one token at a time.

use super::lexer::{Comment, Lexer};
use super::text::decode;
use super::words::Word;
use super::{Cause, MAX_NESTING, Tags};
use crate::chess::{
    FenFault, Judge, MoveFeed, Notation, Pattern, Play, PlayKind, Position, Reason, Rules,
    STARTING_FEN, Validation,
};

/// What a game holds beyond its main line, in the order written.
#[derive(Clone, Copy, Debug)]
pub enum Event<'t> {
    Play(Play),
    Comment(Comment<'t>),
    Nag(u32),
    /// A variation on the last play.
    Open,
    Close,
}

/// A line that is waiting for one of its variations to end.
struct Suspended {
    /// The position before its last play.
    before: Position,
    last: Play,
    plies: usize,
    first_ply: u64,
    /// Where the variation's `(` is.
    opened_at: usize,
}

pub struct Replay<'t> {
    rules: &'static Rules,
    pub position: Position,
    /// The position before the last play of the current line.
    before: Position,
    pub line: Progress<'t>,
}

/// Where in the tree of variations a replay is, and what it has kept.
#[derive(Default)]
pub struct Progress<'t> {
    last: Option<Play>,
    /// From the start of the game, along the current line.
    plies: usize,
    /// What the game's move numbers make its first ply, counted from 0.
    first_ply: u64,
    /// Where a NAG stands that is still waiting for the first move of its line.
    early_nag: Option<usize>,
    suspended: Vec<Suspended>,
    pub main_line: Vec<Play>,
    pub main_comments: Vec<(usize, Comment<'t>)>,
    /// Kept only on request.
    pub events: Option<Vec<Event<'t>>>,
}

impl<'t> Progress<'t> {
    #[inline(always)]
    pub fn record(&mut self, event: Event<'t>) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    #[inline(always)]
    fn made(&mut self, play: Play) {
        if self.suspended.is_empty() {
            self.main_line.push(play);
        }
        (self.last, self.plies, self.early_nag) = (Some(play), self.plies + 1, None);
        self.record(Event::Play(play));
    }

    #[inline(always)]
    pub fn comment(&mut self, comment: Comment<'t>) {
        if self.suspended.is_empty() {
            self.main_comments.push((self.plies, comment));
        }
        self.record(Event::Comment(comment));
    }
}

/// The tokens that [`Replay::skim`] takes.
struct Plain<'a, 't> {
    lexer: Lexer<'t>,
    line: &'a mut Progress<'t>,
    /// Of the move that is on offer.
    length: usize,
}

impl MoveFeed for Plain<'_, '_> {
    #[inline(always)]
    fn next(&mut self) -> Option<Notation> {
        while let Some(comment) = self.lexer.short_comment() {
            self.line.comment(comment);
        }
        self.lexer.expected_number(self.line.first_ply.wrapping_add(self.line.plies as u64));
        let word = self.lexer.short_word()?;
        self.length = word.len();
        Pattern::parse_common(word).map(Notation::Piece).or_else(|| Notation::parse_plain(word))
    }

    #[inline(always)]
    fn made(&mut self, play: Play) {
        self.lexer.consume(self.length);
        self.line.made(play);
    }
}

/// Where a fault is, and what.
pub type Fault = (usize, Cause);

/// The position that the Variant and FEN tags ask for.
pub fn start_position(tags: &Tags) -> Result<Position, Fault> {
    let mut chess960 = None;
    if let Some(tag) = tags.find("Variant") {
        let name: String = tag.value().chars().filter(|symbol| symbol.is_alphanumeric()).collect();
        match name.to_lowercase().as_str() {
            "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => {}
            "chess960" | "960" | "frc" | "fischerandom" | "fischerrandom"
            | "fischerrandomchess" => chess960 = Some(true),
            _ => return Err((tag.at, Cause::Variant)),
        }
    }
    let given =
        tags.find("FEN").map(|tag| (tag.at, tag.value())).filter(|(_, fen)| !fen.trim().is_empty());
    if given.is_none() && chess960.is_none() {
        return Ok(Position::start());
    }
    let (at, fen) = given.unwrap_or((0, STARTING_FEN.into()));
    // Studies and games "from position" have material that no game reaches, but can be played.
    Position::from_fen(Rules::standard(), &fen, chess960, Validation::Study).map_err(|error| {
        match error.fault {
            FenFault::Setup(fault) => (at, Cause::Fen(fault.to_string())),
            fault => (at, Cause::Fen(fault.to_string())),
        }
    })
}

impl<'t> Replay<'t> {
    pub fn new() -> Self {
        Self {
            rules: Rules::standard(),
            position: Position::start(),
            before: Position::start(),
            line: Progress::default(),
        }
    }

    pub fn reset(&mut self) {
        (self.line.last, self.line.plies, self.line.early_nag) = (None, 0, None);
        self.line.suspended.clear();
        self.line.main_line.clear();
        self.line.main_comments.clear();
    }

    /// False, with nothing changed, unless the move is legal.
    fn play(&mut self, notation: Notation) -> bool {
        let Some(play) = self.position.resolve(self.rules, notation) else { return false };
        self.before = self.position;
        self.position.apply(self.rules, play);
        self.line.made(play);
        true
    }

    /// Takes plain moves, move numbers and short comments for as long as nothing else comes, which
    /// in most files is up to the result. True if a move was made.
    pub fn skim(&mut self, lexer: &mut Lexer<'t>) -> bool {
        let (plies, mut feed) =
            (self.line.plies, Plain { lexer: lexer.clone(), line: &mut self.line, length: 0 });
        self.position.follow(self.rules, &mut self.before, &mut feed);
        lexer.at = feed.lexer.at;
        self.line.plies != plies
    }

    pub fn begin(&mut self, start: Position) {
        self.position = start;
        self.line.first_ply =
            2 * (u64::from(start.fullmove_number()) - 1) + u64::from(!start.turn().is_white());
    }

    /// Checks the number on a move, and goes on counting from it. The first may be any number, as
    /// a FEN's own often means nothing, and annotators often misnumber a variation.
    pub fn number(&mut self, number: u64, black: bool) -> Result<(), Cause> {
        let ply = self.line.first_ply.wrapping_add(self.line.plies as u64);
        let (expected, turn) = (ply / 2 + 1, self.position.turn());
        // Some write Black's moves with one dot, so only the number of the next move is suspect.
        if if turn.is_white() {
            black
        } else {
            !black && number == expected + 1 && self.line.plies > 0
        } {
            return Err(Cause::WrongSide(turn));
        }
        self.line.first_ply =
            self.line.first_ply.wrapping_add(number.wrapping_sub(expected).wrapping_mul(2));
        if number == expected || self.line.plies == 0 || !self.line.suspended.is_empty() {
            Ok(())
        } else {
            Err(Cause::OtherNumber(expected))
        }
    }

    pub fn nag(&mut self, at: usize, nag: u32) {
        self.line.early_nag = self.line.last.is_none().then_some(at);
        self.line.record(Event::Nag(nag));
    }

    pub fn word(&mut self, at: usize, word: &[u8]) -> Result<(), Fault> {
        if Notation::parse_plain(word).is_some_and(|notation| self.play(notation)) {
            return Ok(());
        }
        match (Word::parse(&decode(word)).ok_or((at, Cause::Unrecognised))?, self.line.last) {
            (Word::Annotated(Some(notation), _), _) if !self.play(notation) => {
                Err((at, self.refusal(word, notation)))
            }
            (Word::Annotated(_, nags), _) => {
                nags.into_iter().for_each(|nag| self.nag(at, nag));
                Ok(())
            }
            (Word::CheckMark, Some(_))
            | (Word::EnPassantMark, Some(Play { kind: PlayKind::EnPassant, .. })) => Ok(()),
            (Word::CheckMark | Word::EnPassantMark, _) => Err((at, Cause::NoMove)),
        }
    }

    fn refusal(&self, word: &[u8], notation: Notation) -> Cause {
        let verdict =
            Judge { rules: self.rules, position: &self.position }.notation(&decode(word), notation);
        match verdict.reason {
            Some(Reason::Unreadable) => Cause::Unrecognised,
            reason => Cause::Move {
                ply: self.line.plies + 1,
                in_variation: !self.line.suspended.is_empty(),
                ambiguous: reason == Some(Reason::Ambiguous),
                sentence: verdict.sentence,
            },
        }
    }

    pub fn open(&mut self, at: usize) -> Result<(), Fault> {
        let last = self.line.last.ok_or((at, Cause::NoMove))?;
        if self.line.suspended.len() == MAX_NESTING {
            return Err((at, Cause::TooDeep));
        }
        self.line.suspended.push(Suspended {
            before: self.before,
            last,
            plies: self.line.plies,
            first_ply: self.line.first_ply,
            opened_at: at,
        });
        (self.position, self.line.last, self.line.plies) = (self.before, None, self.line.plies - 1);
        self.line.record(Event::Open);
        Ok(())
    }

    pub fn close(&mut self, at: usize) -> Result<(), Fault> {
        self.end_line()?;
        let line = self.line.suspended.pop().ok_or((at, Cause::UnopenedVariation))?;
        self.resume(line);
        self.line.record(Event::Close);
        Ok(())
    }

    fn end_line(&self) -> Result<(), Fault> {
        self.line.early_nag.map_or(Ok(()), |at| Err((at, Cause::NoMove)))
    }

    fn resume(&mut self, line: Suspended) {
        (self.before, self.line.last, self.line.plies) = (line.before, Some(line.last), line.plies);
        self.line.first_ply = line.first_ply;
        self.position = line.before.after(self.rules, line.last);
    }

    /// Returns to the end of the main line, which is a fault if a variation was still open.
    pub fn finish(&mut self) -> Result<(), Fault> {
        let Some(main_line) = self.line.suspended.drain(..).next() else { return self.end_line() };
        let at = main_line.opened_at;
        self.resume(main_line);
        Err((at, Cause::UnclosedVariation))
    }
}
