//! From a castling field to the rooks that may castle.

use super::error::{SetupError, Validation};
use crate::rules::Rules;
use crate::types::{Castle, Color, Piece, Position, Square, SquareSet, Wing};

/// One letter of a castling field.
#[derive(Clone, Copy, Debug)]
pub enum Right {
    /// K or Q: the outermost rook on that wing.
    Outermost(Wing),
    /// The rook on this file, from 0.
    File(u8),
}

impl Position {
    /// Gives the position those of `given`, by colour, that can be used. The rest are stale.
    #[inline]
    pub(super) fn grant_rights(
        &mut self,
        rules: &Rules,
        given: [[Option<Right>; 2]; 2],
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        self.castlers = rules.homes.map(|homes| homes.king);
        let Some(rooks) = self.home_rooks(rules, given) else {
            return self.grant_any_rights(rules, given, chess960, validation);
        };
        self.set_castling(rooks);
        self.chess960 = chess960 == Some(true);
        Ok(())
    }

    /// The rooks of the rights, if all are those of the standard array.
    #[inline]
    fn home_rooks(&self, rules: &Rules, given: [[Option<Right>; 2]; 2]) -> Option<SquareSet> {
        let laws = &rules.laws;
        let mut rooks = SquareSet::EMPTY;
        for color in Color::ALL {
            for &right in &given[color as usize] {
                let Some(right) = right else { continue };
                let Right::Outermost(wing) = right else { return None };
                let Castle { king, rook, .. } = rules.homes[color as usize].castle(wing);
                let is_rook =
                    |at: Piece| at.color() == color && laws.castling_rooks.has(at.letter());
                let is_in_place = self.piece_at(king) == Some(laws.castling_king.of(color))
                    && !self.kings(color).several()
                    && self.piece_at(rook).is_some_and(is_rook);
                rooks |= (is_in_place && !rooks.contains(rook)).then_some(rook.bit())?;
            }
        }
        rules.castles.then_some(rooks)
    }

    /// The piece that castling rights belong to: the one at home, or else the only one on its rank.
    fn castler(&self, rules: &Rules, color: Color) -> Option<Square> {
        let home = rules.homes[color as usize].king;
        let kings =
            self.squares_of(rules.laws.castling_king.of(color)) & SquareSet::rank(home.rank());
        let king = if kings.contains(home) { Some(home) } else { kings.single() };
        king.filter(|_| !self.kings(color).several())
    }

    #[inline(never)]
    fn grant_any_rights(
        &mut self,
        rules: &Rules,
        given: [[Option<Right>; 2]; 2],
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        // The rooks that the rights stand for in each game, and whether every right found one.
        let mut standard = SquareSet::EMPTY;
        let mut shuffled = SquareSet::EMPTY;
        let mut all_standard = true;
        let mut all_shuffled = true;
        let mut named = None;
        for color in Color::ALL {
            if matches!(given[color as usize], [None, None]) || !rules.castles {
                continue;
            }
            let rights = given[color as usize].into_iter().flatten();
            let homes = &rules.homes[color as usize];
            let Some(king) = self.castler(rules, color) else {
                all_shuffled = false;
                continue;
            };
            self.castlers[color as usize] = king;
            let rooks = self.castling_rooks(&rules.laws, color) & SquareSet::rank(king.rank());
            let at_home = |wing, rook| king == homes.king && rook == homes.castle(wing).rook;
            for right in rights {
                let (wing, rook) = match right {
                    Right::Outermost(wing)
                        if let Some(rook) = rooks.into_iter().find(|&at| at_home(wing, at)) =>
                    {
                        (wing, Some(rook))
                    }
                    Right::Outermost(wing @ Wing::King) => {
                        (wing, (rooks & wing.beside(king)).last())
                    }
                    Right::Outermost(wing @ Wing::Queen) => {
                        (wing, (rooks & wing.beside(king)).first())
                    }
                    Right::File(file) => {
                        let wing = if file > king.file() { Wing::King } else { Wing::Queen };
                        (wing, (rooks & SquareSet::file(file)).first())
                    }
                };
                let Some(rook) = rook else {
                    all_shuffled = false;
                    continue;
                };
                if (shuffled & wing.beside(king)).any() {
                    return Err(SetupError::RepeatedRight(color, wing));
                }
                shuffled |= rook.bit();
                // No Chess960 king starts in a corner, so there the right is more likely stale.
                let is_inside = (1..rules.size().files() - 1).contains(&king.file());
                all_shuffled &= is_inside || validation == Validation::None;
                if at_home(wing, rook) {
                    standard |= rook.bit();
                } else {
                    all_standard = false;
                    named = named.or(matches!(right, Right::File(_)).then_some(rook));
                }
            }
        }
        self.chess960 = chess960.unwrap_or(all_shuffled && !all_standard);
        self.set_castling(if self.chess960 { shuffled } else { standard });
        match named {
            Some(rook) if !self.chess960 => Err(SetupError::NeedsChess960(rook)),
            _ => Ok(()),
        }
    }
}
