//! A position with its rules and its past.

use std::sync::Arc;

use super::history::{Entry, History, Undo};
use crate::explain::Judge;
use crate::movegen::{with_best_cpu, with_kernel};
use crate::notation::FenError;
use crate::position::Kernel;
use crate::rules::Rules;
use crate::setup::Validation;
use crate::types::{Move, Play, Position, SquareSet};
use crate::variant;

/// A game in progress. A clone shares the history, so it costs the same at any ply.
///
/// ```
/// use chess::{Board, Move, Rules};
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
    history: History,
}

impl Board {
    /// A board with no history. The position must have been set up under these rules.
    #[inline]
    pub fn new(rules: Arc<Rules>, position: Position) -> Self {
        Self { rules, position, history: History::default() }
    }

    /// A board without pieces, for [`Self::fill_from_fen`].
    #[inline]
    pub fn empty(rules: Arc<Rules>) -> Self {
        Self::new(rules, Position::EMPTY)
    }

    /// [`Position::from_fen`] into an empty board, which spares copies that would take a tenth of the
    /// time. After an error the board is of no use.
    #[inline]
    pub fn fill_from_fen(
        &mut self,
        fen: &str,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), Box<FenError>> {
        self.position.fill_from_fen(&self.rules, fen, chess960, validation)
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The current position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Explains moves in the current position.
    pub fn judge(&self) -> Judge<'_> {
        Judge { rules: &self.rules, position: &self.position }
    }

    /// The current [`Position::key`], worked out from the last one.
    pub fn key(&self) -> u64 {
        match (self.history.known(), self.history.backwards().next()) {
            (Some(known), _) => known.key,
            (_, None) => self.position.key(),
            (_, Some(Entry { play, undo: Undo::Plain(takeback), key, .. })) => {
                key ^ self.position.key_change(&self.rules, *play, takeback)
            }
            (_, Some(Entry { undo: Undo::Whole(before), key, .. })) => {
                self.position.key_from(before, *key)
            }
        }
    }

    /// The pieces that give check.
    #[inline]
    pub fn checkers(&self) -> SquareSet {
        match self.history.known() {
            Some(known) if known.check_info.checkers.is_empty() => SquareSet::EMPTY,
            _ => self.position.checkers_of(&self.rules, self.position.turn),
        }
    }

    /// The play for a legal move, or for a pass out of check.
    #[inline]
    pub fn playable(&self, mv: Move) -> Option<Play> {
        let check_info = self.history.known().map(|known| &known.check_info);
        self.position.playable_knowing(&self.rules, mv, check_info)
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

    /// The plays so far, as users write them.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        self.plays().into_iter().map(|play| self.position.to_move(&self.rules, play))
    }

    /// The position before the first play.
    pub fn root(&self) -> Position {
        self.earlier().last().map_or(self.position, |(position, _)| position)
    }

    /// Makes a play that the current position gave out as legal.
    pub fn push(&mut self, play: Play) {
        let (rules, position, history) = self.prepare();
        with_kernel!(rules, |kernel| advance(kernel, position, history, play));
    }

    /// Makes a legal move or a pass out of check. A refusal changes nothing.
    #[inline(always)]
    pub fn try_push(&mut self, mv: Move) -> Option<Play> {
        let (rules, position, history) = self.prepare();
        with_kernel!(rules, |kernel| {
            let check_info = history.known().map(|known| &known.check_info);
            let play = position.playable_with(kernel, mv, check_info)?;
            advance(kernel, position, history, play);
            Some(play)
        })
    }

    /// The key, checks and pins are worked out only when a play is tried, and are known again
    /// when it is taken back. So the leaves of a search never pay for them.
    #[inline(always)]
    fn prepare(&mut self) -> (&Rules, &mut Position, &mut History) {
        if self.history.known().is_none() {
            self.learn();
        }
        (&self.rules, &mut self.position, &mut self.history)
    }

    #[inline(never)]
    fn learn(&mut self) {
        self.history.learn(self.key(), self.position.check_info(&self.rules));
    }

    /// A copy with the play made.
    pub fn after(&self, play: Play) -> Self {
        let mut next = self.clone();
        next.push(play);
        next
    }

    /// A copy that remembers no plays.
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
        for &(_, play) in kept.iter().rev() {
            board.push(play);
        }
        board
    }

    /// Takes back the last play, and returns it.
    #[inline]
    pub fn pop(&mut self) -> Option<Play> {
        let Self { rules, position, history } = self;
        let entry = history.pop()?;
        with_best_cpu!(undo(rules, position, entry));
        Some(entry.play)
    }
}

#[inline(always)]
fn advance<K: Kernel>(kernel: K, position: &mut Position, history: &mut History, play: Play) {
    match position.takeback(kernel, play).filter(|_| !variant::has_side_effects(kernel)) {
        Some(kept) => history.push(play, Undo::Plain(kept)),
        None => history.push(play, Undo::whole(position)),
    }
    position.apply_with(kernel, play);
}

#[inline(always)]
fn undo(rules: &Rules, position: &mut Position, entry: &Entry) {
    match &entry.undo {
        Undo::Plain(takeback) => position.take_back(rules, entry.play, *takeback),
        Undo::Whole(before) => *position = **before,
    }
}
