//! Chess as a [`Game`].

use std::fmt::Display;

use super::actions::{BadAction, Inexpressible, check_rules};
use super::encode::Encoder;
use super::history::History;
use super::legal::Lister;
use crate::chess::{Board, Color, Outcome, Play, Position};
use crate::ml::game::{Game, Status};
use crate::ml::tensors::{Shape, Tensors};
use crate::rng::{Rng, mix};

/// What each colour gains as a game ends, or goes on. Black is first.
pub fn rewards(outcome: Option<Outcome>) -> [f32; 2] {
    match outcome.and_then(|outcome| outcome.winner) {
        Some(Color::Black) => [1.0, -1.0],
        Some(Color::White) => [-1.0, 1.0],
        None => [0.0; 2],
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Inexpressible(#[from] Inexpressible),
    #[error("the game is already over, by {}", .0.termination.name())]
    Over(Outcome),
}

/// What it takes to show a game and to play on.
#[derive(Clone)]
struct Now {
    position: Position,
    key: u64,
    /// Those of the earlier positions, in order.
    keys: Vec<u64>,
    /// Kept only if the planes show it.
    history: Option<History>,
    legal: Vec<u16>,
}

/// A board that games can start from.
pub struct Start {
    board: Board,
    now: Now,
}

impl Start {
    pub fn new(board: Board, encoder: &Encoder) -> Result<Self, StartError> {
        let position = board.position();
        check_rules(board.rules())?;
        encoder.actions.admit_game(position)?;
        if let Some(outcome) = board.outcome(false) {
            return Err(StartError::Over(outcome));
        }
        let legal = Lister::default().list(encoder.actions, board.rules(), position).to_vec();
        let mut keys: Vec<_> = board.earlier().map(|(position, _)| position.key()).collect();
        keys.reverse();
        let history = encoder.planes.shows_past().then(|| History::of(&board));
        Ok(Self {
            now: Now { position: *position, key: position.key(), keys, history, legal },
            board,
        })
    }
}

/// A game as its start and its plays, which is far smaller than a `Board`.
struct Record {
    start: usize,
    plays: Vec<Play>,
}

/// A game in play, and the last one to end in its place.
pub struct State {
    record: Record,
    finished: Option<Record>,
    now: Now,
}

pub struct Chess {
    pub encoder: Encoder,
    /// Not empty. The places deal them round among themselves.
    pub starts: Vec<Start>,
    pub max_plies: usize,
}

impl Chess {
    /// The game in play.
    pub fn board(&self, state: &State) -> Board {
        self.replay(&state.record)
    }

    /// The last game to end in this place since the last reset.
    pub fn finished_board(&self, state: &State) -> Option<Board> {
        state.finished.as_ref().map(|record| self.replay(record))
    }

    fn replay(&self, record: &Record) -> Board {
        let mut board = self.starts[record.start].board.clone();
        record.plays.iter().for_each(|&play| board.push(play));
        board
    }
}

impl Game for Chess {
    type State = State;
    type Action = Play;
    type Refusal = Box<BadAction>;
    type Scratch = Lister;

    const MAX_STATES: usize = 1 << 20;
    const SAMPLER_STREAM: u64 = 0;

    fn shape(&self) -> Shape<'_> {
        self.encoder.shape()
    }

    fn players(&self) -> usize {
        Color::ALL.len()
    }

    fn states_per_job(&self) -> usize {
        self.encoder.planes.rows_per_job()
    }

    fn first(&self, _: u64, index: usize) -> State {
        let start = index % self.starts.len();
        let record = Record { start, plays: Vec::new() };
        State { record, finished: None, now: self.starts[start].now.clone() }
    }

    fn restart(&self, state: &mut State, count: usize, has_ended: bool) {
        let old = std::mem::replace(state, self.first(0, state.record.start + count));
        state.finished = has_ended.then_some(old.record);
    }

    fn player(&self, state: &State) -> usize {
        state.now.position.turn() as usize
    }

    #[inline]
    fn show(&self, state: &State, out: &mut Tensors) {
        let Now { position, legal, history, .. } = &state.now;
        self.encoder.write(out, position, legal, || history.as_ref().map(History::past));
    }

    #[inline]
    fn action(
        &self,
        state: &State,
        index: impl TryInto<usize> + Display + Copy,
    ) -> Result<Play, Box<BadAction>> {
        self.encoder.actions.play(&self.encoder.rules, &state.now.position, index)
    }

    fn sample(&self, state: &State, rng: &mut Rng) -> usize {
        // The lowest ticket wins, so a seed's games do not depend on the generator's order.
        let salt = rng.next_u64();
        let ticket = |&action: &u16| mix(salt ^ u64::from(action)) << 16 | u64::from(action);
        (state.now.legal.iter().map(ticket).min().unwrap_or_default() & 0xFFFF) as usize
    }

    #[inline]
    fn play(&self, state: &mut State, play: Play, out: &mut [f32], lister: &mut Lister) -> Status {
        let State { record, now: Now { position, key, keys, history, legal }, .. } = state;
        let (rules, before) = (&self.encoder.rules, *position);
        position.apply(rules, play);
        keys.push(*key);
        *key = position.key_from(&before, *key);
        if let Some(history) = history {
            history.push(position);
        }
        record.plays.push(play);
        lister.list(self.encoder.actions, rules, position).clone_into(legal);
        let occurrences = || position.occurrences(rules, *key, keys.iter().rev().copied());
        let outcome = position.forced_outcome(rules, !legal.is_empty(), occurrences);
        out.copy_from_slice(&rewards(outcome));
        match outcome {
            Some(_) => Status::Terminated,
            None if record.plays.len() >= self.max_plies => Status::Truncated,
            None => Status::Playing,
        }
    }
}
