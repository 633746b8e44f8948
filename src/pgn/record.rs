//! A game that outlives its chunk. Tags, comments and variations are parsed again when asked for.

use super::game::join_comments;
use super::lexer::Comment;
use super::parser::Parser;
use super::replay::Event;
use super::{Collector, Game, GameResult, MAX_GAME_BYTES, Origin, PgnError, Tags};
use crate::chess::{Play, Position, Rules};

#[derive(Debug)]
pub struct Record {
    text: Box<[u8]>,
    pub start: Option<Position>,
    pub plays: Vec<Play>,
    pub result: GameResult,
    pub error: Option<Box<PgnError>>,
}

/// The main line or a variation.
#[derive(Debug)]
pub struct Line {
    /// The index of the line that this branches from, and of the play there that it replaces.
    pub parent: Option<(usize, usize)>,
    pub start: Position,
    pub plays: Vec<Play>,
    /// The one before the first play, then one for each play.
    pub comments: Vec<String>,
    pub nags: Vec<Vec<u32>>,
}

impl Record {
    pub fn tags(&self) -> Tags<'_> {
        Parser::tags(&self.text[..self.text.len().min(MAX_GAME_BYTES)])
    }

    /// The main line first, and every variation after its parent.
    pub fn lines(&self) -> Vec<Line> {
        let (start, events) = Parser::events(&self.text);
        let mut builder = Builder::default();
        builder.open(None, start.unwrap_or_else(Position::start));
        for event in events {
            if start.is_some()
                || matches!(event, Event::Comment(_)) && builder.lines[0].plays.is_empty()
            {
                builder.add(event);
            }
        }
        while !builder.open.is_empty() {
            builder.close();
        }
        builder.lines
    }
}

struct OpenLine<'t> {
    index: usize,
    /// The position before the last play.
    before: Position,
    /// On the last play.
    comments: Vec<Comment<'t>>,
    /// On the last play, or on the first if that is still to come.
    nags: Vec<u32>,
}

#[derive(Default)]
struct Builder<'t> {
    lines: Vec<Line>,
    open: Vec<OpenLine<'t>>,
}

impl<'t> Builder<'t> {
    fn open(&mut self, parent: Option<(usize, usize)>, start: Position) {
        self.open.push(OpenLine {
            index: self.lines.len(),
            before: start,
            comments: Vec::new(),
            nags: Vec::new(),
        });
        self.lines.push(Line {
            parent,
            start,
            plays: Vec::new(),
            comments: Vec::new(),
            nags: Vec::new(),
        });
    }

    fn close(&mut self) {
        if let Some(mut open) = self.open.pop() {
            open.end_play(&mut self.lines[open.index]);
        }
    }

    fn add(&mut self, event: Event<'t>) {
        let Some(open) = self.open.last_mut() else { return };
        let line = &mut self.lines[open.index];
        match event {
            Event::Play(play) => {
                open.end_play(line);
                if let Some(&last) = line.plays.last() {
                    open.before.apply(Rules::standard(), last);
                }
                line.plays.push(play);
            }
            Event::Comment(comment) => open.comments.push(comment),
            Event::Nag(nag) => open.nags.push(nag),
            Event::Open => {
                let (parent, start) =
                    ((open.index, line.plays.len().saturating_sub(1)), open.before);
                self.open(Some(parent), start);
            }
            Event::Close => self.close(),
        }
    }
}

impl OpenLine<'_> {
    fn end_play(&mut self, line: &mut Line) {
        line.comments.push(join_comments(self.comments.drain(..)));
        if !line.plays.is_empty() {
            line.nags.push(std::mem::take(&mut self.nags));
        }
    }
}

#[derive(Default)]
pub struct Records(Vec<Record>);

impl Collector for Records {
    type Output = Vec<Record>;

    fn game(&mut self, game: &Game) {
        let (text, plays) = (game.text.into(), game.plays.clone());
        self.0.push(Record {
            text,
            start: game.start,
            plays,
            result: game.result,
            error: game.error.clone(),
        });
    }

    fn finish(mut self, origin: &Origin) -> Vec<Record> {
        self.0
            .iter_mut()
            .filter_map(|record| record.error.as_deref_mut())
            .for_each(|error| origin.place(error));
        self.0
    }
}
