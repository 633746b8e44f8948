//! Parsed games, and the samples that they give.

use super::actions::Inexpressible;
use super::encode::Encoder;
use super::history::History;
use super::sample::{Label, Packed, Sample};
use crate::chess::{Color, Play, Position};
use crate::pgn::{Collector, Game, GameResult, Origin};

/// What training needs of a game.
pub struct Played {
    /// Its number within the chunk, until the chunk is finished.
    id: i64,
    start: Position,
    plays: Vec<Play>,
    result: GameResult,
    /// By colour.
    elos: [i32; 2],
}

#[derive(Default)]
pub struct Gatherer(Vec<Played>);

impl Collector for Gatherer {
    type Output = Vec<Played>;

    fn game(&mut self, game: &Game) {
        let Some(start) = game.start.filter(|_| !game.plays.is_empty()) else { return };
        let elos = [false, true].map(|white| game.tags.elo(white).unwrap_or(0));
        let (id, plays, result) = (game.number as i64, game.plays.clone(), game.result);
        self.0.push(Played { id, start, plays, result, elos });
    }

    fn finish(mut self, origin: &Origin) -> Vec<Played> {
        self.0.iter_mut().for_each(|game| game.id = origin.id(game.id as u64));
        self.0
    }
}

/// What was sound PGN, but has no index in the layout.
#[derive(Default)]
pub struct Omissions {
    games: u64,
    first_game: Option<(i64, Inexpressible)>,
    passes: u64,
    /// Its game and its ply.
    first_pass: Option<(i64, usize)>,
}

impl Omissions {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let games = self.first_game.as_ref().map(|(id, cause)| {
            format!(
                "{} left out. The first: game {id}: {cause}",
                counted(self.games, "Chess960 game")
            )
        });
        let passes = self.first_pass.map(|(id, ply)| {
            let passes = counted(self.passes, "null move");
            format!(
                "{passes} left out, having no index in any layout. The first: game {id}, ply {ply}"
            )
        });
        games.into_iter().chain(passes)
    }
}

/// A game part of the way through. Samples are made one at a time, however long it is.
pub struct Replay {
    game: Played,
    position: Position,
    history: Option<History>,
    ply: usize,
}

impl Replay {
    /// A game that could castle without an index is left out whole: one that only lost those
    /// positions would teach a model never to castle.
    pub fn new(game: Played, encoder: &Encoder, omissions: &mut Omissions) -> Option<Self> {
        if let Err(cause) = encoder.actions.admit_game(&game.start) {
            omissions.games += 1;
            omissions.first_game.get_or_insert((game.id, cause));
            return None;
        }
        let history =
            encoder.planes.shows_past().then(|| History::starting_at(&encoder.rules, &game.start));
        Some(Self { position: game.start, game, history, ply: 0 })
    }

    #[inline]
    pub fn next(&mut self, encoder: &Encoder, omissions: &mut Omissions) -> Option<Sample> {
        loop {
            let play = *self.game.plays.get(self.ply)?;
            self.ply += 1;
            let sample = (play != Play::PASS).then(|| self.sample(encoder, play));
            self.position.apply(&encoder.rules, play);
            if let Some(history) = &mut self.history {
                history.push(&self.position);
            }
            if sample.is_some() {
                return sample;
            }
            omissions.passes += 1;
            omissions.first_pass.get_or_insert((self.game.id, self.ply));
        }
    }

    #[inline]
    fn sample(&self, encoder: &Encoder, play: Play) -> Sample {
        let mover = self.position.turn();
        let value = match (self.game.result, mover) {
            (GameResult::Unknown, _) => f32::NAN,
            (GameResult::Draw, _) => 0.0,
            (GameResult::WhiteWins, Color::White) | (GameResult::BlackWins, Color::Black) => 1.0,
            _ => -1.0,
        };
        let (action, elo) = (encoder.actions.index(mover, play), self.game.elos[mover as usize]);
        Sample {
            label: Label { action, value, elo, game: self.game.id, ply: self.ply as i32 },
            position: Packed::of(&self.position),
            past: self.history.as_ref().map(|history| Box::new(history.past())),
        }
    }
}
