//! The laws that end a game while there are moves left.

use super::material::{is_bare, non_royals};
use crate::position::{Kernel, Perspective, Set};
use crate::types::{Bitboard, Color, Letters, Outcome, Position};

/// The first that applies. After it no move is legal.
#[cfg_attr(not(quick_build), inline(always))]
pub fn ending<K: Kernel>(kernel: K, position: &Position) -> Option<Outcome> {
    let laws = kernel.laws();
    let turn = position.turn;
    let view = position.seen_by(kernel, turn);
    let mut outcome = None;
    if laws.explosions && !laws.royal.is_empty() {
        outcome = Outcome::by_variant(turn, |color| view.kings(!color).is_empty());
    }
    if !laws.extinction.is_empty() && outcome.is_none() {
        outcome = extinction(&view, position);
    }
    if (kernel.rules().goals[0] | kernel.rules().goals[1]).any() && outcome.is_none() {
        outcome = goal(&view);
    }
    if let Some(checks) = laws.checks_to_win.filter(|_| outcome.is_none()) {
        outcome = Outcome::by_variant(turn, |color| position.checks_given(color) >= checks);
    }
    if laws.bare_king && outcome.is_none() {
        outcome = bare_king(&view, position);
    }
    outcome
}

/// If a move leaves both sides with too little, it is the mover's lack that counts.
#[inline(always)]
fn extinction<K: Kernel>(view: &Perspective<K>, position: &Position) -> Option<Outcome> {
    let laws = view.kernel.laws();
    let most = u32::from(laws.extinction_count);
    let is_extinct = |color: Color| {
        let side: Set<K> = position.side(color).cast();
        if laws.extinction != Letters::ANY {
            lacks_a_kind(position, laws.extinction, most, color)
        } else if laws.drops {
            side.len() + position.pocket(color).map(|(_, n)| u32::from(n)).sum::<u32>() <= most
        } else {
            side.is_empty() || most > 0 && side.len() <= most
        }
    };
    let extinct = match (is_extinct(!view.us), is_extinct(view.us)) {
        (false, false) => return None,
        // No game of these comes to an empty board, so one that was set up has no winner.
        (true, true) if position.occupied().is_empty() && !laws.explosions => {
            return Some(Outcome::won_by(None, view.us));
        }
        (true, _) => !view.us,
        (false, true) => view.us,
    };
    Some(Outcome::won_by(laws.extinction_result.winner(extinct), view.us))
}

#[inline(never)]
fn lacks_a_kind(position: &Position, kinds: Letters, most: u32, color: Color) -> bool {
    kinds.iter().map(|letter| letter.of(color)).any(|piece| {
        position.squares_of(piece).len() + u32::from(position.pockets.count(piece)) <= most
    })
}

#[inline(always)]
fn goal<K: Kernel>(view: &Perspective<K>) -> Option<Outcome> {
    let laws = view.kernel.laws();
    let goal = |color| view.kernel.rules().goal(color).cast();
    let has_arrived = |color: Color| {
        let there = goal(color) & if color == view.us { view.ours() } else { view.theirs() };
        if laws.goal_pieces == laws.royal && laws.goal_count == 1 {
            return (there & view.kings(color)).any();
        }
        let counts = |&square: &_| laws.goal_pieces.has(view.piece(square).letter());
        there.into_iter().filter(counts).count() >= laws.goal_count.into()
    };
    let outcome = Outcome::by_variant(view.us, has_arrived)?;
    let may_reply =
        laws.goal_reply && (outcome.winner, view.us) == (Some(Color::White), Color::Black);
    (!may_reply || !king_can_go(view, goal(Color::Black))).then_some(outcome)
}

/// Whether our king can step onto one of `targets`, and be safe there.
#[cold]
fn king_can_go<K: Kernel>(view: &Perspective<K>, targets: Set<K>) -> bool {
    view.kings(view.us).into_iter().any(|king| {
        let mut targets = (view.destinations(king) & targets).into_iter();
        targets.any(|to| view.attackers(to, view.occupied() ^ king.bit()).is_empty())
    })
}

/// Two bare kings are left to the rule on insufficient material.
#[inline]
fn bare_king<K: Kernel>(view: &Perspective<K>, position: &Position) -> Option<Outcome> {
    let can_bare_back = || {
        let last = non_royals(position).single();
        king_can_go(view, last.map_or(Bitboard::EMPTY, |last| last.bit()))
    };
    Outcome::by_variant(view.us, |color| {
        is_bare(position, !color)
            && !is_bare(position, color)
            && !(view.us != color && can_bare_back())
    })
}
