//! Games that outlive their chunk. Tags, comments and variations are parsed again when asked for.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use super::games::Games;
use super::given::GivenGame;
use crate::error::PgnError;
use crate::parse::{Event, Form, Game, Parser, Rulebook, Tag, Tags, packed_text, row_text};
use crate::text::trimmed;
use crate::tree::Tree;
use crate::values::GameResult;
use crate::write::TagList;
use chess::{Board, Play, Position, Rules};
use input::{Collector, Fault, Origin};

/// A [`Form`] that owns what it needs.
#[derive(Debug)]
enum OwnForm {
    Text,
    Row(TagList),
    Packed(TagList),
    Given(Arc<GivenGame>),
}

/// A position is larger than all the rest of a record, and few games have one of their own.
#[derive(Debug)]
enum Start {
    Unknown,
    Usual,
    Own(Box<Position>),
}

#[derive(Debug)]
pub struct Record {
    /// Its number within the chunk, until the chunk is finished.
    pub id: i64,
    text: Box<[u8]>,
    form: OwnForm,
    pub rules: Arc<Rules>,
    start: Start,
    pub plays: Vec<Play>,
    pub is_cut: bool,
    pub result: GameResult,
    pub error: Option<Box<PgnError>>,
    pub notices: Vec<PgnError>,
    /// It is kept only for its fault to be reported.
    pub(super) is_missed: bool,
}

/// A line that ends with a result can cut an open comment short. In its file a game's last line did not,
/// perhaps because another game followed on it, as one then seems to here.
fn continued(text: &[u8]) -> Vec<u8> {
    let last_line = text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let ends = GameResult::ends(last_line) && !last_line.contains(&b';');
    [text, if ends { b"[" } else { b"" }].concat()
}

impl Record {
    /// None if its tags give no position.
    pub fn start(&self) -> Option<Position> {
        match &self.start {
            Start::Unknown => None,
            Start::Usual => Some(self.rules.start()),
            Start::Own(start) => Some(**start),
        }
    }

    /// The game as its source had it, without the white space around it.
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self.form {
            OwnForm::Row(_) => row_text(&self.tags(), &self.text).into(),
            OwnForm::Packed(_) => packed_text(&self.tags(), &self.text).into(),
            _ => trimmed(&self.text).into(),
        }
    }

    pub fn tags(&self) -> Tags<'_> {
        let (mut tags, given): (_, &[_]) = match &self.form {
            OwnForm::Text => (Parser::tags(&self.text), &[]),
            OwnForm::Row(given) => (Parser::tags(&self.text), given),
            OwnForm::Packed(given) => (Tags::default(), given),
            OwnForm::Given(game) => (Tags::default(), &game.tags),
        };
        tags.add_given(Tag::all_given(given));
        tags
    }

    /// The board after so many plays of the main line.
    pub fn board(&self, plies: usize) -> Option<Board> {
        let mut board = Board::new(self.rules.clone(), self.start()?);
        self.plays.iter().take(plies).for_each(|&play| board.push(play));
        Some(board)
    }

    /// All its moves and notes.
    pub fn tree(&self) -> Tree {
        let rulebook = Rulebook::fixed(self.rules.clone(), self.start());
        let text;
        let events = match &self.form {
            OwnForm::Text => {
                text = continued(&self.text);
                Parser::events(&text, &rulebook)
            }
            OwnForm::Row(tags) => Parser::row_events(Tag::all_given(tags), &self.text, &rulebook),
            OwnForm::Packed(_) => self.plays.iter().copied().map(Event::Play).collect(),
            OwnForm::Given(game) => return game.tree.copy(Tree::MAIN),
        };
        let mut tree = Tree::from_events(self.board(0), events);
        // Some faults show only in the text around the game.
        tree.truncate(self.plays.len());
        tree.settle_view();
        tree
    }
}

#[derive(Default)]
pub struct Records(Vec<Record>);

impl Collector<Games> for Records {
    type Output = Vec<Record>;

    fn add(&mut self, game: &Game) {
        let given = || game.tags.given().map(|(name, value)| (name.into(), value.into())).collect();
        self.0.push(Record {
            id: game.number as i64,
            text: game.text.into(),
            form: match game.form {
                Form::Text => OwnForm::Text,
                Form::Row => OwnForm::Row(given()),
                Form::Packed => OwnForm::Packed(given()),
                Form::Given(given) => OwnForm::Given(Arc::clone(
                    (given as &dyn Any).downcast_ref().expect("it is a GivenGame"),
                )),
            },
            rules: game.rules.clone(),
            start: match &game.start {
                None => Start::Unknown,
                Some(_) if game.has_usual_start() => Start::Usual,
                Some(start) => Start::Own(Box::new(*start)),
            },
            plays: game.plays.clone(),
            is_cut: game.is_cut,
            result: game.result,
            error: game.error.clone(),
            notices: game.notices.clone(),
            is_missed: false,
        });
    }

    fn missed(&mut self, game: &Game) {
        self.add(game);
        self.0.last_mut().into_iter().for_each(|record| record.is_missed = true);
    }

    fn finish(mut self, origin: &Origin) -> Vec<Record> {
        for record in &mut self.0 {
            record.id = origin.id(record.id as u64);
            let faults = record.error.as_deref_mut().into_iter().chain(&mut record.notices);
            faults.for_each(|fault| fault.place(origin));
        }
        self.0
    }
}
