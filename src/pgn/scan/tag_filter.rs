//! The conditions of a filter that a game's tags have a say in.

use std::collections::HashSet;

use crate::parse::{Game, Rulebook, Tags};
use crate::values::{Date, GameResult, Speed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagFilter {
    /// For both players.
    pub min_elo: Option<i64>,
    pub max_elo: Option<i64>,
    /// In lower case, of either colour.
    pub players: Option<HashSet<String>>,
    pub white: Option<HashSet<String>>,
    pub black: Option<HashSet<String>>,
    /// In lower case, within the name of either player.
    pub name_parts: Option<Vec<String>>,
    pub results: Option<Vec<GameResult>>,
    /// The first and the last code of a range.
    pub eco: Option<Vec<(String, String)>>,
    pub speeds: Option<Vec<Speed>>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    pub values: Vec<(String, HashSet<String>)>,
    /// Each from [`variant_name`](crate::variant_name).
    pub variants: Option<Vec<String>>,
}

impl TagFilter {
    /// Whether no condition is set, so that no tag needs to be read.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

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
        let name_has = |side: &str, parts: &[String]| {
            let name = tags.get(side).map(|name| name.to_lowercase());
            name.is_some_and(|name| parts.iter().any(|part| name.contains(part)))
        };
        self.min_elo.is_none_or(|least| both(&|elo| elo >= least))
            && self.max_elo.is_none_or(|most| both(&|elo| elo <= most))
            && self
                .players
                .as_ref()
                .is_none_or(|names| plays("White", names) || plays("Black", names))
            && self.white.as_ref().is_none_or(|names| plays("White", names))
            && self.black.as_ref().is_none_or(|names| plays("Black", names))
            && (self.name_parts.as_ref())
                .is_none_or(|parts| name_has("White", parts) || name_has("Black", parts))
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
            && self.values.iter().all(|(name, values)| {
                tags.asked_for(name).is_some_and(|value| values.contains(&*value))
            })
    }

    /// For a game whose tags passed, once its moves are read.
    pub(super) fn accepts_game(&self, game: &Game) -> bool {
        self.results.as_ref().is_none_or(|results| results.contains(&game.result))
            && (self.speeds.is_none() || !game.tags.time_control_is_doubted)
    }
}
