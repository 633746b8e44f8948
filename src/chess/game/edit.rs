//! A new position that is an old one with some parts changed.

use crate::notation::{FenFault, read_castling};
use crate::rules::Rules;
use crate::setup::{Right, Setup, SetupError, Validation};
use crate::types::{Color, Piece, Pockets, Position, Square, SquareSet, Wing};

/// The parts to change. `None` leaves a part as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edit<'a> {
    /// What is to stand on each of some squares.
    pub pieces: &'a [(Square, Option<Piece>)],
    /// The side to move.
    pub turn: Option<Color>,
    /// A FEN's castling field.
    pub castling: Option<&'a str>,
    /// The square that a pawn has just passed. `Some(None)` clears it.
    pub en_passant: Option<Option<Square>>,
    /// The plies since the last capture or pawn move.
    pub halfmove_clock: Option<u32>,
    /// The number of the move, from 1.
    pub fullmove_number: Option<u32>,
}

impl Position {
    /// The position with some parts changed. Rights that the edit does not mention last for as long
    /// as the pieces and the turn allow them.
    ///
    /// # Errors
    /// With `validate`, if a right that is given cannot be used, or [`Validation::Reachable`] refuses
    /// the result. One side may have no pieces at all.
    ///
    /// ```
    /// use chess::{Edit, Rules, Square};
    ///
    /// let rules = Rules::standard();
    /// let pieces = &[(Square::parse(b"a1").unwrap(), None)];
    /// let odds = rules.start().edited(rules, Edit { pieces, ..Edit::default() }, true).unwrap();
    /// assert_eq!(odds.fen(rules).castling(), "Kkq");
    /// ```
    pub fn edited(&self, rules: &Rules, edit: Edit, validate: bool) -> Result<Self, FenFault> {
        let mut setup = Setup::of(self);
        let mut changed = SquareSet::EMPTY;
        let mut sides = Color::ALL.map(|color| self.side(color));
        for &(square, piece) in edit.pieces {
            setup.put(square, piece);
            changed |= square.bit().when(self.piece_at(square) != piece);
            for (side, color) in sides.iter_mut().zip(Color::ALL) {
                let is_own = piece.is_some_and(|piece| piece.color() == color);
                *side = *side & !square.bit() | square.bit().when(is_own);
            }
        }
        if self.pockets.total() + (sides[0] | sides[1]).len() as usize > Pockets::MOST_PIECES {
            return Err(FenFault::FullPockets);
        }

        setup.pockets.set_promoted(self.promoted() & !changed);
        // A count depends on the pieces, and begins again with the next move.
        setup.count_limit = if changed.any() { 0 } else { self.count_limit };
        setup.turn = edit.turn.unwrap_or(self.turn);
        setup.halfmove_clock = edit.halfmove_clock.unwrap_or(self.halfmove_clock);
        setup.fullmove_number = edit.fullmove_number.unwrap_or(self.fullmove_number);
        setup.en_passant = edit.en_passant.flatten();
        setup.rights = match edit.castling {
            Some(field) => read_castling(field.trim(), rules.size())?,
            None => self.rights_untouched_by(changed),
        };

        let validation = match (validate, sides.into_iter().all(SquareSet::any)) {
            (false, _) => Validation::None,
            (true, false) => Validation::Study,
            (true, true) => Validation::Reachable,
        };
        let chess960 = (self.chess960 || edit.castling.is_none()).then_some(self.chess960);
        let position = setup.build(rules, chess960, validation)?;
        for color in Color::ALL {
            let granted = (position.castling() & position.side(color)).len() as usize;
            if validate && granted < setup.rights[color as usize].iter().flatten().count() {
                return Err(SetupError::UnusableRight(color).into());
            }
        }
        if edit.en_passant.is_none() && self.passed.is_some() && setup.turn == self.turn {
            setup.en_passant = self.passed;
            setup.ep_pawn = Some(self.ep_pawn);
            return Ok(setup.build(rules, chess960, validation).unwrap_or(position));
        }
        Ok(position)
    }

    fn rights_untouched_by(&self, changed: SquareSet) -> [[Option<Right>; 2]; 2] {
        [Color::Black, Color::White].map(|color| {
            Wing::ALL.map(|wing| {
                let rook = self.castling_right(color, wing)?;
                let king = self.castlers[color as usize];
                let is_kept = !changed.contains(king) && !changed.contains(rook);
                is_kept.then_some(Right::File(rook.file()))
            })
        })
    }
}
