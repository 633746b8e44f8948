//! Where a replay is among the variations and the move numbers, and what it has kept.

use super::comment::Comment;
use crate::error::Cause;
use crate::limits::MAX_PLIES;
use chess::{Color, Play, Position};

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

/// What a line's move numbers make the game's first ply, counted from 0.
#[derive(Clone, Copy, Default)]
pub struct Numbering {
    first_ply: i64,
    /// As it was before the last jump: a return to that shows the jump to be one slip.
    before_jump: Option<i64>,
}

impl Numbering {
    pub fn of(start: &Position) -> Self {
        let moves = i64::from(start.fullmove_number()) - 1;
        Self { first_ply: 2 * moves + i64::from(!start.turn().is_white()), before_jump: None }
    }
}

/// A line that is waiting for one of its variations to end.
pub struct Suspended {
    /// The position before its last play.
    pub before: Position,
    pub last: Play,
    /// That of [`Progress::plays`].
    pub length: usize,
    pub plies: usize,
    pub numbering: Numbering,
    /// Where the variation's `(` is.
    pub opened_at: usize,
}

#[derive(Default)]
pub struct Progress<'t> {
    pub last: Option<Play>,
    /// From the start of the game, along the current line.
    pub plies: usize,
    pub numbering: Numbering,
    /// Where a NAG stands that is still waiting for the first move of its line.
    pub early_nag: Option<usize>,
    pub suspended: Vec<Suspended>,
    /// Those of the main line, and then of each variation that is open.
    pub plays: Vec<Play>,
    /// In those that have been closed.
    pub plies_in_variations: usize,
    pub main_comments: Vec<(usize, Comment<'t>)>,
    /// Each with the index of its play.
    pub main_nags: Vec<(usize, u32)>,
    /// Kept only on request.
    pub events: Option<Vec<Event<'t>>>,
}

impl<'t> Progress<'t> {
    pub fn reset(&mut self) {
        (self.last, self.plies, self.early_nag) = (None, 0, None);
        self.suspended.clear();
        self.plays.clear();
        self.plies_in_variations = 0;
        self.main_comments.clear();
        self.main_nags.clear();
    }

    #[inline(always)]
    pub fn record(&mut self, event: Event<'t>) {
        if let Some(events) = &mut self.events
            && self.plays.len() + self.plies_in_variations <= MAX_PLIES
        {
            events.push(event);
        }
    }

    #[inline(always)]
    pub fn made(&mut self, play: Play) {
        self.plays.push(play);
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

    pub fn nag(&mut self, at: usize, nag: u32) {
        self.early_nag = self.last.is_none().then_some(at);
        if self.suspended.is_empty() {
            self.main_nags.push((self.plies.saturating_sub(1), nag));
        }
        self.record(Event::Nag(nag));
    }

    /// The next ply, as the move numbers count it.
    #[inline]
    pub fn numbered_ply(&self) -> i64 {
        self.numbering.first_ply + self.plies as i64
    }

    /// Checks the number on a move, and goes on counting from it. The first may be any number, as
    /// a FEN's own often means nothing, and annotators often misnumber a variation.
    pub fn number(&mut self, number: i64, black: bool, turn: Color) -> Result<(), Cause> {
        let expected = self.numbered_ply().div_euclid(2) + 1;
        // Some write Black's moves with one dot, so only the number of the next move is suspect.
        if if turn.is_white() { black } else { !black && number == expected + 1 && self.plies > 0 }
        {
            return Err(Cause::WrongSide(turn));
        } else if number == expected {
            return Ok(());
        }
        let Numbering { first_ply, before_jump } = self.numbering;
        let renumbered = first_ply + 2 * (number - expected);
        let is_fault =
            self.plies > 0 && self.suspended.is_empty() && before_jump != Some(renumbered);
        self.numbering =
            Numbering { first_ply: renumbered, before_jump: is_fault.then_some(first_ply) };
        if is_fault { Err(Cause::OtherNumber(expected)) } else { Ok(()) }
    }
}
