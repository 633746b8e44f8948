//! Racing kings: no move may give check, and the first king on the last rank wins. If that is
//! White's, Black has one move in which to draw level.

use super::chess::CHESS;
use crate::position::{Kernel, Perspective, Step};
use crate::rules::{Laws, MoveType, Preset, Variant};
use crate::types::{Bitboard, Color, Outcome, Position};

pub const RACING_KINGS: Preset = Preset {
    name: "racingkings",
    tag: "Racing Kings",
    aliases: &["racing", "race"],
    laws: Laws { variant: Variant::RacingKings, castling: false, ..Laws::CHESS },
    start: "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1",
    ..CHESS
};

/// Our pieces that would give check after `step`.
#[inline(always)]
pub fn checks_given<K: Kernel>(view: &Perspective<K>, step: Step) -> Bitboard {
    let occupied = step.occupancy(view.boards.occupied());
    let movement = view.kernel.rules().movement(step.piece);
    let mut checkers = Bitboard::EMPTY;
    for king in view.boards.kings(!view.us) & !step.to.bit() {
        let direct = movement.reaches(view.kernel, step.to, king, MoveType::Attack, occupied);
        checkers |= view.reversed().attackers(king, occupied) & !step.from | step.from.when(direct);
    }
    checkers
}

#[inline(always)]
pub fn ending<K: Kernel>(kernel: K, position: &Position) -> Option<Outcome> {
    let goal = Bitboard::rank(kernel.home(Color::Black));
    let arrived = |color| (position.boards.kings(color) & goal).any();
    let outcome = Outcome::by_variant(position.turn, arrived)?;
    let last_chance = (outcome.winner, position.turn) == (Some(Color::White), Color::Black);
    (!last_chance || !can_follow(&position.seen_by(kernel, Color::Black), goal)).then_some(outcome)
}

#[cold]
fn can_follow<K: Kernel>(view: &Perspective<K>, goal: Bitboard) -> bool {
    let occupied = view.boards.occupied();
    view.boards.kings(view.us).into_iter().any(|king| {
        let mut targets = (view.destinations(king) & goal).into_iter();
        targets.any(|to| view.attackers(to, occupied ^ king.bit()).is_empty())
    })
}

pub fn setup_fault<K: Kernel>(view: &Perspective<K>) -> Option<&'static str> {
    view.check_info().checkers.any().then_some("in racing kings, no king is ever in check")
}
