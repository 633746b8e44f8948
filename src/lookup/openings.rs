//! Opening names, from Lichess's public-domain list (github.com/lichess-org/chess-openings).
//!
//! The esca crate carries the list, and indexes it on first use.

use std::borrow::Borrow;

pub use esca::openings::Opening;

use chess::{Bitboard, Board, Color, Letter, Position, Rules};

/// No named position has fewer pieces, or fewer pawns that have not moved. The list's version is
/// pinned, so these hold.
const FEWEST_PIECES: u32 = 22;
const FEWEST_UNMOVED_PAWNS: u32 = 5;

/// The name of this very position, however it was reached.
fn named(rules: &Rules, position: &Position) -> Option<Opening> {
    let unmoved = |color: Color| {
        (position.squares_of(Letter::PAWN.of(color)) & Bitboard::rank(color.rank(1))).len()
    };
    if position.occupied().len() < FEWEST_PIECES
        || unmoved(Color::White) + unmoved(Color::Black) < FEWEST_UNMOVED_PAWNS
    {
        return None;
    }
    // Without the clocks, which play no part and which esca limits.
    esca::openings::lookup(&esca::Position::from_fen(position.fen(rules).without_counters()).ok()?)
}

/// The first of some positions that has a name. Only standard chess has any.
pub fn latest_opening(
    rules: &Rules,
    latest_first: impl IntoIterator<Item: Borrow<Position>>,
) -> Option<Opening> {
    rules.is_standard().then_some(())?;
    latest_first.into_iter().find_map(|position| named(rules, position.borrow()))
}

/// The latest named position in a board's history.
///
/// ```
/// use chess::{Board, Move, Rules};
///
/// let mut board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// for uci in ["e2e4", "c7c5"] {
///     board.try_push(Move::from_uci(uci.as_bytes()).unwrap());
/// }
/// assert_eq!(lookup::opening(&board).unwrap().name, "Sicilian Defense");
/// ```
pub fn opening(board: &Board) -> Option<Opening> {
    let earlier = board.earlier().map(|(position, _)| position);
    latest_opening(board.rules(), std::iter::once(*board.position()).chain(earlier))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_list_is_the_one_that_the_bounds_were_taken_from() {
        assert_eq!(esca::openings::count(), 3810);
    }
}
