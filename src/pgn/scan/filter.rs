//! Choosing games by their tags, before their moves are read, and then by their moves.

use super::pattern::Pattern;
use super::tag_filter::TagFilter;
use crate::packed::Packed;
use crate::parse::Game;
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
    pub tags: TagFilter,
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
