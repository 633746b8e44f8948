//! Captures that destroy the captor too, and every piece beside it but pawns. To destroy the other
//! king wins, and no move may destroy one's own.

use crate::position::{Kernel, Perspective, Set, Step};
use crate::types::{Bitboard, Power, Refusal, Square};

/// The pieces that a capture on `center` destroys.
#[inline(always)]
pub fn blast<K: Kernel>(view: &Perspective<K>, center: Square) -> Set<K> {
    center.bit() | view.kernel.tables().king[center] & view.occupied() & !view.with(Power::Pawn)
}

/// A king takes nothing, and nothing can take a king that stands beside the other.
#[inline(always)]
pub fn threats<K: Kernel>(view: &Perspective<K>, square: Square, occupied: Set<K>) -> Set<K> {
    let kings = view.kings(!view.us);
    let sheltered = kings.is_empty() || (view.kernel.tables().king[square] & kings).any();
    (view.attackers(square, occupied) & !kings).when(!sheltered)
}

/// The ruling on a capture. Any other move is judged as in chess.
#[cfg_attr(not(quick_build), inline(always))]
pub fn judge_capture<K: Kernel>(view: &Perspective<K>, step: Step<K::Word>) -> Result<(), Refusal> {
    let kings = view.kings(view.us);
    let gone = blast(view, step.to);
    if (kings & step.from).any() {
        return Err(Refusal::KingCaptures);
    } else if (kings & gone).any() {
        return Err(Refusal::ExplodesKing((kings & gone).wide()));
    } else if (view.kings(!view.us) & !gone).is_empty() {
        return Ok(());
    }
    let occupied = step.occupancy(view.occupied()) & !gone;
    let mut checkers = Bitboard::EMPTY;
    for king in kings {
        checkers |= threats(view, king, occupied) & occupied;
    }
    if checkers.any() { Err(Refusal::Check(checkers.wide())) } else { Ok(()) }
}
