//! Many games stepped together, each started again as soon as it ends.

use super::encode::Writer;
use super::history::History;
use super::legal::Lister;
use super::planes::take;
use super::{ActionLayout, BadAction, Encoder, Inexpressible, Tensors, check_rules};
use crate::chess::{Board, Color, Outcome, Play, Position, Rules};
use crate::parallel::{self, Stop};
use crate::rng::{Rng, mix};

/// At this size a step takes about a second, so it need not be interruptible halfway.
pub const MAX_GAMES: usize = 1 << 20;

/// Where results go. Each slice has one equal share for each game.
pub struct Output<'a, T = Tensors<'a>> {
    pub tensors: T,
    pub player: &'a mut [i8],
    pub rewards: &'a mut [[f32; 2]],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
}

/// One thread's part of the [`Output`].
type Share<'a> = Output<'a, Writer<'a>>;

impl<'a> Output<'a> {
    /// Each call gives the share of so many more games.
    fn shares(mut self, encoder: &Encoder) -> impl FnMut(usize) -> Share<'a> + use<'a> {
        let mut writers = encoder.writers(self.tensors);
        move |games| Output {
            tensors: writers(games),
            player: take(&mut self.player, games),
            rewards: take(&mut self.rewards, games),
            terminated: take(&mut self.terminated, games),
            truncated: take(&mut self.truncated, games),
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Inexpressible(#[from] Inexpressible),
    #[error("the game is already over, by {}", .0.termination.name())]
    Over(Outcome),
}

/// A board that games can start from.
pub struct Start {
    board: Board,
    history: History,
    legal: Vec<u16>,
}

impl Start {
    pub fn new(board: Board, actions: &ActionLayout) -> Result<Self, StartError> {
        let position = board.position();
        check_rules(board.rules())?;
        actions.admit_game(position)?;
        if let Some(outcome) = board.outcome(false) {
            return Err(StartError::Over(outcome));
        }
        let legal = Lister::new().list(actions, position).to_vec();
        Ok(Self { history: History::of(&board), legal, board })
    }
}

/// A game as its start and its plays, which is forty times smaller than a `Board`.
#[derive(Clone)]
struct Record {
    start: usize,
    plays: Vec<Play>,
}

struct Game {
    record: Record,
    finished: Option<Record>,
    position: Position,
    history: History,
    legal: Vec<u16>,
}

impl Game {
    fn new(start: usize, starts: &[Start]) -> Self {
        let Start { board, history, legal } = &starts[start];
        Self {
            record: Record { start, plays: Vec::new() },
            finished: None,
            position: *board.position(),
            history: history.clone(),
            legal: legal.clone(),
        }
    }

    fn show(&mut self, out: &mut Share, row: usize) {
        out.tensors.write(row, &self.position, || self.history.past()).clone_into(&mut self.legal);
        out.player[row] = self.position.turn() as i8;
    }
}

/// What all the games share.
struct Settings {
    encoder: Encoder,
    /// Not empty.
    starts: Vec<Start>,
    count: usize,
    max_plies: usize,
}

impl Settings {
    fn first_games(&self) -> Vec<Game> {
        (0..self.count).map(|index| Game::new(index % self.starts.len(), &self.starts)).collect()
    }

    /// The games deal the starts round among themselves, so none depends on when another ends.
    fn next_game(&self, game: &Game) -> Game {
        Game::new((game.record.start + self.count) % self.starts.len(), &self.starts)
    }

    fn step(&self, game: &mut Game, play: Play, out: &mut Share, row: usize) {
        let rules = Rules::standard();
        game.position.apply(rules, play);
        game.history.push(&game.position);
        game.record.plays.push(play);
        // Games seldom end, so the position is shown first and its moves are generated only once.
        game.show(out, row);
        let can_move = !game.legal.is_empty();
        let outcome = game.position.forced_outcome(rules, can_move, || game.history.occurrences());
        out.rewards[row] = match outcome.and_then(|outcome| outcome.winner) {
            Some(Color::Black) => [1.0, -1.0],
            Some(Color::White) => [-1.0, 1.0],
            None => [0.0; 2],
        };
        out.terminated[row] = outcome.is_some();
        out.truncated[row] = outcome.is_none() && game.record.plays.len() >= self.max_plies;
        if out.terminated[row] || out.truncated[row] {
            let ended = std::mem::replace(game, self.next_game(game));
            game.finished = Some(ended.record);
            game.show(out, row);
        }
    }
}

pub struct Env {
    settings: Settings,
    games: Vec<Game>,
    sampler: Rng,
    /// No result has shown the present games yet, so a reset can keep them.
    unseen: bool,
}

impl Env {
    /// `count` is from 1 to [`MAX_GAMES`], and there is at least one start.
    pub fn new(
        count: usize,
        encoder: Encoder,
        starts: Vec<Start>,
        max_plies: usize,
        seed: u64,
    ) -> Self {
        let settings = Settings { encoder, starts, count, max_plies };
        Self {
            games: settings.first_games(),
            settings,
            sampler: Rng::stream(seed, 0),
            unseen: true,
        }
    }

    pub fn count(&self) -> usize {
        self.games.len()
    }

    pub fn encoder(&self) -> Encoder {
        self.settings.encoder
    }

    /// The game in play.
    pub fn board(&self, index: usize) -> Board {
        self.replay(&self.games[index].record)
    }

    /// The last game to end in this place since the last reset.
    pub fn finished_board(&self, index: usize) -> Option<Board> {
        self.games[index].finished.as_ref().map(|record| self.replay(record))
    }

    fn replay(&self, record: &Record) -> Board {
        let mut board = self.settings.starts[record.start].board.clone();
        record.plays.iter().for_each(|&play| board.push(play));
        board
    }

    /// Moves every game on to its next start, or with a seed, starts over as if new.
    pub fn reset(&mut self, seed: Option<u64>, out: Output) {
        if let Some(seed) = seed {
            (self.games, self.sampler) = (self.settings.first_games(), Rng::stream(seed, 0));
        }
        let keep = self.unseen || seed.is_some();
        self.run(out, |settings, _, game, out, row| {
            if !keep {
                *game = settings.next_game(game);
            }
            game.show(out, row);
            (out.rewards[row], out.terminated[row], out.truncated[row]) = ([0.0; 2], false, false);
        });
    }

    /// The legal play that `action` stands for in one game.
    #[inline]
    pub fn play<A>(&self, index: usize, action: A) -> Result<Play, Box<BadAction>>
    where
        A: TryInto<usize> + std::fmt::Display + Copy,
    {
        self.settings.encoder.actions.play(&self.games[index].position, action)
    }

    /// Makes one play in each game, each of which came from [`Self::play`].
    pub fn step(&mut self, plays: &[Play], out: Output) {
        assert_eq!(plays.len(), self.count(), "each game needs one play");
        self.run(out, |settings, index, game, out, row| {
            settings.step(game, plays[index], out, row)
        });
    }

    /// `advance` gets a game's index and the game, and fills the given row of the given output.
    fn run(
        &mut self,
        out: Output,
        advance: impl Fn(&Settings, usize, &mut Game, &mut Share, usize) + Sync,
    ) {
        self.unseen = false;
        let (settings, encoder) = (&self.settings, &self.settings.encoder);
        let (job_size, mut shares) = (encoder.planes.rows_per_job(), out.shares(encoder));
        let jobs = self.games.chunks_mut(job_size).map(|games| (shares(games.len()), games));
        parallel::map(
            encoder.threads,
            &Stop::never(),
            jobs.enumerate(),
            |(job, (mut out, games))| {
                for (row, game) in games.iter_mut().enumerate() {
                    advance(settings, job * job_size + row, game, &mut out, row);
                }
            },
        )
        .expect("nothing stops this work");
    }

    /// Writes a legal action for each game, chosen evenly.
    pub fn sample_actions(&mut self, out: &mut [i64]) {
        for (game, out) in self.games.iter().zip(out) {
            // The lowest ticket wins, so a seed's games do not depend on the generator's order.
            let salt = self.sampler.next_u64();
            let ticket = |&action: &u16| mix(salt ^ u64::from(action)) << 16 | u64::from(action);
            *out = (game.legal.iter().map(ticket).min().unwrap_or_default() & 0xFFFF) as i64;
        }
    }
}
