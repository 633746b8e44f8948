//! Three-check: the third check wins.

use super::chess::CHESS;
use crate::position::Kernel;
use crate::rules::{Laws, Preset, Variant};
use crate::types::{Outcome, Position};

const CHECKS: u8 = 3;

pub const THREE_CHECK: Preset = Preset {
    name: "threecheck",
    tag: "Three-check",
    aliases: &["3check"],
    laws: Laws { variant: Variant::ThreeCheck, winning_checks: Some(CHECKS), ..Laws::CHESS },
    ..CHESS
};

#[inline(always)]
pub fn after_play<K: Kernel>(kernel: K, position: &mut Position) {
    let checked = position.seen_by(kernel, position.turn).check_info().checkers.any();
    position.checks[!position.turn as usize] += u8::from(checked);
}

#[inline]
pub fn ending(position: &Position) -> Option<Outcome> {
    Outcome::by_variant(position.turn, |color| position.checks_given(color) >= CHECKS)
}
