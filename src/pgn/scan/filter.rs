//! Choosing games by their tags, before their moves are read.

use crate::pgn::parse::{Game, Tags};
use crate::pgn::values::{Date, GameResult, Speed};

/// Every condition that is set must hold, and an unknown value meets none. In a list, any item will do.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// For both players.
    pub min_elo: Option<i64>,
    pub max_elo: Option<i64>,
    /// In lower case, of either colour.
    pub players: Option<Vec<String>>,
    pub results: Option<Vec<GameResult>>,
    /// The first and the last code of a range.
    pub eco: Option<Vec<(String, String)>>,
    pub speeds: Option<Vec<Speed>>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub tags: Vec<(String, Vec<String>)>,
}

impl Filter {
    /// A game whose Result tag is open passes for now: its movetext may end with a result.
    pub(super) fn accepts(&self, tags: &Tags) -> bool {
        let both = |holds: &dyn Fn(i64) -> bool| {
            [true, false]
                .into_iter()
                .all(|white| tags.elo(white).is_some_and(|elo| holds(elo.into())))
        };
        self.min_elo.is_none_or(|least| both(&|elo| elo >= least))
            && self.max_elo.is_none_or(|most| both(&|elo| elo <= most))
            && self.players.as_ref().is_none_or(|players| {
                ["White", "Black"]
                    .into_iter()
                    .filter_map(|side| tags.get(side))
                    .any(|name| players.contains(&name.trim().to_lowercase()))
            })
            && (self.results.is_none()
                || tags.result().is_none_or(|result| {
                    result == GameResult::Unknown || self.accepts_result(result)
                }))
            && self.eco.as_ref().is_none_or(|ranges| {
                let eco = tags.get("ECO").unwrap_or_default();
                eco.get(..3).is_some_and(|code| {
                    ranges
                        .iter()
                        .any(|(first, last)| (first.as_str()..=last.as_str()).contains(&code))
                })
            })
            && self
                .speeds
                .as_ref()
                .is_none_or(|speeds| tags.speed().is_some_and(|speed| speeds.contains(&speed)))
            && self
                .since
                .is_none_or(|since| tags.dates().is_some_and(|dates| *dates.start() >= since))
            && self
                .until
                .is_none_or(|until| tags.dates().is_some_and(|dates| *dates.end() <= until))
            && self.tags.iter().all(|(name, values)| {
                tags.get(name).is_some_and(|value| values.iter().any(|wanted| *wanted == value))
            })
    }

    /// For a game whose tags passed, once its moves are read.
    pub(super) fn accepts_game(&self, game: &Game) -> bool {
        self.accepts_result(game.result)
            && (self.speeds.is_none() || !game.tags.time_control_is_doubted)
    }

    fn accepts_result(&self, result: GameResult) -> bool {
        self.results.as_ref().is_none_or(|results| results.contains(&result))
    }
}
