//! A position with the colours and the ranks swapped.

use crate::rules::Rules;
use crate::types::{Bitboard, Color, Piece, Position, Square};

impl Position {
    /// The same position for the other side.
    ///
    /// ```
    /// use chess::{Position, Rules, Validation};
    ///
    /// let (rules, fen) = (Rules::standard(), "r3k3/8/8/3pP3/8/8/8/4K3 w q d6 0 9");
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
            passer: flip(self.passer),
            checks: [self.checks[1], self.checks[0]],
            turn: !self.turn,
            chess960: self.chess960,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
            ..Self::EMPTY
        };
        self.pieces()
            .for_each(|(square, piece)| image.mailbox.set(flip(square), Some(swap(piece))));
        image.pockets.promoted = flip_all(self.pockets.promoted);
        for color in Color::ALL {
            for (letter, count) in self.pocket(color) {
                *image.pockets.count_mut(letter.of(!color)) = count;
            }
        }
        image
    }
}
