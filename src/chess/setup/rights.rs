//! From a castling field to the rooks that may castle.

use super::error::{SetupError, Validation};
use crate::rules::Rules;
use crate::types::{Bitboard, Color, KING_FILE, Letter, Position, Square, Wing};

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
        let Some(rooks) = self.corner_rooks(rules, given) else {
            return self.grant_any_rights(rules, given, chess960, validation);
        };
        self.boards.castling = rooks;
        self.chess960 = chess960 == Some(true);
        Ok(())
    }

    /// The rooks of the rights, if all are those of the standard array.
    #[inline]
    fn corner_rooks(&self, rules: &Rules, given: [[Option<Right>; 2]; 2]) -> Option<Bitboard> {
        let mut rooks = Bitboard::EMPTY;
        for color in Color::ALL {
            let rank = rules.size().rank(color, 0);
            for &right in &given[color as usize] {
                let Some(right) = right else { continue };
                let Right::Outermost(wing) = right else { return None };
                let rook = Square::at(wing.corner_file(), rank);
                let is_in_place = self.boards.kings(color) == Square::at(KING_FILE, rank).bit()
                    && self.piece_at(rook) == Some(Letter::ROOK.of(color));
                rooks |= (is_in_place && !rooks.contains(rook)).then_some(rook.bit())?;
            }
        }
        rules.laws.castling.then_some(rooks)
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
        let mut standard = Bitboard::EMPTY;
        let mut shuffled = Bitboard::EMPTY;
        let mut all_standard = true;
        let mut all_shuffled = true;
        let mut named = None;
        for color in Color::ALL {
            if matches!(given[color as usize], [None, None]) || !rules.laws.castling {
                continue;
            }
            let rights = given[color as usize].into_iter().flatten();
            let home = Bitboard::rank(rules.size().rank(color, 0));
            let Some(king) = self.boards.kings(color).single().filter(|&king| home.contains(king))
            else {
                all_shuffled = false;
                continue;
            };
            let rooks = self.squares_of(Letter::ROOK.of(color)) & home;
            for right in rights {
                let (wing, rook) = match right {
                    Right::Outermost(wing @ Wing::King) => {
                        (wing, (rooks & wing.beside(king)).last())
                    }
                    Right::Outermost(wing @ Wing::Queen) => {
                        (wing, (rooks & wing.beside(king)).first())
                    }
                    Right::File(file) => {
                        let wing = if file > king.file() { Wing::King } else { Wing::Queen };
                        (wing, (rooks & Bitboard::file(file)).first())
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
                all_shuffled &= (1..7).contains(&king.file()) || validation == Validation::None;
                if king.file() == KING_FILE && rook.file() == wing.corner_file() {
                    standard |= rook.bit();
                } else {
                    all_standard = false;
                    named = named.or(matches!(right, Right::File(_)).then_some(rook));
                }
            }
        }
        self.chess960 = chess960.unwrap_or(all_shuffled && !all_standard);
        self.boards.castling = if self.chess960 { shuffled } else { standard };
        match named {
            Some(rook) if !self.chess960 => Err(SetupError::NeedsChess960(rook)),
            _ => Ok(()),
        }
    }
}
