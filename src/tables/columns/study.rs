//! What several columns need to know of a game, worked out once.

use std::ops::BitOr;

use crate::analysis::{Score, Swing};
use chess::Position;
use lookup::{Opening, latest_opening};
use pgn::{Eval, Game, clock, eval};

/// Parts of a [`Study`]. Each includes those that it is made from.
#[derive(Clone, Copy)]
pub struct Needs(u8);

impl Needs {
    pub const NONE: Self = Self(0);
    pub const POSITIONS: Self = Self(1);
    pub const CLOCKS: Self = Self(2);
    pub const EVALS: Self = Self(4);
    pub const SWINGS: Self = Self(8 | Self::EVALS.0);
    pub const OPENING: Self = Self(16 | Self::POSITIONS.0);

    fn has(self, part: Self) -> bool {
        self.0 & part.0 == part.0
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub struct Study {
    needs: Needs,
    /// Before each play, and then the last.
    pub positions: Vec<Position>,
    /// One for each play, or none at all if no play has one. So are the next two.
    pub clocks: Vec<Option<f64>>,
    pub evals: Vec<Option<Eval>>,
    pub swings: Vec<Option<Swing>>,
    pub opening: Option<Opening>,
}

/// Sets the value of one of `count` plays.
#[inline]
fn note<T: Copy>(values: &mut Vec<Option<T>>, count: usize, index: usize, value: Option<T>) {
    if value.is_some() {
        if values.is_empty() {
            values.resize(count, None);
        }
        values[index] = value;
    }
}

impl Study {
    pub fn new(needs: Needs) -> Self {
        let (positions, clocks, evals, swings) = Default::default();
        Self { needs, positions, clocks, evals, swings, opening: None }
    }

    pub fn take_up(&mut self, game: &Game) {
        let Self { needs, positions, clocks, evals, swings, opening } = self;
        positions.clear();
        clocks.clear();
        evals.clear();
        swings.clear();
        let (wants_clocks, wants_evals) = (needs.has(Needs::CLOCKS), needs.has(Needs::EVALS));
        if wants_clocks || wants_evals {
            // Backwards, so that the first comment on a move has the last word.
            for (index, comment) in game.raw_comments().rev() {
                if wants_clocks {
                    note(clocks, game.plays.len(), index, clock(comment));
                }
                if wants_evals {
                    note(evals, game.plays.len(), index, eval(comment));
                }
            }
        }
        let wants_swings = needs.has(Needs::SWINGS) && !evals.is_empty();
        if needs.has(Needs::POSITIONS) || wants_swings {
            let mut position = game.start.unwrap_or(game.end);
            positions.push(position);
            positions.extend(game.plays.iter().map(|&play| {
                position.apply(&game.rules, play);
                position
            }));
        }
        if wants_swings {
            let mut last = Some(Score::START);
            swings.extend(positions.iter().zip(&*evals).map(|(position, eval)| {
                let (mover, before) = (position.turn(), last);
                last = eval.map(|eval| Score::after(mover, eval));
                Some(Swing { mover, before: before?, after: last? })
            }));
        }
        if needs.has(Needs::OPENING) {
            *opening = game.start.and_then(|_| latest_opening(&game.rules, positions.iter().rev()));
        }
    }

    /// The position before each play.
    pub fn before(&self) -> &[Position] {
        &self.positions[..self.positions.len() - 1]
    }

    /// The swing of every move of a game that was analysed, and otherwise none. A last move needs no
    /// evaluation if it ends the game.
    pub fn analysis(&self, game: &Game) -> Vec<Swing> {
        let swings: Vec<Swing> = self.swings.iter().map_while(|&swing| swing).collect();
        let is_whole = match self.swings.len() - swings.len() {
            0 => true,
            1 => game.end.legal_move_count(&game.rules) == 0,
            _ => false,
        };
        if is_whole { swings } else { Vec::new() }
    }
}
