//! A baseline player: it heads for the nearest win, and never defends.

use super::meld::Form;
use super::table::{Phase, View};
use super::{Action, ActionSet, Counts, Hand, Kind, Meld, Suit};

/// The choice of the seat whose view this is, or None if it has nothing to decide.
pub fn greedy_action(view: &View) -> Option<Action> {
    choose(view.phase, view.legal, &view.hand, || view.seen())
}

/// [`greedy_action`], from the few facts that it depends on. None if they contradict each other.
pub fn choose(
    phase: Phase,
    legal: ActionSet,
    hand: &Hand,
    seen: impl FnOnce() -> Counts,
) -> Option<Action> {
    if legal.contains(Action::Win) {
        return Some(Action::Win);
    }
    let mut good_melds = legal.melds().iter().filter(|&action| is_good_meld(hand, action));
    match phase {
        Phase::Give => legal.iter().min_by_key(|action| {
            action
                .kind()
                .map(|kind| (suit_worth(hand, kind.suit()), neighbours(&hand.counts, kind)))
        }),
        Phase::Void => {
            Suit::ALL.into_iter().min_by_key(|&suit| suit_worth(hand, suit)).map(Action::Void)
        }
        // A winner's fixed hand has only one discard.
        Phase::Turn => good_melds.next().or_else(|| match legal.discards() {
            discards if discards.len() == 1 => discards.iter().next(),
            _ => hand.best_discard(seen).map(Action::Discard),
        }),
        // A kong comes after a pung in the numbering, and is the better of the two.
        Phase::Claim => good_melds.last().or(Some(Action::Pass)),
        Phase::Wait | Phase::Over => None,
    }
}

/// How much a hand would lose by giving up a suit.
fn suit_worth(hand: &Hand, suit: Suit) -> (i8, u8) {
    (Hand { void: Some(suit), ..*hand }.shanten(), hand.counts.in_suit(suit))
}

/// How many held tiles could share a set with this one.
fn neighbours(counts: &Counts, kind: Kind) -> u8 {
    let near = kind.suit().kinds().filter(|other| other.number().abs_diff(kind.number()) <= 2);
    near.map(|other| counts[other]).sum()
}

/// A pung must bring the win nearer. A kong pays, and need only cost nothing.
fn is_good_meld(hand: &Hand, action: Action) -> bool {
    let after = |kind: Kind, copies| {
        let melds = if hand.melds.has_pung(kind) {
            hand.melds
        } else if hand.melds.len() < 4 {
            hand.melds.with(Meld { kind, form: Form::Pung }).sorted()
        } else {
            return None;
        };
        let counts = (hand.counts[kind] >= copies).then(|| hand.counts.without(kind, copies))?;
        Some(Hand { counts, melds, ..*hand }.shanten())
    };
    match action {
        Action::Pung(kind) => after(kind, 2).is_some_and(|after| after < hand.shanten()),
        Action::Kong(kind) => {
            after(kind, hand.counts[kind]).is_some_and(|after| after <= hand.shanten())
        }
        _ => false,
    }
}
