//! Crazyhouse: a captured piece changes sides, and can be dropped instead of a move.

use super::chess::{CHESS, has_only_standard_pieces, non_royals};
use crate::rules::{Laws, Preset, Rules, Variant};
use crate::types::{Bitboard, Color, Letter, Piece, Play, PlayKind, Position, Power, Powers};

pub const CRAZYHOUSE: Preset = Preset {
    name: "crazyhouse",
    tag: "Crazyhouse",
    aliases: &["house", "zh"],
    laws: Laws { variant: Variant::Crazyhouse, pockets: true, ..Laws::CHESS },
    ..CHESS
};

#[inline]
pub fn after_play(rules: &Rules, position: &mut Position, play: Play, captured: Option<Piece>) {
    let mover = !position.turn;
    let pockets = &mut position.pockets;
    if let Some(piece) = captured.filter(|piece| Some(piece.letter()) != rules.royal()) {
        let letter = if pockets.promoted.contains(play.to) { Letter::PAWN } else { piece.letter() };
        *pockets.count_mut(letter.of(mover)) += 1;
    }
    let promoted = match play.kind {
        PlayKind::Plain => play.to.bit().when(pockets.promoted.contains(play.from)),
        PlayKind::Promotion(_) => play.to.bit(),
        PlayKind::Drop(letter) => return *pockets.count_mut(letter.of(mover)) -= 1,
        // A rook that was a pawn has no right to castle.
        PlayKind::EnPassant | PlayKind::Castle => Bitboard::EMPTY,
        PlayKind::Pass => return,
    };
    pockets.promoted = pockets.promoted & !(play.from.bit() | play.to.bit()) | promoted;
}

/// With one knight or bishop between them, neither side can win.
pub fn cannot_win(rules: &Rules, position: &Position) -> bool {
    let pocketed = || Color::ALL.into_iter().flat_map(|color| position.pocket(color));
    let standing = non_royals(position).into_iter().filter_map(|square| position.piece_at(square));
    let mut letters = standing.map(Piece::letter).chain(pocketed().map(|(letter, _)| letter));
    let minor = [Power::Jumps, Power::Diagonal].map(Powers::of);
    match non_royals(position).len() as usize + position.pockets.total() {
        0 => true,
        1 => {
            letters.all(|letter| minor.contains(&rules.powers(letter)))
                && position.pockets.promoted.is_empty()
                && has_only_standard_pieces(position)
        }
        _ => false,
    }
}
