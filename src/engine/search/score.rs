//! Scores, in which a win counts for less the further off it is.

use chess::{Color, Outcome};

/// The deepest that a line is followed.
pub const MAX_PLY: usize = 120;
pub const WIN: i32 = 30_000;
pub const INFINITE: i32 = WIN + 1;
/// Any score from here up is a win.
pub const LEAST_WIN: i32 = WIN - 1000;

/// What a line is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// A lead, in hundredths of a pawn.
    Centipawns(i32),
    /// A win in so many of the winner's moves. It is negative for a loss, and never 0.
    Mate(i32),
}

impl Score {
    pub(super) fn of(score: i32) -> Self {
        let plies = WIN - score.abs();
        match score {
            LEAST_WIN.. => Self::Mate((plies + 1) / 2),
            _ if is_decisive(score) => Self::Mate(-(plies / 2).max(1)),
            _ => Self::Centipawns(score),
        }
    }

    /// A number that is greater for a better score.
    pub fn merit(self) -> i32 {
        match self {
            Self::Centipawns(score) => score,
            Self::Mate(moves) => WIN * moves.signum() - moves,
        }
    }
}

#[inline]
pub fn is_decisive(score: i32) -> bool {
    score.abs() >= LEAST_WIN
}

/// The score of a game that has ended `ply` plies from the root.
pub fn of_outcome(outcome: Outcome, turn: Color, ply: usize) -> i32 {
    of_winner(outcome.winner, turn, WIN - ply as i32)
}

pub fn of_winner(winner: Option<Color>, turn: Color, win: i32) -> i32 {
    winner.map_or(0, |winner| if winner == turn { win } else { -win })
}
