//! Choosing games by their tags, before their moves are read.

use super::{Date, GameResult, Tags};

/// Lichess's classes, by the base time plus 40 increments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    UltraBullet,
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    pub const NAMES: [(&str, Self); 6] = [
        ("ultrabullet", Self::UltraBullet),
        ("bullet", Self::Bullet),
        ("blitz", Self::Blitz),
        ("rapid", Self::Rapid),
        ("classical", Self::Classical),
        ("correspondence", Self::Correspondence),
    ];

    fn of(tags: &Tags) -> Option<Self> {
        let Some(control) = tags.time_control() else {
            return (tags.get("TimeControl")? == "-").then_some(Self::Correspondence);
        };
        Some(match control.base + 40.0 * control.increment {
            ..30.0 => Self::UltraBullet,
            ..180.0 => Self::Bullet,
            ..480.0 => Self::Blitz,
            ..1500.0 => Self::Rapid,
            ..86_400.0 => Self::Classical,
            _ => Self::Correspondence,
        })
    }
}

/// Every condition that is set must hold, and an unknown value meets none. In a list, any item will do.
#[derive(Clone, Debug)]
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
    pub const EVERYTHING: &Self = &Self {
        min_elo: None,
        max_elo: None,
        players: None,
        results: None,
        eco: None,
        speeds: None,
        since: None,
        until: None,
        tags: Vec::new(),
    };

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
                .is_none_or(|speeds| Speed::of(tags).is_some_and(|speed| speeds.contains(&speed)))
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

    pub(super) fn accepts_result(&self, result: GameResult) -> bool {
        self.results.as_ref().is_none_or(|results| results.contains(&result))
    }
}
