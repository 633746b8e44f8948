//! Chess as a search walks it.

use std::fmt::Display;
use std::sync::Arc;

use super::actions::{BadAction, Inexpressible};
use super::encode::Encoder;
use super::line::Line;
use super::mates::winning_play;
use crate::search::{End, Leaf, Variation, Walk};
use crate::tensors::Tensors;
use chess::{Board, Move, Outcome, Play, PlayKind, Position};

/// A board, and a line that leads on from it.
pub struct Walker {
    encoder: Arc<Encoder>,
    board: Board,
    root: Line,
    line: Line,
    is_at_root: bool,
    plays: Vec<Play>,
}

fn end_for_mover(outcome: Outcome, position: &Position) -> End {
    match outcome.winner {
        None => End::Draw,
        Some(winner) if winner == position.turn() => End::Win,
        Some(_) => End::Loss,
    }
}

impl Walker {
    pub fn new(board: Board, encoder: Arc<Encoder>) -> Result<Self, Inexpressible> {
        let root = Line::of(&board, &encoder)?;
        Ok(Self { encoder, board, line: root.clone(), root, is_at_root: true, plays: Vec::new() })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The index of a legal move at the root. `action` can be any number that a user gave.
    pub fn check(
        &self,
        action: impl TryInto<usize> + Display + Copy,
    ) -> Result<u16, Box<BadAction>> {
        let actions = &self.encoder.actions;
        let position = &self.root.position;
        Ok(actions.index(position.turn(), actions.play(self.board.rules(), position, action)?))
    }

    /// The moves of a line from the root.
    pub fn moves(&self, variation: &Variation) -> Vec<Move> {
        let Encoder { actions, rules, .. } = &*self.encoder;
        let mut position = self.root.position;
        let mut moves = Vec::new();
        for &action in &variation.actions {
            let play = actions.known_play(rules, &position, action);
            moves.push(position.to_move(rules, play));
            position.apply(rules, play);
        }
        if variation.wins_next {
            let plays = position.legal_plays(rules);
            let winning = winning_play(rules, &position, &plays);
            moves.extend(winning.map(|place| position.to_move(rules, plays[place])));
        }
        moves
    }

    #[inline]
    fn play(&self, action: u16) -> Play {
        let Encoder { actions, rules, .. } = &*self.encoder;
        actions.known_play(rules, &self.line.position, action)
    }
}

impl Walk for Walker {
    #[inline]
    fn rewind(&mut self) {
        self.line.rewind(&self.root);
        self.is_at_root = true;
    }

    #[inline]
    fn descend(&mut self, action: u16) {
        self.line.push(&self.encoder.rules, self.play(action));
        self.is_at_root = false;
    }

    fn examine(&mut self, leaf: &mut Leaf) -> Option<End> {
        let Encoder { actions, rules, .. } = &*self.encoder;
        let position = &self.line.position;
        self.plays.clear();
        position.list_plays(rules, &mut self.plays);
        let occurrences = self.line.occurrences(rules);
        if let Some(end) = self.line.outcome(rules, !self.plays.is_empty(), || occurrences) {
            return Some(end_for_mover(end, position));
        }
        // Whoever stands worse would claim these. At the root nobody has, so play goes on.
        let has_repeated =
            rules.laws().repetitions.is_some_and(|times| occurrences >= times.into());
        if !self.is_at_root && (has_repeated || position.clock_has_run(rules, 2)) {
            return Some(End::Draw);
        }
        leaf.legal.clear();
        let mover = position.turn();
        let plain = actions.plain(mover);
        leaf.legal.extend(self.plays.iter().map(|&play| match play.kind {
            PlayKind::Plain => plain[play.from.index()][play.to.index()],
            _ => actions.index(mover, play),
        }));
        leaf.winning = winning_play(rules, position, &self.plays);
        None
    }

    #[inline]
    fn show(&self, legal: &[u16], out: &mut Tensors) {
        self.line.show(&self.encoder, legal, out);
    }

    fn advance(&mut self, action: u16) {
        self.rewind();
        let play = self.play(action);
        self.board.push(play);
        self.root.push(&self.encoder.rules, play);
        self.line.push(&self.encoder.rules, play);
    }

    fn ending(&self) -> Option<End> {
        Some(end_for_mover(self.board.outcome(false)?, self.board.position()))
    }
}
