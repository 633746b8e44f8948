//! Choosing games by their tags, before their moves are read, and then by their moves.

use std::collections::HashSet;

use super::positions::PositionFilter;
use crate::parse::{Game, Rulebook, Tags};
use crate::values::{Date, GameResult, Speed};

/// Every condition that is set must hold, and an unknown value meets none. In a list, any item will do.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// For both players.
    pub min_elo: Option<i64>,
    pub max_elo: Option<i64>,
    /// In lower case, of either colour.
    pub players: Option<HashSet<String>>,
    pub white: Option<HashSet<String>>,
    pub black: Option<HashSet<String>>,
    pub results: Option<Vec<GameResult>>,
    /// The first and the last code of a range.
    pub eco: Option<Vec<(String, String)>>,
    pub speeds: Option<Vec<Speed>>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub tags: Vec<(String, HashSet<String>)>,
    /// Each from [`variant_name`](crate::variant_name).
    pub variants: Option<Vec<String>>,
    /// Ids, in order.
    pub games: Option<Vec<i64>>,
    pub min_plies: usize,
    pub positions: Option<PositionFilter>,
}

impl Filter {
    /// The result waits for the moves, which may end with one, or with a mate.
    pub(super) fn accepts(&self, tags: &Tags, rulebook: &Rulebook) -> bool {
        let both = |holds: &dyn Fn(i64) -> bool| {
            [true, false]
                .into_iter()
                .all(|white| tags.elo(white).is_some_and(|elo| holds(elo.into())))
        };
        let plays = |side: &str, names: &HashSet<String>| {
            tags.get(side).is_some_and(|name| names.contains(&name.trim().to_lowercase()))
        };
        self.min_elo.is_none_or(|least| both(&|elo| elo >= least))
            && self.max_elo.is_none_or(|most| both(&|elo| elo <= most))
            && self
                .players
                .as_ref()
                .is_none_or(|names| plays("White", names) || plays("Black", names))
            && self.white.as_ref().is_none_or(|names| plays("White", names))
            && self.black.as_ref().is_none_or(|names| plays("Black", names))
            && self.variants.as_ref().is_none_or(|names| rulebook.names_any(tags, names))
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
                tags.asked_for(name).is_some_and(|value| values.contains(&*value))
            })
    }

    /// For a game whose tags passed, once its moves are read.
    pub(super) fn accepts_game(&self, game: &Game) -> bool {
        self.results.as_ref().is_none_or(|results| results.contains(&game.result))
            && (self.speeds.is_none() || !game.tags.time_control_is_doubted)
    }

    /// Whether a game that has been accepted so far has the moves, and if so, its `match_ply`.
    pub(super) fn search(&self, game: &Game) -> Option<Option<usize>> {
        (game.plays.len() >= self.min_plies).then_some(())?;
        self.positions
            .as_ref()
            .map_or(Some(None), |positions| positions.first_match(game).map(Some))
    }

    pub(super) fn accepts_id(&self, id: i64) -> bool {
        self.games.as_ref().is_none_or(|ids| ids.binary_search(&id).is_ok())
    }
}
