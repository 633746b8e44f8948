//! Which pieces are too few to win with.

use crate::rules::Rules;
use crate::types::{Color, Piece, Position, Power, Powers, Size, SquareSet};

/// The pieces that are not royal.
#[inline]
pub fn non_royals(position: &Position) -> SquareSet {
    position.occupied() & !position.with(Power::Royal)
}

/// Whether every piece on the board moves as one of the standard six.
fn has_only_standard_pieces(position: &Position) -> bool {
    let with = |power| position.with(power);
    let compound = with(Power::Jumps) & (with(Power::Diagonal) | with(Power::Orthogonal));
    (with(Power::Exotic) | compound).is_empty()
}

/// Whether all the squares have one shade.
fn is_one_shade(squares: SquareSet) -> bool {
    (squares & SquareSet::dark()).is_empty() || (squares & !SquareSet::dark()).is_empty()
}

/// The dark squares if any of `squares` is dark, and else the light ones.
pub fn shade_of(squares: SquareSet) -> SquareSet {
    if (squares & SquareSet::dark()).any() { SquareSet::dark() } else { !SquareSet::dark() }
}

/// Whether `color` has only a king, which can never give check.
#[inline]
pub fn cannot_check(rules: &Rules, position: &Position, color: Color) -> bool {
    // Black's steps are White's reversed, so a king that gave check would be in check itself,
    // unless a third piece were a screen or a block for one of them.
    non_royals(position).is_empty()
        || is_bare(position, color) && rules.laws.royal.iter().all(|royal| rules.is_usual(royal))
}

#[inline]
pub fn cannot_mate(rules: &Rules, position: &Position, color: Color) -> bool {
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

/// With one knight or bishop between them, neither side can win.
pub fn cannot_mate_with_drops(rules: &Rules, position: &Position) -> bool {
    let pocketed = Color::ALL.into_iter().flat_map(|color| position.pocket(color));
    let standing = non_royals(position).into_iter().filter_map(|square| position.piece_at(square));
    let mut letters = standing.map(Piece::letter).chain(pocketed.map(|(letter, _)| letter));
    let minor = [Power::Jumps, Power::Diagonal].map(Powers::of);
    match non_royals(position).len() as usize + position.pockets.total() {
        0 => true,
        1 => {
            letters.all(|letter| minor.contains(&rules.powers(letter)))
                && position.promoted().is_empty()
                && has_only_standard_pieces(position)
        }
        _ => false,
    }
}

pub fn cannot_explode(rules: &Rules, position: &Position, color: Color) -> bool {
    let [pawns, knights, bishops, _, queens, _] = position.standard_kinds();
    let [own, other] = [color, !color].map(|color| non_royals(position) & position.side(color));
    if position.kings(!color).is_empty() {
        false
    } else if own.is_empty() {
        true
    } else if !has_only_standard_pieces(position) {
        false
    } else if other.any() {
        // Any capture could blow up a king, so this is a draw only if none can ever be made.
        non_royals(position) == bishops && is_one_shade(own) && (other & shade_of(own)).is_empty()
    } else {
        let few = !own.several() || own == knights && own.len() == 2;
        few && (pawns | queens).is_empty() && rules.size() == Size::FULL
    }
}

/// Whether `color` can never be rid of its pieces.
pub fn cannot_give_away(position: &Position, color: Color) -> bool {
    let [_, knights, bishops, ..] = position.standard_kinds();
    let own = position.side(color);
    let other = position.side(!color);
    let all = position.occupied();
    if own.is_empty() || other.is_empty() {
        own.any()
    } else if !has_only_standard_pieces(position) {
        false
    } else if all == bishops {
        let out_of_reach = |shade: SquareSet| (own & shade).any() && (other & shade).is_empty();
        out_of_reach(SquareSet::dark()) || out_of_reach(!SquareSet::dark())
    } else {
        // Of two knights, only one can ever take the other: each move changes its shade.
        all == knights && all.len() == 2 && is_one_shade(all) != (position.turn == color)
    }
}

/// Whether none of the pieces of `color` can get to where the other king is confined.
pub fn cannot_reach_palace(rules: &Rules, position: &Position, color: Color) -> bool {
    let home = |square| position.piece_at(square).map_or(SquareSet::EMPTY, |at| rules.home(at));
    let palace = position.kings(!color).union_of(home);
    position.pawns(color).is_empty() && (position.side(color).union_of(home) & palace).is_empty()
}

/// Whether `color` has nothing but its king.
#[inline]
pub fn is_bare(position: &Position, color: Color) -> bool {
    (non_royals(position) & position.side(color)).is_empty()
}
