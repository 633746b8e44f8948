//! A position with its rules and its past.

use std::sync::Arc;

use super::engine::with_engine;
use super::{Judge, Move, Play, Position, Rules};

#[derive(Clone, Debug)]
pub struct Board {
    rules: Arc<Rules>,
    position: Position,
    /// Each play, with the position before it.
    history: Vec<(Position, Play)>,
}

impl Board {
    #[inline]
    pub fn new(rules: Arc<Rules>, position: Position) -> Self {
        Self { rules, position, history: Vec::new() }
    }

    #[inline(always)]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { rules: &self.rules, position: &self.position }
    }

    /// Each play so far, with the position before it.
    #[inline(always)]
    pub fn history(&self) -> &[(Position, Play)] {
        &self.history
    }

    /// The number of plays so far.
    pub fn plies(&self) -> usize {
        self.history.len()
    }

    /// Each play so far with the position before it, the latest first.
    pub fn earlier(&self) -> impl Iterator<Item = (Position, Play)> {
        self.history.iter().rev().copied()
    }

    /// The plays so far, in order.
    pub fn plays(&self) -> Vec<Play> {
        self.history.iter().map(|&(_, play)| play).collect()
    }

    /// The position before the first play.
    pub fn root(&self) -> Position {
        self.history.first().map_or(self.position, |&(position, _)| position)
    }

    pub fn key(&self) -> u64 {
        self.position.key()
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        self.history.iter().map(|(position, play)| position.to_move(&self.rules, *play))
    }

    /// Makes a play that the current position gave out as legal.
    #[inline]
    pub fn push(&mut self, play: Play) {
        self.history.push((self.position, play));
        self.position.apply(&self.rules, play);
    }

    /// Makes a legal move or a pass out of check. A refusal changes nothing.
    #[inline]
    pub fn try_push(&mut self, mv: Move) -> Option<Play> {
        with_engine!(&self.rules, |engine| {
            let play = self.position.playable_with(engine, mv)?;
            self.history.push((self.position, play));
            self.position.apply_with(engine, play);
            Some(play)
        })
    }

    /// A copy with the play made.
    pub fn after(&self, play: Play) -> Self {
        let mut history = Vec::with_capacity(self.history.len() + 1);
        history.extend_from_slice(&self.history);
        let mut next = Self { rules: self.rules.clone(), position: self.position, history };
        next.push(play);
        next
    }

    pub fn without_history(&self) -> Self {
        Self::new(self.rules.clone(), self.position)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Move> {
        let play;
        (self.position, play) = self.history.pop()?;
        Some(self.position.to_move(&self.rules, play))
    }
}
