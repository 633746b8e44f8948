//! How a game ends on the board.

use crate::parse::Game;
use chess::{Board, Termination};

impl Game<'_> {
    /// What [`Self::ending`] can be.
    pub const ENDINGS: [Termination; 8] = [
        Termination::Checkmate,
        Termination::Stalemate,
        Termination::InsufficientMaterial,
        Termination::SeventyFiveMoves,
        Termination::FivefoldRepetition,
        Termination::VariantWin,
        Termination::VariantLoss,
        Termination::VariantDraw,
    ];

    /// The rule that has ended the game on its last board, without any claim.
    pub fn ending(&self) -> Option<Termination> {
        if self.is_cut {
            return None;
        }
        let occurrences = || {
            // A position that stands for the fifth time has come back four times.
            if self.rules.is_standard() && self.end.halfmove_clock() < 8 {
                return 1;
            }
            1 + self.positions().filter(|(earlier, _)| earlier.repeats(&self.end)).count()
        };
        let can_move = self.end.legal_move_count(&self.rules) > 0;
        let board = || {
            let mut board = Board::new(self.rules.clone(), self.start.unwrap_or(self.end));
            self.plays.iter().for_each(|&play| board.push(play));
            board
        };
        Some(self.end.forced_outcome(&self.rules, can_move, occurrences, board)?.termination)
    }
}
