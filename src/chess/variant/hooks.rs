//! The places at which a variant can differ. In the standard kernel each folds to nothing.

use super::{
    antichess, atomic, chess, crazyhouse, horde, king_of_the_hill, minichess, racing_kings,
    shatranj, three_check,
};
use crate::position::{Kernel, Perspective, Step};
use crate::rules::{Preset, Rules, Variant};
use crate::types::{Bitboard, Color, Outcome, Piece, Play, Position, Refusal, Square, Termination};

/// Standard chess is the first.
pub static PRESETS: [Preset; 11] = [
    chess::CHESS,
    crazyhouse::CRAZYHOUSE,
    atomic::ATOMIC,
    antichess::ANTICHESS,
    horde::HORDE,
    king_of_the_hill::KING_OF_THE_HILL,
    three_check::THREE_CHECK,
    racing_kings::RACING_KINGS,
    minichess::GARDNER,
    minichess::LOS_ALAMOS,
    shatranj::SHATRANJ,
];

/// Their pieces that would give check to a king of ours on `square`, among `occupied`.
#[inline(always)]
pub fn threats<K: Kernel>(view: &Perspective<K>, square: Square, occupied: Bitboard) -> Bitboard {
    match view.kernel.variant() {
        Variant::Atomic => atomic::threats(view, square, occupied),
        _ => view.attackers(square, occupied),
    }
}

/// The variant's ruling on a step that the piece can take, or `None` to leave it to the rule that
/// the king must be safe.
#[inline(always)]
pub fn ruling<K: Kernel>(view: &Perspective<K>, step: Step) -> Option<Result<(), Refusal>> {
    let captures = (view.theirs() & step.to.bit() | step.ep_pawn).any();
    let any = |blamed: Bitboard| blamed.any().then_some(blamed);
    match view.kernel.variant() {
        Variant::Atomic if captures => Some(atomic::judge_capture(view, step)),
        Variant::Antichess if !captures => {
            Some(Err(Refusal::MustCapture(any(antichess::captors(view))?)))
        }
        Variant::RacingKings => {
            Some(Err(Refusal::GivesCheck(any(racing_kings::checks_given(view, step))?)))
        }
        _ => None,
    }
}

/// The steps that [`ruling`] may judge otherwise than chess does.
#[derive(Clone, Copy, Default)]
pub struct UncertainMoves {
    /// Those that leave one of these squares.
    pub from: Bitboard,
    /// Those that arrive on one of these.
    pub to: Bitboard,
    /// Those that arrive where the piece is aimed at one of these.
    pub aimed_at: Bitboard,
}

/// `None` if masks, with [`compulsory_targets`], decide every move.
#[inline(always)]
pub fn uncertain_moves<K: Kernel>(view: &Perspective<K>) -> Option<UncertainMoves> {
    match view.kernel.variant() {
        Variant::Atomic => Some(UncertainMoves { to: view.theirs(), ..UncertainMoves::default() }),
        Variant::RacingKings => {
            let other = view.reversed().check_info();
            let from = other.shields | Bitboard::FULL.when(other.checkers.any());
            Some(UncertainMoves { from, to: other.shields, aimed_at: view.boards.kings(!view.us) })
        }
        _ => None,
    }
}

/// The squares on which every move but en passant must end, in a game without royalty.
#[inline(always)]
pub fn compulsory_targets<K: Kernel>(view: &Perspective<K>) -> Bitboard {
    match view.kernel.variant() {
        Variant::Antichess if antichess::captors(view).any() => view.theirs(),
        _ => Bitboard::FULL,
    }
}

/// Whether any hook does more than in chess.
#[inline]
pub fn has_own_code<K: Kernel>(kernel: K) -> bool {
    kernel.variant() != Variant::Chess
}

/// Whether [`after_play`] can change anything.
#[inline]
pub fn has_side_effects<K: Kernel>(kernel: K) -> bool {
    matches!(kernel.variant(), Variant::Crazyhouse | Variant::Atomic | Variant::ThreeCheck)
}

/// What a play does, once the pieces have moved and the turn has passed.
#[inline(always)]
pub fn after_play<K: Kernel>(
    kernel: K,
    position: &mut Position,
    play: Play,
    captured: Option<Piece>,
) {
    match kernel.variant() {
        Variant::Crazyhouse => crazyhouse::after_play(kernel.rules(), position, play, captured),
        Variant::Atomic if captured.is_some() => {
            position.remove(atomic::blast(kernel.tables(), &position.boards, play.to));
        }
        Variant::ThreeCheck => three_check::after_play(kernel, position),
        _ => {}
    }
}

/// The end of the game by a rule of the variant. After it no move is legal.
#[inline(always)]
pub fn ending<K: Kernel>(kernel: K, position: &Position) -> Option<Outcome> {
    match kernel.variant() {
        Variant::Chess | Variant::Crazyhouse => None,
        Variant::Atomic => atomic::ending(position),
        Variant::Antichess => antichess::ending(position),
        Variant::Horde => horde::ending(position),
        Variant::KingOfTheHill => king_of_the_hill::ending(kernel.rules().size(), position),
        Variant::ThreeCheck => three_check::ending(position),
        Variant::RacingKings => racing_kings::ending(kernel, position),
        Variant::Shatranj => shatranj::ending(kernel, position),
    }
}

/// What comes of it if the side to move, `turn`, has no move and is not in check.
pub fn stalemate(rules: &Rules, turn: Color) -> Outcome {
    let (termination, winner) = match rules.laws.variant {
        Variant::Antichess => (Termination::VariantWin, Some(turn)),
        Variant::Shatranj => (Termination::VariantLoss, Some(!turn)),
        _ => (Termination::Stalemate, None),
    };
    Outcome { termination, winner }
}

/// True only where it is certain from the pieces left that no sequence of moves wins for `color`.
#[inline]
pub fn cannot_win(rules: &Rules, position: &Position, color: Color) -> bool {
    match rules.laws.variant {
        Variant::Chess => chess::cannot_win(rules, position, color),
        Variant::Crazyhouse => crazyhouse::cannot_win(rules, position),
        Variant::Atomic => atomic::cannot_win(rules, position, color),
        Variant::Antichess => antichess::cannot_win(position, color),
        Variant::Horde => horde::cannot_win(rules, position, color),
        Variant::KingOfTheHill | Variant::RacingKings => false,
        Variant::ThreeCheck => chess::cannot_check(rules, position, color),
        Variant::Shatranj => shatranj::is_bare(position, color),
    }
}

/// Whether a valid position has a king of this colour.
#[inline]
pub fn needs_king(rules: &Rules, position: &Position, color: Color) -> bool {
    match rules.laws.variant {
        // The king of the side to move may just have exploded.
        Variant::Atomic => color != position.turn,
        Variant::Horde => false,
        _ => rules.royal().is_some(),
    }
}

/// Why the variant cannot have a position that chess could. `view` is that of the side to move.
#[inline]
pub fn setup_fault<K: Kernel>(view: &Perspective<K>, position: &Position) -> Option<&'static str> {
    match view.kernel.variant() {
        Variant::Horde => horde::setup_fault(position),
        Variant::RacingKings => racing_kings::setup_fault(view),
        _ => None,
    }
}
