//! The places at which the laws have a say. In the standard kernel each folds to nothing.

use super::{counting, endings, explosions, horde, material, pockets};
use crate::position::{Kernel, Perspective, Set, Step};
use crate::rules::{Aim, MoveType, Rules};
use crate::types::{Bitboard, Color, Outcome, Piece, Play, Position, Refusal, Square};

/// Their pieces that would give check to a king of ours on `square`, among `occupied`. A king that
/// it may not face counts.
#[inline(always)]
pub fn threats<K: Kernel>(view: &Perspective<K>, square: Square, occupied: Set<K>) -> Set<K> {
    if view.kernel.laws().explosions {
        return explosions::threats(view, square, occupied);
    }
    let mut threats = view.attackers(square, occupied);
    for king in view.kings_in_line(square) {
        let is_faced = (view.kernel.tables().between(square, king) & occupied).is_empty();
        threats |= king.bit().when(is_faced);
    }
    threats
}

/// The laws' ruling on a step that the piece can take, or `None` to leave it to the rule that the
/// king must be safe.
#[inline(always)]
pub fn ruling<K: Kernel>(
    view: &Perspective<K>,
    step: Step<K::Word>,
) -> Option<Result<(), Refusal>> {
    let laws = view.kernel.laws();
    if laws.explosions && view.takes(step) {
        return Some(explosions::judge_capture(view, step));
    } else if !laws.checks {
        let checkers = checks_given(view, step, step.occupancy(view.occupied()));
        return checkers.any().then(|| Err(Refusal::GivesCheck(checkers.wide())));
    }
    None
}

impl<K: Kernel> Perspective<'_, K> {
    #[inline(always)]
    pub fn takes(&self, step: Step<K::Word>) -> bool {
        (self.theirs() & step.to.bit() | step.ep_pawn).any()
    }
}

/// Our pieces that would give check after `step`, which leaves `occupied`. A piece that is dropped is
/// given by its square.
#[inline(always)]
pub fn checks_given<K: Kernel>(
    view: &Perspective<K>,
    step: Step<K::Word>,
    occupied: Set<K>,
) -> Set<K> {
    let movement = view.kernel.movement(step.piece);
    let mover = if step.from.any() { step.from } else { step.to.bit() };
    let mut checkers = Bitboard::EMPTY;
    for king in view.kings(!view.us) & !step.to.bit() {
        let direct = movement.reaches(view.kernel, step.to, king, MoveType::Attack, occupied);
        checkers |= view.reversed().attackers(king, occupied) & !step.from | mover.when(direct);
    }
    checkers
}

/// The steps that [`ruling`] may judge otherwise than chess does.
#[derive(Clone, Copy, Default)]
pub struct UncertainMoves<W> {
    /// Those that leave one of these squares.
    pub from: Bitboard<W>,
    /// Those that arrive on one of these.
    pub to: Bitboard<W>,
    /// Those that arrive where the piece is aimed at one of these.
    pub aimed_at: Bitboard<W>,
}

/// `None` if masks decide every move.
#[inline(always)]
pub fn uncertain_moves<K: Kernel>(view: &Perspective<K>) -> Option<UncertainMoves<K::Word>> {
    let laws = view.kernel.laws();
    if laws.explosions {
        Some(UncertainMoves { to: view.theirs(), ..UncertainMoves::default() })
    } else if !laws.checks {
        let other = view.reversed().check_info();
        let from = other.shields | Bitboard::FULL.when(other.checkers.any());
        Some(UncertainMoves { from, to: other.shields, aimed_at: view.kings(!view.us) })
    } else {
        None
    }
}

/// Whether any hook does more than in chess.
#[inline(always)]
pub fn has_own_code<K: Kernel>(kernel: K) -> bool {
    K::WIDE || K::GENERAL && kernel.rules().has_own_code
}

/// Whether [`after_play`] can change anything.
#[inline(always)]
pub fn has_side_effects<K: Kernel>(kernel: K) -> bool {
    let laws = kernel.laws();
    laws.drops || laws.explosions || laws.checks_to_win.is_some() || laws.counting.is_some()
}

/// What a play does, once the pieces have moved and the turn has passed.
#[cfg_attr(not(quick_build), inline(always))]
pub fn after_play<K: Kernel>(
    kernel: K,
    position: &mut Position,
    play: Play,
    captured: Option<Piece>,
) {
    let laws = kernel.laws();
    let turn = position.turn;
    if laws.drops {
        pockets::after_play(kernel.rules(), position, play, captured);
    }
    if laws.explosions && captured.is_some() {
        position.remove(explosions::blast(&position.seen_by(kernel, turn), play.to).wide());
    }
    if laws.checks_to_win.is_some() {
        let view = position.seen_by(kernel, turn);
        let is_attacked = |king| threats(&view, king, view.occupied()).any();
        position.checks[!turn as usize] += u8::from(view.kings(turn).into_iter().any(is_attacked));
    }
    if let Some(counting) = laws.counting.filter(|_| K::WIDE) {
        counting::after_play(kernel.rules(), counting, position, play, captured);
    }
}

/// The end of the game by a law. After it no move is legal.
#[inline(always)]
pub fn ending<K: Kernel>(kernel: K, position: &Position) -> Option<Outcome> {
    if K::GENERAL && kernel.rules().has_ending { endings::ending(kernel, position) } else { None }
}

/// True only where it is certain from the pieces left that no sequence of moves wins for `color`.
#[inline]
pub fn cannot_win(rules: &Rules, position: &Position, color: Color) -> bool {
    match rules.aim {
        Aim::Mate => material::cannot_mate(rules, position, color),
        Aim::MateWithDrops => material::cannot_mate_with_drops(rules, position),
        Aim::Explosion => material::cannot_explode(rules, position, color),
        Aim::Giveaway => material::cannot_give_away(position, color),
        Aim::Horde => horde::cannot_win(rules, position, color),
        Aim::Checks => material::cannot_check(rules, position, color),
        Aim::BareKing => material::is_bare(position, color),
        Aim::Palace => material::cannot_reach_palace(rules, position, color),
        Aim::Other => false,
    }
}

/// Whether a valid position has a king of this colour.
#[inline]
pub fn needs_king<K: Kernel>(kernel: K, position: &Position, color: Color) -> bool {
    let laws = kernel.laws();
    // The king of the side to move may just have exploded.
    !(laws.royal.is_empty() || laws.horde || laws.explosions && color == position.turn)
}

/// Why the laws cannot have a position that chess could. `view` is that of the side to move.
#[inline]
pub fn setup_fault<K: Kernel>(view: &Perspective<K>) -> Option<&'static str> {
    let laws = view.kernel.laws();
    if laws.horde && view.kings(view.us).any() == view.kings(!view.us).any() {
        Some("in horde, one side has a king and the other has none")
    } else if !laws.checks && view.check_info().checkers.any() {
        Some("under these rules, as in racing kings, no king is ever in check")
    } else {
        None
    }
}
