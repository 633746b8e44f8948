//! A baseline player: it heads for the nearest win, and never defends.

use super::meld::Form;
use super::table::{Phase, View};
use super::{Action, Counts, Hand, Kind, Meld, Suit};

/// The choice of the seat whose view this is, or None if it has nothing to decide.
pub fn greedy_action(view: &View) -> Option<Action> {
    let hand = &view.hand;
    let legal = || view.legal.iter();
    if view.legal.contains(Action::Win) {
        return Some(Action::Win);
    }
    match view.phase {
        Phase::Give => legal().min_by_key(|action| {
            action.kind().map(|kind| (suit_worth(hand, kind.suit()), company(&hand.counts, kind)))
        }),
        Phase::Void => {
            Suit::ALL.into_iter().min_by_key(|&suit| suit_worth(hand, suit)).map(Action::Void)
        }
        Phase::Turn => legal()
            .find(|&action| is_good_meld(view, action))
            .or_else(|| Some(Action::Discard(hand.discards(&view.seen()).ok()?.first()?.kind))),
        // A kong comes after a pung in the numbering, and is the better of the two.
        Phase::Claim => legal().filter(|&a| is_good_meld(view, a)).last().or(Some(Action::Pass)),
        Phase::Wait | Phase::Over => None,
    }
}

/// How much a hand would lose by giving up a suit.
fn suit_worth(hand: &Hand, suit: Suit) -> (i8, u8) {
    (Hand { void: Some(suit), ..*hand }.shanten(), hand.counts.in_suit(suit))
}

/// How many held tiles could share a set with this one.
fn company(counts: &Counts, kind: Kind) -> u8 {
    let near = kind.suit().kinds().filter(|other| other.number().abs_diff(kind.number()) <= 2);
    near.map(|other| counts[other]).sum()
}

/// A pung must bring the win nearer. A kong pays, and need only cost nothing.
fn is_good_meld(view: &View, action: Action) -> bool {
    let hand = &view.hand;
    let after = |kind, copies| {
        let added = hand.melds.has_pung(kind);
        let melds =
            if added { hand.melds } else { hand.melds.with(Meld { kind, form: Form::Pung }) };
        Hand { counts: hand.counts.without(kind, copies), melds: melds.sorted(), ..*hand }.shanten()
    };
    match action {
        Action::Pung(kind) => after(kind, 2) < hand.shanten(),
        Action::Kong(kind) => after(kind, hand.counts[kind]) <= hand.shanten(),
        _ => false,
    }
}
