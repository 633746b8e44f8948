//! Chess as a [`Game`].

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::actions::{BadAction, Inexpressible};
use super::encode::Encoder;
use super::legal::Lister;
use super::line::Line;
use crate::checkpoint::Checkpoint;
use crate::game::{Game, Status};
use crate::tensors::{Shape, Tensors};
use base::rng::{Rng, mix};
use chess::{Board, Color, Outcome, Play};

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
struct Current {
    line: Line,
    legal: Vec<u16>,
}

/// A board that games can start from.
pub struct Start {
    board: Board,
    current: Current,
}

impl Start {
    pub fn new(board: Board, encoder: &Encoder) -> Result<Self, StartError> {
        let line = Line::of(&board, encoder)?;
        if let Some(outcome) = board.outcome(false) {
            return Err(StartError::Over(outcome));
        }
        let legal =
            Lister::default().list(&encoder.actions, board.rules(), &line.position).to_vec();
        Ok(Self { current: Current { line, legal }, board })
    }

    pub fn board(&self) -> &Board {
        &self.board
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
    current: Current,
}

pub struct Chess {
    pub encoder: Encoder,
    /// Not empty. The games take them in turn.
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
        State { record, finished: None, current: self.starts[start].current.clone() }
    }

    fn restart(&self, state: &mut State, count: usize, has_ended: bool) {
        let old = std::mem::replace(state, self.first(0, state.record.start + count));
        state.finished = has_ended.then_some(old.record);
    }

    fn player(&self, state: &State) -> usize {
        state.current.line.position.turn() as usize
    }

    #[inline]
    fn show(&self, state: &State, out: &mut Tensors) {
        state.current.line.show(&self.encoder, &state.current.legal, out);
    }

    #[inline]
    fn action(
        &self,
        state: &State,
        index: impl TryInto<usize> + Display + Copy,
    ) -> Result<Play, Box<BadAction>> {
        self.encoder.actions.play(&self.encoder.rules, &state.current.line.position, index)
    }

    fn sample(&self, state: &State, rng: &mut Rng) -> usize {
        // The action with the lowest salted hash is chosen, so that a seed's games do not
        // depend on the generator's order.
        let salt = rng.next_u64();
        let hashed = |&action: &u16| mix(salt ^ u64::from(action)) << 16 | u64::from(action);
        (state.current.legal.iter().map(hashed).min().unwrap_or_default() & 0xFFFF) as usize
    }

    #[inline]
    fn play(&self, state: &mut State, play: Play, out: &mut [f32], lister: &mut Lister) -> Status {
        let State { record, current: Current { line, legal }, .. } = state;
        let rules = &self.encoder.rules;
        line.push(rules, play);
        record.plays.push(play);
        lister.list(&self.encoder.actions, rules, &line.position).clone_into(legal);
        let outcome = line.outcome(rules, !legal.is_empty(), || line.occurrences(rules));
        out.copy_from_slice(&rewards(outcome));
        match outcome {
            Some(_) => Status::Terminated,
            None if record.plays.len() >= self.max_plies => Status::Truncated,
            None => Status::Playing,
        }
    }
}

/// A game as the number of its start, and its actions.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    start: usize,
    actions: Vec<u16>,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    playing: SavedGame,
    finished: Option<SavedGame>,
}

impl Chess {
    fn save_game(&self, Record { start, plays }: &Record) -> SavedGame {
        let first = self.starts[*start].board.position().turn();
        let movers = [first, !first].into_iter().cycle();
        let actions =
            movers.zip(plays).map(|(mover, &play)| self.encoder.actions.index(mover, play));
        SavedGame { start: *start, actions: actions.collect() }
    }

    /// Plays a game again, which must have ended with its last action or not at all.
    fn load_game(&self, saved: SavedGame, has_ended: bool) -> Result<State, String> {
        if saved.start >= self.starts.len() {
            return Err(format!("there is no start {}", saved.start));
        }
        let mut state = self.first(0, saved.start);
        let mut lister = Lister::default();
        let mut is_over = false;
        for action in saved.actions {
            if is_over {
                return Err("it goes on after its end".into());
            }
            let play = self.action(&state, action).map_err(|bad| bad.to_string())?;
            is_over = self.play(&mut state, play, &mut [0.0; 2], &mut lister) != Status::Playing;
        }
        match (is_over, has_ended) {
            (true, false) => Err("the game in play is over".into()),
            (false, true) => Err("the finished game has not ended".into()),
            _ => Ok(state),
        }
    }
}

impl Checkpoint for Chess {
    type Saved = Saved;

    fn save(&self, state: &State) -> Saved {
        let finished = state.finished.as_ref().map(|record| self.save_game(record));
        Saved { playing: self.save_game(&state.record), finished }
    }

    fn load(&self, Saved { playing, finished }: Saved) -> Result<State, String> {
        let finished = finished.map(|game| self.load_game(game, true)).transpose()?;
        let finished = finished.map(|state| state.record);
        Ok(State { finished, ..self.load_game(playing, false)? })
    }
}
