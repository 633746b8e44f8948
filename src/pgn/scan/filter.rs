//! Choosing games by their tags, before their moves are read, and then by their moves.

use std::collections::HashSet;

use super::pattern::Pattern;
use crate::packed::Packed;
use crate::parse::{Game, Rulebook, Tags};
use crate::values::{Date, GameResult, Speed};
use chess::{Letter, Position, Rules, Square, Termination};
use tactics::{Themes, motifs};

#[derive(Clone, Debug)]
pub enum Promotion {
    Never,
    Any,
    To(Vec<Letter>),
}

impl Promotion {
    /// As [`Filter::search`].
    fn search(&self, game: &Game) -> Option<Option<usize>> {
        let mut promotions = game.plays.iter().map(|play| play.promotion());
        let index = match self {
            Self::Never => {
                return (!game.is_cut && promotions.all(|to| to.is_none())).then_some(None);
            }
            Self::Any => promotions.position(|to| to.is_some()),
            Self::To(letters) => {
                promotions.position(|to| to.is_some_and(|to| letters.contains(&to)))
            }
        };
        Some(Some(index? + 1))
    }
}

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
    /// In lower case, within the name of either player.
    pub name_parts: Option<Vec<String>>,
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
    pub endings: Option<Vec<Termination>>,
    pub promotion: Option<Promotion>,
    pub pattern: Option<Pattern>,
    /// [`Pattern::images`], if they count too.
    pub images: Vec<Pattern>,
    pub motifs: Option<Themes>,
}

impl Filter {
    /// The mirror image of the pattern on the board of these rules, if it counts.
    fn image(&self, rules: &Rules) -> Option<&Pattern> {
        self.images.get(usize::from(Square::RANKS - rules.size().ranks()))
    }

    /// Whether any condition is about a game's tags.
    pub fn reads_tags(&self) -> bool {
        let names = [&self.players, &self.white, &self.black];
        self.min_elo.or(self.max_elo).is_some()
            || names.iter().any(|names| names.is_some())
            || self.name_parts.is_some()
            || self.results.is_some()
            || self.eco.is_some()
            || self.speeds.is_some()
            || self.since.or(self.until).is_some()
            || self.variants.is_some()
            || !self.tags.is_empty()
    }

    /// False only for a sound packed game that has none of the positions that are looked for.
    pub(super) fn could_match(&self, bytes: &[u8]) -> bool {
        let Some(wanted) = self.pattern.as_ref().and_then(|pattern| pattern.position.as_ref())
        else {
            return true;
        };
        let image = self.image(Rules::standard()).and_then(|image| image.position.as_ref());
        let Ok(packed) = Packed::read(bytes) else { return true };
        wanted.could_match(packed) || image.is_some_and(|image| image.could_match(packed))
    }

    /// Whether a position that has no game meets the conditions on positions.
    pub fn holds_in(&self, rules: &Rules, position: &Position) -> bool {
        let holds = |pattern: &Pattern| {
            pattern
                .position
                .as_ref()
                .is_none_or(|filter| filter.read_by(rules).holds(rules, position))
        };
        self.pattern.as_ref().is_none_or(holds) || self.image(rules).is_some_and(holds)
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
            && self.tags.iter().all(|(name, values)| {
                tags.asked_for(name).is_some_and(|value| values.contains(&*value))
            })
    }

    /// For a game whose tags passed, once its moves are read.
    pub(super) fn accepts_game(&self, game: &Game) -> bool {
        self.results.as_ref().is_none_or(|results| results.contains(&game.result))
            && (self.speeds.is_none() || !game.tags.time_control_is_doubted)
    }

    /// Whether a game that has been accepted so far has the moves, and if so, its `match_ply`:
    /// the plies played when the last of the things looked for has been found.
    pub(super) fn search(&self, game: &Game) -> Option<Option<usize>> {
        let ends_so = |all: &Vec<_>| game.ending().is_some_and(|ending| all.contains(&ending));
        if game.plays.len() < self.min_plies || !self.endings.as_ref().is_none_or(ends_so) {
            return None;
        }
        let mut match_ply = None;
        if let Some(promotion) = &self.promotion {
            match_ply = promotion.search(game)?;
        }
        if let Some(pattern) = &self.pattern {
            let plain = pattern.first_match(game, usize::MAX);
            let image = self.image(&game.rules);
            let mirrored = image.and_then(|one| one.first_match(game, plain.unwrap_or(usize::MAX)));
            match_ply = match_ply.max(Some(mirrored.or(plain)?));
        }
        if let Some(wanted) = self.motifs {
            let index = game.positions().position(|(position, play)| {
                motifs(&game.rules, &position, play).is_ok_and(|found| found.intersects(wanted))
            })?;
            match_ply = match_ply.max(Some(index + 1));
        }
        Some(match_ply)
    }

    pub(super) fn accepts_id(&self, id: i64) -> bool {
        self.games.as_ref().is_none_or(|ids| ids.binary_search(&id).is_ok())
    }
}
