//! Antichess: captures are compulsory, the king is a piece like any other, and whoever has no move
//! left wins.

use super::chess::{CHESS, has_only_standard_pieces, is_one_shade};
use crate::position::{Kernel, Perspective, pawn_attacks};
use crate::rules::{Laws, Preset, Variant};
use crate::types::{Bitboard, Color, Outcome, Position, Power};

pub const ANTICHESS: Preset = Preset {
    name: "antichess",
    tag: "Antichess",
    aliases: &["anti", "giveaway"],
    laws: Laws { variant: Variant::Antichess, royal: None, castling: false, ..Laws::CHESS },
    promotions: "qrbnk",
    start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
    ..CHESS
};

/// Our pieces that can capture.
#[inline(always)]
pub fn captors<K: Kernel>(view: &Perspective<K>) -> Bitboard {
    let pawns = view.usual(Power::Pawn) & view.ours();
    let occupied = view.boards.occupied();
    let mut captors = pawns & pawn_attacks(view.theirs() | view.passed(), !view.us);
    for from in view.ours() ^ pawns {
        let prey = view.theirs() | view.passed().when(view.boards.with(Power::Pawn).contains(from));
        let attacks = view.movement(from).targets(view.kernel, from, occupied).1;
        captors |= from.bit().when((attacks & prey).any());
    }
    captors
}

#[inline]
pub fn ending(position: &Position) -> Option<Outcome> {
    Outcome::by_variant(position.turn, |color| position.side(color).is_empty())
}

/// Whether `color` can never be rid of its pieces.
pub fn cannot_win(position: &Position, color: Color) -> bool {
    let [_, knights, bishops, ..] = position.standard_kinds();
    let own = position.side(color);
    let other = position.side(!color);
    let all = position.occupied();
    if own.is_empty() || other.is_empty() {
        own.any()
    } else if !has_only_standard_pieces(position) {
        false
    } else if all == bishops {
        let out_of_reach = |shade: Bitboard| (own & shade).any() && (other & shade).is_empty();
        out_of_reach(Bitboard::DARK) || out_of_reach(!Bitboard::DARK)
    } else {
        // Of two knights, only one can ever take the other: each move changes its shade.
        all == knights && all.len() == 2 && is_one_shade(all) != (position.turn == color)
    }
}
