//! The order in which the moves of a node are tried.

use chess::{Play, PlayKind, Position, Rules, Sight, SquareSet};

use super::history::{Context, History};
use crate::eval::Evaluator;

const HASH_MOVE: i32 = 4 << 24;
const CAPTURE: i32 = 3 << 24;
const KILLER: i32 = 2 << 24;
const LOSING_CAPTURE: i32 = -(1 << 24);
const CHECK_BONUS: i32 = 6000;
/// What a centipawn that a quiet move seems to gain adds to its history score.
const QUIET_GAIN_WEIGHT: i32 = 20;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub play: Play,
    /// Whether it neither takes nor promotes.
    pub is_quiet: bool,
    /// Whether it is quiet, and seems to give check or to reach the goal.
    pub is_forcing: bool,
    /// Whether it is quiet, and goes where nothing attacks now.
    pub is_safe: bool,
    priority: i32,
}

/// The lists of one ply, which keep their memory from node to node.
#[derive(Default)]
pub struct Moves {
    /// Once they are being ranked, only its length and its first `unranked` moves mean anything.
    pub legal: Vec<Play>,
    waiting: Vec<Candidate>,
    /// The quiet moves that have not been ranked yet.
    unranked: usize,
    pub tried: Vec<Candidate>,
}

#[inline]
pub fn is_quiet(position: &Position, play: Play) -> bool {
    position.captured(play).is_none() && play.promotion().is_none()
}

impl Moves {
    pub fn list(&mut self, rules: &Rules, position: &Position) {
        self.legal.clear();
        self.tried.clear();
        self.waiting.clear();
        position.list_plays(rules, &mut self.legal);
    }

    /// Ranks the captures and promotions, and the two moves that come before quiet ones.
    pub fn rank_first(
        &mut self,
        evaluator: &Evaluator,
        history: &History,
        position: &Position,
        [hash_move, killer]: [Play; 2],
    ) {
        // Most moves are told by their target alone to be none of these.
        let mut is_special = [false; 128];
        let targets = position.passed().into_iter().chain([hash_move.to, killer.to]);
        targets.for_each(|to| is_special[to.index()] = true);
        let mut unranked = 0;
        let legal = &mut self.legal[..];
        for index in 0..legal.len() {
            let play = legal[index];
            let is_ordinary = !is_special[play.to.index()]
                && position.piece_at(play.to).is_none()
                && play.promotion().is_none();
            let is_quiet = is_ordinary || is_quiet(position, play);
            let priority = if is_ordinary || is_quiet && play != hash_move && play != killer {
                legal[unranked] = play;
                unranked += 1;
                continue;
            } else if play == hash_move {
                HASH_MOVE
            } else if is_quiet {
                KILLER
            } else {
                CAPTURE + 16 * evaluator.gain(position, play) + history.capture(position, play) / 4
                    - position.piece_at(play.from).map_or(0, |piece| evaluator.value(piece) / 8)
            };
            self.waiting.push(Candidate {
                play,
                is_quiet,
                is_forcing: false,
                is_safe: false,
                priority,
            });
        }
        self.unranked = unranked;
    }

    /// Ranks the other quiet moves, once those before them are done. With `only_forcing`, the rest
    /// of them are left out.
    pub fn rank_quiet(
        &mut self,
        evaluator: &Evaluator,
        history: &History,
        position: &Position,
        context: Context,
        only_forcing: bool,
    ) {
        let forcing = forcing_squares(evaluator.rules(), position);
        let hazards = evaluator.hazards(position);
        for &play in &self.legal[..self.unranked] {
            let letter = match play.kind {
                PlayKind::Drop(letter) => Some(letter),
                _ => position.piece_at(play.from).map(|piece| piece.letter()),
            };
            let is_forcing = letter.is_some_and(|letter| forcing[letter.index()].contains(play.to));
            if is_forcing || !only_forcing {
                let priority = history.quiet(position, play, context)
                    + QUIET_GAIN_WEIGHT * evaluator.quiet_gain(position, play, &hazards)
                    + CHECK_BONUS * i32::from(is_forcing);
                let is_safe = !hazards.covers(play.to);
                self.waiting.push(Candidate {
                    play,
                    is_quiet: true,
                    is_forcing,
                    is_safe,
                    priority,
                });
            }
        }
        self.unranked = 0;
    }

    pub fn has_unranked(&self) -> bool {
        self.unranked > 0
    }

    /// Leaves out the quiet moves that are not forcing.
    pub fn drop_quiet(&mut self) {
        self.waiting.retain(|one| !one.is_quiet || one.is_forcing);
    }

    /// The best move that waits. Captures that lose material come after the quiet moves, and so not
    /// while some are unranked.
    #[inline]
    pub fn next(
        &mut self,
        evaluator: &Evaluator,
        position: &Position,
        weighs_exchanges: bool,
    ) -> Option<Candidate> {
        loop {
            let best = self.waiting.iter().enumerate().max_by_key(|(_, one)| one.priority);
            let (index, &one) = best?;
            if one.is_losing() && self.has_unranked() {
                return None;
            }
            let is_unweighed = !one.is_quiet && one.priority != HASH_MOVE && !one.is_losing();
            if weighs_exchanges
                && is_unweighed
                && !evaluator.gains_at_least(position, one.play, -30)
            {
                self.waiting[index].priority += LOSING_CAPTURE - CAPTURE;
                continue;
            }
            return Some(self.waiting.swap_remove(index));
        }
    }
}

impl Candidate {
    pub fn is_losing(&self) -> bool {
        !self.is_quiet && self.priority < KILLER
    }
}

/// By letter: where a piece of the side to move is likely to give check, or would be in the goal.
fn forcing_squares(rules: &Rules, position: &Position) -> [SquareSet; 32] {
    let us = position.turn();
    let mut squares = [SquareSet::EMPTY; 32];
    for &letter in rules.letters() {
        let goal = rules.goal(us).when(rules.laws().goal_pieces.has(letter));
        let sight = position.king(!us).map(|king| Sight::new(rules, letter.of(!us), king));
        squares[letter.index()] =
            goal | sight.map_or(SquareSet::EMPTY, |sight| sight.attacks(position.occupied()));
    }
    squares
}
