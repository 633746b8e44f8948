//! The state of a search, and what every node does with it.

use std::time::Instant;

use base::parallel::Stop;
use chess::{Play, Position, Rules};

use super::history::{History, PieceTo};
use super::order::{Moves, is_quiet};
use super::path::Path;
use super::score::of_outcome;
use super::table::{Bound, Found, Table};
use super::techniques::Techniques;
use crate::eval::Evaluator;

/// The nodes between two looks at the clock.
const NODES_PER_LOOK: u64 = 256;

/// A limit was reached, or the search was told to stop.
pub struct Halt;

/// The scores between which the search must be exact.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The null window, which only asks whether the score is at least `beta`.
    pub fn null(beta: i32) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// As the other side sees it.
    pub fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    pub fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// What a score that was found in this window says of the true one.
    pub fn bound(self, score: i32) -> Bound {
        match score {
            _ if score >= self.beta => Bound::Lower,
            _ if score <= self.alpha => Bound::Upper,
            _ => Bound::Exact,
        }
    }
}

/// A position, and how it is to be searched.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub position: &'a Position,
    pub ply: usize,
    pub depth: i32,
    /// The plies that were taken off that, for a late move.
    pub reduction: i32,
    /// Whether some move is expected to refute the line.
    pub expects_cut: bool,
    /// Whether this is the search, with no pass, that verifies a null move cut.
    pub is_verification: bool,
}

impl<'a> Node<'a> {
    pub fn new(position: &'a Position, ply: usize, depth: i32, expects_cut: bool) -> Self {
        Self { position, ply, depth, reduction: 0, expects_cut, is_verification: false }
    }
}

/// What the search of a node knows when it comes to the moves.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub found: Option<Found>,
    /// None in check.
    pub eval: Option<i32>,
    /// Whether that is better than it was a move ago.
    pub is_improving: bool,
}

pub struct Searcher<'a> {
    pub rules: &'a Rules,
    pub evaluator: &'a Evaluator,
    pub techniques: Techniques,
    pub table: &'a mut Table,
    pub history: &'a mut History,
    pub path: &'a mut Path,
    pub stop: &'a Stop<'a>,
    pub deadline: Option<Instant>,
    pub most_nodes: u64,
    pub nodes: u64,
    pub root_depth: i32,
    /// By ply: the lists of moves, and the best line from there, its last move first.
    pub moves: Vec<Moves>,
    pub lines: Vec<Vec<Play>>,
}

impl Searcher<'_> {
    /// The position after a play at `ply`, which is noted in the path.
    #[inline]
    pub fn make(&mut self, position: &Position, play: Play, ply: usize) -> Position {
        let next = position.after(self.rules, play);
        let frame = &mut self.path.frames[ply];
        frame.play = play;
        frame.is_quiet = play != Play::PASS && is_quiet(position, play);
        frame.piece_to =
            if play == Play::PASS { PieceTo::default() } else { PieceTo::of(position, play) };
        let key = next.key_after(self.rules, position, play, frame.key);
        let frame = &mut self.path.frames[ply + 1];
        frame.key = key;
        frame.is_check = next.is_check(self.rules);
        next
    }

    #[inline]
    pub fn visit(&mut self, ply: usize) -> Result<(), Halt> {
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.nodes >= self.most_nodes
            || self.nodes.is_multiple_of(NODES_PER_LOOK)
                && (self.stop.check().is_err() || is_late())
        {
            return Err(Halt);
        }
        self.nodes += 1;
        self.lines[ply].clear();
        Ok(())
    }

    /// The score of a position in which the game is over, unless that is for lack of moves.
    #[inline]
    pub fn ending(&self, position: &Position, ply: usize) -> Option<i32> {
        let rules = self.rules;
        if let Some(outcome) = position.variant_ending(rules) {
            return Some(of_outcome(outcome, position.turn(), ply));
        }
        let is_drawn = position.clock_has_run(rules, 2)
            || position.count_has_run()
            || position.occupied().len() <= 4 && position.is_insufficient_material(rules);
        if is_drawn {
            let is_stuck = position.legal_move_count(rules) == 0;
            return Some(if is_stuck { self.without_moves(position, ply) } else { 0 });
        }
        self.path.repetition(position, ply)
    }

    pub fn without_moves(&self, position: &Position, ply: usize) -> i32 {
        of_outcome(position.outcome_without_moves(self.rules), position.turn(), ply)
    }

    /// The evaluation to store, and the one to go by. A position in check has none.
    #[inline]
    pub fn evaluate(
        &self,
        position: &Position,
        ply: usize,
        found: Option<Found>,
    ) -> (i32, Option<i32>) {
        if self.path.frames[ply].is_check {
            return (0, None);
        }
        let raw = found.map_or_else(|| self.evaluator.evaluate(position), |found| found.eval);
        (raw, Some(self.adjusted(position, ply, raw)))
    }

    /// A lead shrinks as a draw by the count of moves comes nearer.
    #[inline]
    fn adjusted(&self, position: &Position, ply: usize, eval: i32) -> i32 {
        let allowed = match position.count_limit() {
            0 => self.rules.laws().move_rule.map(|moves| 2 * u32::from(moves)),
            limit => Some(limit.into()),
        };
        let used = allowed.map_or(0, |plies| 64 * position.halfmove_clock().min(plies) / plies);
        let correction = if self.techniques.correction {
            self.history.correction(position, self.path.context(ply))
        } else {
            0
        };
        (eval + correction) * (128 - used as i32) / 128
    }

    pub fn extend_line(&mut self, play: Play, ply: usize) {
        let (here, below) = self.lines.split_at_mut(ply + 1);
        here[ply].clone_from(&below[0]);
        here[ply].push(play);
    }
}
