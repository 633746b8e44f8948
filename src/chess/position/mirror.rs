//! A position with the colours and the ranks swapped.

use crate::rules::{Rules, RulesError};
use crate::types::{Bitboard, Color, Letter, Piece, Position, Square};

impl Position {
    /// Checks that [`Self::mirrored`] is the same game for the other side.
    ///
    /// # Errors
    /// If a piece on the board, in a pocket or to come by promotion tells left from right. Black's
    /// steps are White's turned half a circle, so its image would move the other way.
    pub fn check_mirrors(&self, rules: &Rules) -> Result<(), RulesError> {
        let is_present = |letter: Letter| {
            let pieces = Color::ALL.map(|color| letter.of(color));
            pieces
                .iter()
                .any(|&piece| self.squares_of(piece).any() || self.pockets.count(piece) > 0)
        };
        // A promoted piece goes into a pocket as a pawn.
        let has_pawns = is_present(Letter::PAWN) || self.promoted().any();
        let can_come = |letter| letter == Letter::PAWN || rules.promotions().contains(&letter);
        let mut handed = rules.kinds().filter(|kind| !rules.orthodox && kind.strategy.is_handed());
        match handed.find(|kind| is_present(kind.letter) || has_pawns && can_come(kind.letter)) {
            Some(kind) => Err(RulesError::Handed(kind.name.clone())),
            None => Ok(()),
        }
    }

    /// The position with the colours and the ranks swapped.
    ///
    /// ```
    /// use chess::{Position, Rules, Validation};
    ///
    /// let rules = Rules::standard();
    /// let fen = "r3k3/8/8/3pP3/8/8/8/4K3 w q d6 0 9";
    /// let position = Position::from_fen(rules, fen, None, Validation::Reachable).unwrap();
    /// assert_eq!(position.mirrored(rules).fen(rules).as_str(), "4k3/8/8/8/3Pp3/8/8/R3K3 b Q d3 0 9");
    /// ```
    pub fn mirrored(&self, rules: &Rules) -> Self {
        let ranks = rules.size().ranks();
        let flip = |square: Square| Square::at(square.file(), ranks - 1 - square.rank());
        let flip_all = |squares: Bitboard| Bitboard(squares.0.swap_bytes() >> (8 * (8 - ranks)));
        let swap = |piece: Piece| piece.letter().of(!piece.color());
        let mut image = Self {
            boards: self.boards.mirrored(flip_all),
            passed: self.passed.map(flip),
            ep_pawn: flip(self.ep_pawn),
            checks: [self.checks[1], self.checks[0]],
            turn: !self.turn,
            chess960: self.chess960,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
            ..Self::EMPTY
        };
        for (square, piece) in self.pieces() {
            image.mailbox.set(flip(square), Some(swap(piece)));
        }
        image.pockets.promoted = flip_all(self.pockets.promoted);
        for color in Color::ALL {
            for (letter, count) in self.pocket(color) {
                *image.pockets.count_mut(letter.of(!color)) = count;
            }
        }
        image
    }
}
