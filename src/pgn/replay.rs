//! Checking the moves of a game and of its variations, one token at a time.

use super::lexer::Comment;
use super::text::decode;
use super::words::Word;
use super::{Cause, GameResult, MAX_NESTING, Tags};
use crate::chess::{
    FenFault, Judge, Notation, Play, PlayKind, Position, Reason, Rules, STARTING_FEN, Validation,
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
    /// Inside a variation.
    Result(GameResult),
}

/// A line that is waiting for one of its variations to end.
struct Suspended {
    /// The position before its last play.
    before: Position,
    last: Play,
    plies: usize,
    /// Where the variation's `(` is.
    opened_at: usize,
}

pub struct Replay<'t> {
    rules: &'static Rules,
    pub position: Position,
    /// The position before the last play of the current line.
    before: Position,
    last: Option<Play>,
    /// From the start of the game, along the current line.
    plies: usize,
    /// Where a NAG stands that is still waiting for the first move of its line.
    early_nag: Option<usize>,
    suspended: Vec<Suspended>,
    pub main_line: Vec<Play>,
    pub main_comments: Vec<(usize, Comment<'t>)>,
    /// Kept only on request.
    pub events: Option<Vec<Event<'t>>>,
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
            last: None,
            plies: 0,
            early_nag: None,
            suspended: Vec::new(),
            main_line: Vec::new(),
            main_comments: Vec::new(),
            events: None,
        }
    }

    pub fn reset(&mut self) {
        (self.last, self.plies, self.early_nag) = (None, 0, None);
        self.suspended.clear();
        self.main_line.clear();
        self.main_comments.clear();
    }

    #[inline(always)]
    pub fn record(&mut self, event: Event<'t>) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }

    /// False, with nothing changed, unless the move is legal.
    #[inline(always)]
    pub fn play(&mut self, notation: Notation) -> bool {
        let Some(play) = self.position.advance(self.rules, notation, &mut self.before) else {
            return false;
        };
        if self.suspended.is_empty() {
            self.main_line.push(play);
        }
        (self.last, self.plies, self.early_nag) = (Some(play), self.plies + 1, None);
        self.record(Event::Play(play));
        true
    }

    #[inline(always)]
    pub fn comment(&mut self, comment: Comment<'t>) {
        if self.suspended.is_empty() {
            self.main_comments.push((self.plies, comment));
        }
        self.record(Event::Comment(comment));
    }

    pub fn nag(&mut self, at: usize, nag: u32) {
        self.early_nag = self.last.is_none().then_some(at);
        self.record(Event::Nag(nag));
    }

    pub fn word(&mut self, at: usize, word: &[u8]) -> Result<(), Fault> {
        if Notation::parse_plain(word).is_some_and(|notation| self.play(notation)) {
            return Ok(());
        }
        match (Word::parse(&decode(word)).ok_or((at, Cause::Unrecognised))?, self.last) {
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
                ply: self.plies + 1,
                in_variation: !self.suspended.is_empty(),
                ambiguous: reason == Some(Reason::Ambiguous),
                sentence: verdict.sentence,
            },
        }
    }

    pub fn open(&mut self, at: usize) -> Result<(), Fault> {
        let last = self.last.ok_or((at, Cause::NoMove))?;
        if self.suspended.len() == MAX_NESTING {
            return Err((at, Cause::TooDeep));
        }
        self.suspended.push(Suspended {
            before: self.before,
            last,
            plies: self.plies,
            opened_at: at,
        });
        (self.position, self.last, self.plies) = (self.before, None, self.plies - 1);
        self.record(Event::Open);
        Ok(())
    }

    pub fn close(&mut self, at: usize) -> Result<(), Fault> {
        self.end_line()?;
        let line = self.suspended.pop().ok_or((at, Cause::UnopenedVariation))?;
        self.resume(line);
        self.record(Event::Close);
        Ok(())
    }

    fn end_line(&self) -> Result<(), Fault> {
        self.early_nag.map_or(Ok(()), |at| Err((at, Cause::NoMove)))
    }

    fn resume(&mut self, line: Suspended) {
        (self.before, self.last, self.plies) = (line.before, Some(line.last), line.plies);
        self.position = line.before.after(self.rules, line.last);
    }

    /// Returns to the end of the main line, which is a fault if a variation was still open.
    pub fn finish(&mut self) -> Result<(), Fault> {
        let Some(main_line) = self.suspended.drain(..).next() else { return self.end_line() };
        let at = main_line.opened_at;
        self.resume(main_line);
        Err((at, Cause::UnclosedVariation))
    }
}
