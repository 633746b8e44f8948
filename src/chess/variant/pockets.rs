//! Pieces that change sides when they are captured, and can be dropped instead of a move.

use crate::rules::Rules;
use crate::types::{Piece, Play, PlayKind, Position, SquareSet};

#[inline]
pub fn after_play(rules: &Rules, position: &mut Position, play: Play, captured: Option<Piece>) {
    let mover = !position.turn;
    let pockets = &mut position.pockets;
    if let PlayKind::Drop(letter) = play.kind {
        return *pockets.count_mut(letter.of(mover)) -= 1;
    } else if !rules.laws.pocket_captures || play.kind == PlayKind::Pass {
        return;
    }
    let promoted = pockets.promoted();
    if let Some(piece) = captured.filter(|piece| !rules.laws.royal.has(piece.letter())) {
        let letter =
            if promoted.contains(play.to) { rules.laws.main_pawn() } else { piece.letter() };
        *pockets.count_mut(letter.of(mover)) += 1;
    }
    let arrived = match play.kind {
        PlayKind::Plain => play.to.bit().when(promoted.contains(play.from)),
        PlayKind::Promotion(_) => play.to.bit(),
        // A rook that was a pawn has no right to castle.
        _ => SquareSet::EMPTY,
    };
    pockets.set_promoted(promoted & !(play.from.bit() | play.to.bit()) | arrived);
}
