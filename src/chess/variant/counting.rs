//! The counts of makruk and ASEAN chess, which draw an endgame that is not won in time. They begin by
//! themselves, as soon as the weaker side could begin them.

use crate::rules::{Counting, Rules};
use crate::types::{Color, Letter, Piece, Play, Position};

/// The moves that are allowed, when `color` is the side that counts.
fn limit(rules: &Rules, counting: Counting, position: &Position, color: Color) -> Option<u8> {
    // The khon is `s` in makruk, and `b` in ASEAN chess.
    let khon = Letter::from_ascii(b's').filter(|&s| rules.has(s)).unwrap_or(Letter::BISHOP);
    let [rooks, khons, knights] =
        [Letter::ROOK, khon, Letter::KNIGHT].map(|kind| position.squares_of(kind.of(!color)).len());
    let is_bare = !position.side(color).several();
    if (position.pawns(color) | position.pawns(!color)).any() {
        return None;
    }
    match (counting, rooks, khons, knights) {
        (Counting::Asean, ..) if !is_bare => None,
        (Counting::Asean, 1.., ..) => Some(16),
        (Counting::Asean, _, 1.., _) => Some(44),
        (Counting::Asean, ..) => (knights > 0).then_some(64),
        _ if !position.side(!color).several() => None,
        _ if !is_bare => Some(64),
        (_, 2.., ..) => Some(8),
        (_, 1, ..) => Some(16),
        (_, _, 2.., _) => Some(22),
        (_, _, _, 2..) => Some(32),
        (_, _, 1, _) => Some(44),
        _ => Some(64),
    }
}

/// Begins the count, or begins it again for a king that has become bare.
pub fn after_play(
    rules: &Rules,
    counting: Counting,
    position: &mut Position,
    play: Play,
    captured: Option<Piece>,
) {
    let turn = position.turn;
    // A bare king's count begins at the number of pieces on the board.
    let begun = if counting == Counting::Makruk { 2 * position.occupied().len() } else { 0 };
    let took_last_pawn = captured.is_some_and(|piece| rules.laws.pawns.has(piece.letter()))
        && counting == Counting::Makruk
        && !position.side(!turn).several();
    if took_last_pawn && let Some(limit) = limit(rules, counting, position, !turn) {
        position.count_limit = 2 * limit;
        position.halfmove_clock = begun - 1;
    }
    let is_bare = !position.side(turn).several();
    let is_changed = captured.is_some() || play.promotion().is_some();
    if (position.count_limit == 0 || is_changed && is_bare)
        && let Some(limit) = limit(rules, counting, position, turn)
    {
        position.count_limit = 2 * limit;
        position.halfmove_clock = if is_bare { begun } else { 0 };
    }
}
