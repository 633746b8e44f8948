//! What several columns need to know of a game, worked out once.

use std::cell::Cell;

use crate::analysis::{Score, Swing};
use crate::facts::SharedPawns;
use chess::Position;
use lookup::{Opening, line_opening};
use pgn::{Eval, Game, View, WrittenEval, clock, eval};

/// Parts of a [`Study`]. Each includes those that it is made from.
pub mod needs {
    pub const POSITIONS: u8 = 1;
    pub const CLOCKS: u8 = 2;
    pub const EVALS: u8 = 4;
    pub const SWINGS: u8 = 8 | EVALS;
    pub const OPENING: u8 = 16;
}

pub type Column = frame::Column<Rows<'static>>;

/// The rows that one game adds: one, or one for each move.
pub struct Rows<'a> {
    pub game: &'a Game<'a>,
    pub study: &'a Study,
    pub count: usize,
    pub room: &'a Cell<Option<usize>>,
}

impl frame::Rows for Rows<'static> {
    type Of<'a> = Rows<'a>;
}

impl Rows<'_> {
    /// How often to add a value of this size: for each row, or not at all once the batch is too large.
    pub fn repeats(&self, bytes: usize) -> usize {
        self.room.update(|room| room?.checked_sub(bytes.checked_mul(self.count)?));
        self.room.get().map_or(0, |_| self.count)
    }
}

#[derive(Default)]
pub struct Study {
    needs: u8,
    /// Before each play, and then the last.
    pub positions: Vec<Position>,
    /// For the position before each play.
    pub pawns: SharedPawns,
    /// One for each play, or none at all if no play has one. So are the next two.
    pub clocks: Vec<Option<f64>>,
    pub evals: Vec<Option<Eval>>,
    pub swings: Vec<Option<Swing>>,
    /// Whether a comma in an evaluation is a decimal one, so that no depth follows it.
    pub has_commas: bool,
    pub opening: Option<Opening>,
    /// The same as `evals`, before they are turned to White's side.
    written: Vec<Option<WrittenEval>>,
}

/// Gives one play its value, if it has one. There are none at all until some play does.
#[inline]
fn note<T: Copy>(values: &mut Vec<Option<T>>, game: &Game, index: usize, value: Option<T>) {
    if value.is_some() {
        if values.is_empty() {
            values.resize(game.plays.len(), None);
        }
        values[index] = value;
    }
}

/// A value from the comments on each play, or none at all if no play has one.
pub fn notes<T: Copy>(game: &Game, read: impl Fn(&[u8]) -> Option<T>) -> Vec<Option<T>> {
    let mut values = Vec::new();
    game.each_comment(|index, text| note(&mut values, game, index, read(text)));
    values
}

impl Study {
    pub fn new(needs: u8) -> Self {
        Self { needs, ..Self::default() }
    }

    fn wants(&self, part: u8) -> bool {
        self.needs & part == part
    }

    pub fn take_up(&mut self, game: &Game) {
        self.positions.clear();
        self.pawns.take();
        self.clocks.clear();
        self.evals.clear();
        self.swings.clear();
        self.written.clear();
        self.read_comments(game);
        let is_judged = self.turn_evals(game) && self.wants(needs::SWINGS);
        if self.wants(needs::POSITIONS) || self.wants(needs::SWINGS) && !self.evals.is_empty() {
            let mut position = game.start.unwrap_or(game.end);
            self.positions.push(position);
            self.positions.extend(game.plays.iter().map(|&play| {
                position.apply(&game.rules, play);
                position
            }));
        }
        if is_judged {
            let is_usual = self.positions[0].repeats(&game.rules.start());
            let mut last = is_usual.then_some(Score::START);
            self.swings.extend(self.positions.iter().zip(&self.evals).map(|(position, eval)| {
                let mover = position.turn();
                let before =
                    std::mem::replace(&mut last, eval.map(|eval| Score::after(mover, eval)));
                Some(Swing { mover, before: before?, after: last? })
            }));
        }
        if self.wants(needs::OPENING) {
            self.opening =
                game.start.and_then(|start| line_opening(&game.rules, start, &game.plays));
        }
    }

    fn read_comments(&mut self, game: &Game) {
        let wants_clocks = self.wants(needs::CLOCKS);
        let wants_evals = self.wants(needs::EVALS);
        if !(wants_clocks || wants_evals) {
            return;
        }
        game.each_comment(|index, text| {
            if wants_clocks {
                note(&mut self.clocks, game, index, clock(text));
            }
            if wants_evals {
                note(&mut self.written, game, index, eval(text));
            }
        });
    }

    /// Returns whether there are any, and it is known whose side they all take.
    fn turn_evals(&mut self, game: &Game) -> bool {
        let view = View::of(self.written.iter().copied());
        self.has_commas = view == View::Commas;
        let Some(start) = game.start.filter(|_| !self.written.is_empty()) else { return false };
        let mut mover = !start.turn();
        let mut is_settled = true;
        self.evals.extend(self.written.iter().map(|&written| {
            mover = !mover;
            is_settled &= view.settles(written?, mover);
            Some(view.turned(written?, mover))
        }));
        is_settled
    }

    /// The position before each play.
    pub fn before(&self) -> &[Position] {
        &self.positions[..self.positions.len() - 1]
    }

    /// The swing of every move of a whole game that was analysed, and otherwise none. A last move
    /// needs no evaluation if it ends the game, and a first has no swing after a set-up.
    pub fn analysis(&self, game: &Game) -> Vec<Swing> {
        let is_set_up = matches!((&self.swings[..], &self.evals[..]), ([None, ..], [Some(_), ..]));
        let judged = &self.swings[usize::from(is_set_up)..];
        let swings: Vec<Swing> = judged.iter().map_while(|&swing| swing).collect();
        let is_whole = match judged.len() - swings.len() {
            0 => true,
            1 => game.end.legal_move_count(&game.rules) == 0,
            _ => false,
        };
        if is_whole && !game.is_cut { swings } else { Vec::new() }
    }
}
