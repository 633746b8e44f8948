//! How well the pieces stand.

use chess::{Color, Letter, Play, Position, Rules, SquareSet};

/// Whether `color` has bishops on squares of both shades.
#[inline]
pub fn bishop_pair(position: &Position, color: Color) -> bool {
    let bishops = position.squares_of(Letter::BISHOP.of(color));
    (bishops & SquareSet::dark()).any() && (bishops & !SquareSet::dark()).any()
}

/// The number of legal moves that `color` would have if it were to move. None takes a king.
pub fn mobility(rules: &Rules, position: &Position, color: Color) -> u32 {
    if position.turn() == color {
        return position.legal_move_count(rules) as u32;
    }
    let passed = position.after(rules, Play::PASS);
    if !position.is_check(rules) {
        return passed.legal_move_count(rules) as u32;
    }
    let kings = position.kings(!color);
    let mut count = 0;
    passed.generate(rules, &mut |play: Play| count += u32::from(!kings.contains(play.to)));
    count
}

/// The number of enemy pieces that attack the king of `color` or a square next to it, if it has one.
pub fn king_attackers(rules: &Rules, position: &Position, color: Color) -> Option<u32> {
    let king = position.king(color)?;
    let zone = rules.around(king) | king.set();
    Some(position.attackers_of_area(rules, !color, zone).len())
}
