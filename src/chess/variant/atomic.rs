//! Atomic: a capture destroys the captor too, and every piece beside it but pawns. To destroy the
//! other king wins, and no move may destroy one's own.

use super::chess::{CHESS, has_only_standard_pieces, is_one_shade, non_royals};
use crate::position::{Kernel, Perspective, Step};
use crate::rules::{Laws, Preset, Rules, Tables, Variant};
use crate::types::{Bitboard, Bitboards, Color, Outcome, Position, Power, Refusal, Size, Square};

pub const ATOMIC: Preset = Preset {
    name: "atomic",
    tag: "Atomic",
    aliases: &["atom"],
    laws: Laws { variant: Variant::Atomic, ..Laws::CHESS },
    ..CHESS
};

/// The pieces that a capture on `center` destroys.
#[inline]
pub fn blast(tables: &Tables, boards: &Bitboards, center: Square) -> Bitboard {
    center.bit() | tables.king[center.index()] & boards.occupied() & !boards.with(Power::Pawn)
}

/// A king takes nothing, and nothing can take a king that stands beside the other.
#[inline(always)]
pub fn threats<K: Kernel>(view: &Perspective<K>, square: Square, occupied: Bitboard) -> Bitboard {
    let kings = view.boards.kings(!view.us);
    let sheltered = kings.is_empty() || (view.kernel.tables().king[square.index()] & kings).any();
    (view.attackers(square, occupied) & !kings).when(!sheltered)
}

/// The ruling on a capture. Any other move is judged as in chess.
#[inline(always)]
pub fn judge_capture<K: Kernel>(view: &Perspective<K>, step: Step) -> Result<(), Refusal> {
    let kings = view.boards.kings(view.us);
    let gone = blast(view.kernel.tables(), view.boards, step.to);
    if (kings & step.from).any() {
        return Err(Refusal::KingCaptures);
    } else if (kings & gone).any() {
        return Err(Refusal::ExplodesKing(kings & gone));
    } else if (view.boards.kings(!view.us) & !gone).is_empty() {
        return Ok(());
    }
    let occupied = step.occupancy(view.boards.occupied()) & !gone;
    let mut checkers = Bitboard::EMPTY;
    for king in kings {
        checkers |= threats(view, king, occupied) & occupied;
    }
    if checkers.any() { Err(Refusal::Check(checkers)) } else { Ok(()) }
}

#[inline]
pub fn ending(position: &Position) -> Option<Outcome> {
    Outcome::by_variant(position.turn, |color| position.boards.kings(!color).is_empty())
}

pub fn cannot_win(rules: &Rules, position: &Position, color: Color) -> bool {
    let [pawns, knights, bishops, _, queens, _] = position.standard_kinds();
    let [own, other] = [color, !color].map(|color| non_royals(position) & position.side(color));
    if position.boards.kings(!color).is_empty() {
        false
    } else if own.is_empty() {
        true
    } else if !has_only_standard_pieces(position) {
        false
    } else if other.any() {
        // Any capture could blow up a king, so this is a draw only if none can ever be made.
        let shade = Bitboard::DARK ^ Bitboard::FULL.when((own & Bitboard::DARK).is_empty());
        non_royals(position) == bishops && is_one_shade(own) && (other & shade).is_empty()
    } else {
        let few = !own.several() || own == knights && own.len() == 2;
        few && (pawns | queens).is_empty() && rules.size() == Size::FULL
    }
}
