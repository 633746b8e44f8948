//! Parsed games, and the samples that they give.

use super::actions::Inexpressible;
use super::encode::Encoder;
use super::gather::Played;
use super::planes::History;
use super::sample::{CompactPosition, Label, Sample};
use base::text::counted;
use chess::{Color, Play, Position};
use pgn::GameResult;

/// What was sound PGN, but has no index in the layout.
#[derive(Default)]
pub struct Omissions {
    /// Of Chess960, and of other rules: how many, and the first with its cause.
    games: [(u64, Option<(i64, Inexpressible)>); 2],
    passes: u64,
    /// The game and the ply of the first null move.
    first_pass: Option<(i64, usize)>,
}

impl Omissions {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let kinds = self.games.iter().zip(["Chess960 game", "game"]);
        let games = kinds.filter_map(|((count, first), noun)| {
            let (id, cause) = first.as_ref()?;
            Some(format!("{} left out. The first: game {id}: {cause}", counted(*count, noun)))
        });
        let passes = self.first_pass.map(|(id, ply)| {
            let passes = counted(self.passes, "null move");
            format!(
                "{passes} left out, having no index in any layout. The first: game {id}, ply {ply}"
            )
        });
        games.chain(passes)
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
        let admitted = encoder.admit_rules(&game.rules);
        let (count, first) = &mut omissions.games[usize::from(admitted.is_err())];
        if let Err(cause) = admitted.and_then(|()| encoder.actions.admit_game(&game.start)) {
            *count += 1;
            first.get_or_insert((game.id, cause));
            return None;
        }
        let history = encoder.planes.history_from(&game.start);
        Some(Self { position: game.start, game, history, ply: 0 })
    }

    /// The next sample that `wanted`, which is asked once for each, accepts.
    #[inline]
    pub fn next(
        &mut self,
        encoder: &Encoder,
        omissions: &mut Omissions,
        mut wanted: impl FnMut() -> bool,
    ) -> Option<Sample> {
        loop {
            let play = *self.game.plays.get(self.ply)?;
            self.ply += 1;
            let sample = (play != Play::PASS && wanted()).then(|| self.sample(encoder, play));
            self.position.apply(&encoder.rules, play);
            if let Some(history) = &mut self.history {
                history.push(&self.position);
            }
            if sample.is_some() {
                return sample;
            } else if play == Play::PASS {
                omissions.passes += 1;
                omissions.first_pass.get_or_insert((self.game.id, self.ply));
            }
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
        let action = encoder.actions.index(mover, play);
        let elo = self.game.elos[mover as usize];
        Sample {
            label: Label { action, value, elo, game: self.game.id, ply: self.ply as i32 },
            extras: self.game.extras_of(self.ply - 1).into(),
            position: CompactPosition::of(&encoder.rules, &self.position),
            past: self.history.as_ref().map(|history| Box::new(history.past())),
        }
    }
}
