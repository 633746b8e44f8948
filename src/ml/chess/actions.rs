//! Moves to action indices and back.

use std::fmt::Display;
use std::sync::{Arc, LazyLock};

use super::layouts::{self, Slots};
use super::placement::seen_by;
use crate::chess::{
    Board, Castle, Color, Judge, Letter, Move, Play, PlayKind, Position, Rules, Verdict, Wing,
};

/// What a layout has no place for.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Inexpressible {
    #[error(
        "the layouts hold only the standard pieces and promotions, and this board has custom rules"
    )]
    CustomRules,
    #[error(
        "the {layout} layout has no index for Chess960 castling with the king on {} and the rook on {}: use actions=\"lc0\"",
        .castle.king, .castle.rook
    )]
    Castling { layout: &'static str, castle: Castle },
}

pub fn check_rules(rules: &Rules) -> Result<(), Inexpressible> {
    if rules.is_standard() { Ok(()) } else { Err(Inexpressible::CustomRules) }
}

/// An index that stands for no legal move of `board`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("action {action} is illegal: {verdict}")]
pub struct BadAction {
    pub action: String,
    pub verdict: Verdict,
    /// The position, with no history.
    pub board: Board,
}

/// A numbering of moves.
///
/// ```
/// use pieceworks::chess::{Color, Rules};
/// use pieceworks::ml::chess::ActionLayout;
///
/// let (lc0, rules) = (ActionLayout::named("lc0").unwrap(), Rules::standard());
/// let play = lc0.play(rules, &rules.start(), 322).unwrap();
/// assert_eq!(format!("{}{}", play.from, play.to), "e2e4");
/// assert_eq!(lc0.index(Color::White, play), 322);
/// ```
pub struct ActionLayout {
    name: &'static str,
    slots: Slots,
    /// Whether Black's moves are written with the ranks mirrored.
    mirrored: bool,
    castles_by_capture: bool,
    /// The promotion that shares the index of the plain move.
    implied_promotion: Option<Letter>,
    /// The index of each plain move, by the mover's colour, the source and the target.
    plain: Vec<[[u16; 64]; 64]>,
    /// The promotions that have indices of their own, by source.
    promotions: [Vec<(Move, u16)>; 64],
}

impl ActionLayout {
    pub const NAMES: [&str; 4] = ["lc0", "pgx", "pettingzoo", "searchless"];

    pub fn named(name: &str) -> Option<&'static Self> {
        static LC0: LazyLock<ActionLayout> = LazyLock::new(|| ActionLayout {
            castles_by_capture: true,
            ..ActionLayout::new("lc0", layouts::lc0(), true, Some(Letter::KNIGHT))
        });
        static PGX: LazyLock<ActionLayout> =
            LazyLock::new(|| ActionLayout::new("pgx", layouts::pgx(), true, Some(Letter::QUEEN)));
        static PETTINGZOO: LazyLock<ActionLayout> = LazyLock::new(|| {
            ActionLayout::new("pettingzoo", layouts::pettingzoo(), true, Some(Letter::QUEEN))
        });
        static SEARCHLESS: LazyLock<ActionLayout> =
            LazyLock::new(|| ActionLayout::new("searchless", layouts::searchless(), false, None));
        let index = Self::NAMES.iter().position(|&known| known == name)?;
        Some([&LC0, &PGX, &PETTINGZOO, &SEARCHLESS][index])
    }

    fn new(name: &'static str, slots: Slots, mirrored: bool, implied: Option<Letter>) -> Self {
        let mut layout = Self {
            name,
            slots,
            mirrored,
            castles_by_capture: false,
            implied_promotion: implied,
            plain: vec![[[u16::MAX; 64]; 64]; 2],
            promotions: [const { Vec::new() }; 64],
        };
        for color in Color::ALL {
            for index in 0..layout.size() as u16 {
                let Some(mv) = layout.written(color, index.into()) else { continue };
                match mv.promotion {
                    None => layout.plain[color as usize][mv.from.index()][mv.to.index()] = index,
                    Some(_) => layout.promotions[mv.from.index()].push((mv, index)),
                }
            }
        }
        layout
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The number of actions.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// The squares and the letter that an index stands for when `mover` is to move.
    #[inline]
    fn written(&self, mover: Color, index: usize) -> Option<Move> {
        let (mv, viewer) =
            ((*self.slots.get(index)?)?, if self.mirrored { mover } else { Color::White });
        Some(Move::new(seen_by(viewer, mv.from), seen_by(viewer, mv.to), mv.promotion))
    }

    /// Only king-takes-rook can tell every Chess960 castling from a king's step.
    fn check_castle(&self, castle: Castle) -> Result<(), Inexpressible> {
        let standard = castle.king.file() == 4 && castle.rook.file() == castle.wing().corner_file();
        if standard || self.castles_by_capture {
            return Ok(());
        }
        Err(Inexpressible::Castling { layout: self.name, castle })
    }

    /// Checks that every move that can ever follow `position` has an index.
    pub fn admit_game(&self, position: &Position) -> Result<(), Inexpressible> {
        let rights = Color::ALL.into_iter().flat_map(|color| {
            Wing::ALL.into_iter().filter_map(move |wing| position.castling_right(color, wing))
        });
        rights.into_iter().try_for_each(|castle| self.check_castle(castle))
    }

    /// Checks that every legal move of `position` has an index.
    #[inline]
    pub fn admit(&self, rules: &Rules, position: &Position) -> Result<(), Inexpressible> {
        if !position.is_chess960() || self.admit_game(position).is_ok() {
            return Ok(());
        }
        let plays = position.legal_plays(rules);
        plays.into_iter().try_for_each(|play| self.admit_play(play))
    }

    /// Checks that a legal move has an index.
    pub fn admit_play(&self, play: Play) -> Result<(), Inexpressible> {
        match play.kind {
            PlayKind::Castle => self.check_castle(Castle { king: play.from, rook: play.to }),
            _ => Ok(()),
        }
    }

    /// The index of an admitted play, which must not be a pass.
    #[inline]
    pub fn index(&self, mover: Color, play: Play) -> u16 {
        let to = match play.kind {
            PlayKind::Promotion(letter) if Some(letter) != self.implied_promotion => {
                return self.promotion_index(Move::new(play.from, play.to, Some(letter)));
            }
            PlayKind::Castle if !self.castles_by_capture => {
                Castle { king: play.from, rook: play.to }.king_to()
            }
            _ => play.to,
        };
        self.plain(mover)[play.from.index()][to.index()]
    }

    #[cold]
    fn promotion_index(&self, mv: Move) -> u16 {
        let found = self.promotions[mv.from.index()].iter().find(|known| known.0 == mv);
        found.expect("every layout has every standard promotion").1
    }

    /// The index of each plain move, by source and target.
    #[inline]
    pub(super) fn plain(&self, mover: Color) -> &[[u16; 64]; 64] {
        &self.plain[mover as usize]
    }

    /// The move that an index names in `position`, legal or not, as that board writes moves.
    #[inline]
    fn meaning(&self, position: &Position, index: usize) -> Option<Move> {
        let mover = position.turn();
        let mut mv = self.written(mover, index)?;
        let piece = position.piece_at(mv.from);
        if piece == Some(Letter::PAWN.of(mover)) && mv.to.rank() == mover.rank(7) {
            mv.promotion = mv.promotion.or(self.implied_promotion);
        } else if position.is_chess960() && piece == Some(Letter::KING.of(mover)) {
            let rights =
                Wing::ALL.into_iter().filter_map(|wing| position.castling_right(mover, wing));
            let named = |castle: &Castle| {
                self.check_castle(*castle).is_ok()
                    && usize::from(self.index(mover, castle.play())) == index
            };
            mv.to = rights.into_iter().find(named).map_or(mv.to, |castle| castle.rook);
        }
        Some(mv)
    }

    /// The legal play that an action stands for. It can be any number that a user gave.
    #[inline]
    pub fn play<A>(
        &self,
        rules: &Arc<Rules>,
        position: &Position,
        action: A,
    ) -> Result<Play, Box<BadAction>>
    where
        A: TryInto<usize> + Display + Copy,
    {
        let index = action.try_into().ok().filter(|&index| index < self.size());
        let play = index.and_then(|index| self.legal_play(rules, position, index));
        play.ok_or_else(|| self.refusal(rules, position, action.to_string(), index))
    }

    #[inline]
    fn legal_play(&self, rules: &Rules, position: &Position, index: usize) -> Option<Play> {
        let play = position.playable(rules, self.meaning(position, index)?)?;
        // A board reads both spellings of castling, but only one of them is the action.
        let exact = play.kind != PlayKind::Castle
            || self.admit_play(play).is_ok()
                && usize::from(self.index(position.turn(), play)) == index;
        exact.then_some(play)
    }

    #[cold]
    fn refusal(
        &self,
        rules: &Arc<Rules>,
        position: &Position,
        action: String,
        index: Option<usize>,
    ) -> Box<BadAction> {
        let name = self.name;
        let unreadable = |why: String| Verdict::unreadable(&action, &why);
        let verdict = match index.map(|index| self.meaning(position, index)) {
            None => unreadable(format!("is outside the {name} layout, 0 to {}", self.size() - 1)),
            Some(None) => unreadable(format!("stands for no move in the {name} layout")),
            Some(Some(mv)) => match position.playable(rules, mv) {
                None => Judge { rules, position }.squares(mv),
                Some(castling) => unreadable(match self.admit_play(castling) {
                    Ok(()) => format!(
                        "stands for {mv}, but the {name} layout writes that castling as action {}",
                        self.index(position.turn(), castling)
                    ),
                    Err(cause) => format!("stands for {mv}, but {cause}"),
                }),
            },
        };
        Box::new(BadAction { action, verdict, board: Board::new(rules.clone(), *position) })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn layouts_have_their_sizes_and_name_no_move_twice() {
        for (name, size, moves) in [
            ("lc0", 1858, 1858),
            ("pgx", 4672, 1858),
            ("pettingzoo", 4672, 1858),
            ("searchless", 1968, 1968),
        ] {
            let slots = &ActionLayout::named(name).unwrap().slots;
            assert_eq!(slots.len(), size);
            assert_eq!(slots.iter().flatten().count(), moves);
            assert_eq!(slots.iter().flatten().collect::<HashSet<_>>().len(), moves);
        }
    }
}
