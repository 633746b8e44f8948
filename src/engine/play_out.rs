//! Quick games, for measuring.

use base::parallel::{Stop, Stopped};
use chess::{Board, Color};

use crate::search::Line;

const MOST_PLIES: usize = 400;
/// A game is won once both sides have seen such a lead for so many plies.
const DECISIVE_LEAD: i32 = 900;
const DECISIVE_PLIES: i32 = 6;

/// Plays on from `board` with the first move of each line that `choose` gives, and returns the
/// winner. Draws are claimed, and a game that is clearly won or very long is not played to its end.
///
/// # Errors
/// If `stop` fires.
pub fn play_out(
    mut board: Board,
    stop: &Stop,
    mut choose: impl FnMut(&Board) -> Line,
) -> Result<Option<Color>, Stopped> {
    // The plies for which White has been winning, or below 0 Black.
    let mut streak: i32 = 0;
    for _ in 0..MOST_PLIES {
        if let Some(outcome) = board.outcome(board.may_claim_now()) {
            return Ok(outcome.winner);
        }
        let line = choose(&board);
        stop.check()?;
        let lead = line.score.merit() * if board.position().turn().is_white() { 1 } else { -1 };
        let sign = (lead / DECISIVE_LEAD).signum();
        streak = if sign == streak.signum() { streak + sign } else { sign };
        if streak.abs() >= DECISIVE_PLIES {
            return Ok(Some(Color::from_white(streak > 0)));
        }
        board.push(line.plays[0]);
    }
    Ok(None)
}
