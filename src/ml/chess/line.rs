//! A position with as much of its past as repetition and the planes need.

use super::actions::Inexpressible;
use super::encode::Encoder;
use super::planes::History;
use crate::tensors::Tensors;
use chess::{Board, Outcome, Play, Position, Rules};

#[derive(Clone)]
pub struct Line {
    pub position: Position,
    key: u64,
    /// The keys of the earlier positions, in order.
    keys: Vec<u64>,
    /// Kept only if the planes show it.
    history: Option<History>,
    /// Kept only if the rules judge a repetition by its moves.
    board: Option<Box<Board>>,
}

impl Line {
    /// Refuses a board from which a game could leave the encoder's layouts.
    pub fn of(board: &Board, encoder: &Encoder) -> Result<Self, Inexpressible> {
        encoder.admit_rules(board.rules())?;
        encoder.actions.admit_game(board.position())?;
        let mut keys: Vec<_> = board.earlier_keys().collect();
        keys.reverse();
        let history = encoder.planes.history_of(board);
        let whole = board.rules().laws().judge_perpetuals().then(|| board.clone().into());
        Ok(Self { position: *board.position(), key: board.key(), keys, history, board: whole })
    }

    /// Makes a legal play.
    #[inline]
    pub fn push(&mut self, rules: &Rules, play: Play) {
        let before = self.position;
        self.position.apply(rules, play);
        self.keys.push(self.key);
        self.key = self.position.key_from(&before, self.key);
        if let Some(history) = &mut self.history {
            history.push(&self.position);
        }
        if let Some(board) = &mut self.board {
            board.push(play);
        }
    }

    /// Goes back to `root`, from which this line has grown.
    #[inline]
    pub fn rewind(&mut self, root: &Self) {
        self.position = root.position;
        self.key = root.key;
        self.keys.truncate(root.keys.len());
        self.history.clone_from(&root.history);
        self.board.clone_from(&root.board);
    }

    /// The end that needs no claim, given whether there is a legal move.
    pub fn outcome(
        &self,
        rules: &Rules,
        can_move: bool,
        occurrences: impl FnOnce() -> usize,
    ) -> Option<Outcome> {
        let board = || self.board.as_deref().expect("it is kept where it is asked for").clone();
        self.position.forced_outcome(rules, can_move, occurrences, board)
    }

    /// How many times the position has stood, now included.
    #[inline]
    pub fn occurrences(&self, rules: &Rules) -> usize {
        self.position.occurrences(rules, self.key, self.keys.iter().rev().copied())
    }

    /// Overwrites the next row of `out`.
    #[inline]
    pub fn show(&self, encoder: &Encoder, legal: &[u16], out: &mut Tensors) {
        let past = self.history.as_ref().map(History::past);
        encoder.write(out, &self.position, legal, past.as_ref());
    }
}
