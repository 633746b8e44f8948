//! Shatranj: the ferz and the alfil stand for queen and bishop. Stalemate loses, and so does a bare
//! king, unless it can bare the other at once.

use super::chess::{CHESS, non_royals};
use crate::position::Kernel;
use crate::rules::{Laws, Preset, Variant};
use crate::types::{Color, Outcome, Position};

pub const SHATRANJ: Preset = Preset {
    name: "shatranj",
    tag: "Shatranj",
    aliases: &[],
    laws: Laws { variant: Variant::Shatranj, castling: false, double_step: false, ..Laws::CHESS },
    kinds: &[("alfil", "b", "A", 1.25), ("ferz", "q", "F", 1.75)],
    promotions: "q",
    start: "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w - - 0 1",
    ..CHESS
};

#[inline]
pub fn is_bare(position: &Position, color: Color) -> bool {
    (non_royals(position) & position.side(color)).is_empty()
}

/// Two bare kings are left to the rule on insufficient material.
#[inline]
pub fn ending<K: Kernel>(kernel: K, position: &Position) -> Option<Outcome> {
    Outcome::by_variant(position.turn, |color| {
        is_bare(position, !color)
            && !is_bare(position, color)
            && !(position.turn != color && can_bare_back(kernel, position))
    })
}

#[cold]
fn can_bare_back<K: Kernel>(kernel: K, position: &Position) -> bool {
    let view = position.seen_by(kernel, position.turn);
    non_royals(position).single().zip(position.king(view.us)).is_some_and(|(last, king)| {
        view.destinations(king).contains(last)
            && view.attackers(last, position.occupied() ^ king.bit()).is_empty()
    })
}
