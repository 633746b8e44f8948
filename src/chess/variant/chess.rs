//! Standard chess, from which the others differ.

use crate::rules::{Laws, Preset, Rules};
use crate::types::{Bitboard, Color, Position, Power, Size};

/// The start of standard chess.
pub const STARTING_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

pub const CHESS: Preset = Preset {
    name: "chess",
    tag: "Standard",
    aliases: &["normal", "classical", "fromposition"],
    laws: Laws::CHESS,
    size: Size::FULL,
    kinds: &[],
    promotions: "qrbn",
    start: STARTING_FEN,
};

/// The pieces that are not royal.
#[inline]
pub fn non_royals(position: &Position) -> Bitboard {
    position.occupied() & !position.boards.with(Power::Royal)
}

/// Whether every piece on the board moves as one of the standard six.
pub fn has_only_standard_pieces(position: &Position) -> bool {
    let with = |power| position.boards.with(power);
    let compound = with(Power::Jumps) & (with(Power::Diagonal) | with(Power::Orthogonal));
    (with(Power::Exotic) | compound).is_empty()
}

/// Whether all the squares have one shade.
pub fn is_one_shade(squares: Bitboard) -> bool {
    (squares & Bitboard::DARK).is_empty() || (squares & !Bitboard::DARK).is_empty()
}

/// Whether `color` has only a king, which can never give check.
#[inline]
pub fn cannot_check(rules: &Rules, position: &Position, color: Color) -> bool {
    // Black's steps are White's reversed, so a king that gave check would be in check itself,
    // unless a third piece were a screen or a block for one of them.
    non_royals(position).is_empty()
        || (non_royals(position) & position.side(color)).is_empty()
            && rules.royal().is_some_and(|royal| rules.is_usual(royal))
}

#[inline]
pub fn cannot_win(rules: &Rules, position: &Position, color: Color) -> bool {
    let [pawns, knights, bishops, rooks, queens, _] = position.standard_kinds();
    let own = non_royals(position) & position.side(color);
    if (own & (pawns | rooks | queens)).any() {
        false
    } else if own.is_empty() || !has_only_standard_pieces(position) {
        cannot_check(rules, position, color)
    } else if (own & knights).any() {
        // Anything but a queen can hem its own king in for a knight.
        !own.several() && (non_royals(position) & !own & !queens).is_empty()
    } else {
        is_one_shade(bishops) && (pawns | knights).is_empty()
    }
}
