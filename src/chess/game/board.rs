//! A position with its rules and its past.

use std::sync::Arc;

use super::history::{Entry, History, Undo};
use crate::chess::explain::Judge;
use crate::chess::movegen::with_kernel;
use crate::chess::position::{Exposure, Kernel};
use crate::chess::rules::Rules;
use crate::chess::types::{Bitboard, Move, Play, Position};
use crate::chess::variant;

/// A game in progress. A clone shares the history, so it costs the same at any ply.
///
/// ```
/// use pieceworks::chess::{Board, Move, Rules};
///
/// let mut board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// for uci in ["g1f3", "g8f6", "f3g1", "f6g8"] {
///     board.try_push(Move::from_uci(uci.as_bytes()).unwrap()).unwrap();
/// }
/// assert_eq!(board.occurrences(), 2);
/// assert_eq!(board.pop().unwrap().to.to_string(), "g8");
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    rules: Arc<Rules>,
    position: Position,
    /// Both are kept up with each play. A board that is only looked at never needs them.
    known: Option<(u64, Exposure)>,
    history: History,
}

impl Board {
    #[inline]
    pub fn new(rules: Arc<Rules>, position: Position) -> Self {
        Self { rules, position, known: None, history: History::default() }
    }

    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { rules: &self.rules, position: &self.position }
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.known.map_or_else(|| self.position.key(), |(key, _)| key)
    }

    /// The pieces that give check.
    #[inline]
    pub fn checkers(&self) -> Bitboard {
        match self.known {
            Some((_, exposure)) if exposure.checkers.is_empty() => Bitboard::EMPTY,
            _ => self.position.checkers_of(&self.rules, self.position.turn),
        }
    }

    /// The play for a legal move, or for a pass out of check.
    #[inline]
    pub fn playable(&self, mv: Move) -> Option<Play> {
        let exposure = self.known.as_ref().map(|(_, exposure)| exposure);
        self.position.judge_knowing(&self.rules, mv, exposure).ok()
    }

    /// The number of plays so far.
    #[inline]
    pub fn plies(&self) -> usize {
        self.history.len()
    }

    /// Each play so far with the position before it, the latest first.
    pub fn earlier(&self) -> impl Iterator<Item = (Position, Play)> {
        self.history.backwards().scan(self.position, |position, entry| {
            undo(&self.rules, position, entry);
            Some((*position, entry.play))
        })
    }

    /// The keys of the earlier positions, the latest first.
    #[inline]
    pub fn earlier_keys(&self) -> impl Iterator<Item = u64> {
        self.history.backwards().map(|entry| entry.key)
    }

    /// The plays so far, in order.
    pub fn plays(&self) -> Vec<Play> {
        let mut plays: Vec<Play> = self.history.backwards().map(|entry| entry.play).collect();
        plays.reverse();
        plays
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        self.plays().into_iter().map(|play| self.position.to_move(&self.rules, play))
    }

    /// The position before the first play.
    pub fn root(&self) -> Position {
        self.earlier().last().map_or(self.position, |(position, _)| position)
    }

    /// Makes a play that the current position gave out as legal.
    pub fn push(&mut self, play: Play) {
        let Self { rules, position, known, history } = self;
        let rules = &**rules;
        let known = known.get_or_insert_with(|| (position.key(), position.exposure(rules)));
        with_kernel!(rules, |kernel| history.push(advance(kernel, position, known, play)));
    }

    /// Makes a legal move or a pass out of check. A refusal changes nothing.
    #[inline]
    pub fn try_push(&mut self, mv: Move) -> Option<Play> {
        self.playable(mv).inspect(|&play| self.push(play))
    }

    /// A copy with the play made.
    pub fn after(&self, play: Play) -> Self {
        let mut next = self.clone();
        next.push(play);
        next
    }

    pub fn without_history(&self) -> Self {
        Self::new(self.rules.clone(), self.position)
    }

    /// A copy that remembers only its last `plies` plays.
    pub fn with_last(&self, plies: usize) -> Self {
        if plies >= self.plies() {
            return self.clone();
        }
        let kept: Vec<_> = self.earlier().take(plies).collect();
        let root = kept.last().map_or(self.position, |&(position, _)| position);
        let mut board = Self::new(self.rules.clone(), root);
        kept.iter().rev().for_each(|&(_, play)| board.push(play));
        board
    }

    /// Takes back the last play, and returns it.
    #[inline]
    pub fn pop(&mut self) -> Option<Play> {
        let entry = self.history.pop()?;
        undo(&self.rules, &mut self.position, entry);
        self.known = Some((entry.key, entry.exposure));
        Some(entry.play)
    }
}

/// Makes the play, brings what is `known` up to date, and returns the way back.
#[inline(always)]
fn advance<K: Kernel>(
    kernel: K,
    position: &mut Position,
    known: &mut (u64, Exposure),
    play: Play,
) -> Entry {
    let ((key, exposure), rights) =
        (*known, (position.boards.castling, position.boards.en_passant));
    let takeback = position.takeback(kernel, play).filter(|_| !variant::has_side_effects(kernel));
    let undo = takeback.map_or_else(|| Undo::Whole(Box::new(*position)), Undo::Plain);
    position.apply_with(kernel, play);
    known.0 = match &undo {
        Undo::Plain(takeback) => key ^ position.key_change(play, takeback.captured, rights),
        Undo::Whole(before) => position.key_from(before, key),
    };
    known.1 = position.seen_by(kernel, position.turn).exposure();
    Entry { play, undo, key, exposure }
}

#[inline]
fn undo(rules: &Rules, position: &mut Position, entry: &Entry) {
    match &entry.undo {
        Undo::Plain(takeback) => position.take_back(rules, entry.play, *takeback),
        Undo::Whole(before) => *position = **before,
    }
}
