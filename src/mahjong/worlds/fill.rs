//! Dealing the hands that need not be ready.
//!
//! A hand of random tiles is far weaker than one that has been played for some turns, and advice that
//! expects such opponents waits too long for a big win. So a hand is given as many draws and
//! discards as its seat has had free choices.

use super::goal::{Goal, Readiness};
use super::rebuild::{Hands, pick};
use crate::table::MAX_SEATS;
use crate::{Counts, Kind, Suit};
use base::rng::Rng;

/// Whether the hands can be filled up without too many tiles of their void suits. Only seats with
/// the same void suit can run short together, as any two others reach every tile.
pub fn can_fill(goals: &[Goal; MAX_SEATS], hands: &Hands, pool: &Counts) -> bool {
    let mut needed = [0; 3];
    for (goal, hand) in goals.iter().zip(hands) {
        if let Some(void) = goal.void {
            let others = hand.total() as u8 - hand.in_suit(void);
            needed[void as usize] += goal.size.saturating_sub(goal.most_void + others);
        }
    }
    let total = pool.total() as u8;
    Suit::ALL.into_iter().all(|suit| needed[suit as usize] <= total - pool.in_suit(suit))
}

struct Dealer<'a> {
    goals: &'a [Goal; MAX_SEATS],
    hands: &'a mut Hands,
    pool: &'a mut Counts,
}

impl Dealer<'_> {
    /// Moves `taken` into a hand and `returned` out of it, unless the others could then not be filled.
    fn trade(&mut self, seat: usize, taken: Kind, returned: Option<Kind>) -> bool {
        let before = (self.hands[seat], *self.pool);
        self.hands[seat] = before.0.with(taken);
        *self.pool = before.1.without(taken, 1);
        if let Some(kind) = returned {
            self.hands[seat][kind] -= 1;
            self.pool[kind] += 1;
        }
        let is_possible = can_fill(self.goals, self.hands, self.pool);
        if !is_possible {
            (self.hands[seat], *self.pool) = before;
        }
        is_possible
    }

    fn deal(&mut self, seat: usize, rng: &mut Rng) -> Option<()> {
        let goal = &self.goals[seat];
        let mut barred = [false; 3];
        while self.hands[seat].total() < goal.size.into() {
            if let Some(void) = goal.void {
                barred[void as usize] |= self.hands[seat].in_suit(void) >= goal.most_void;
            }
            let kind = pick(self.pool, |kind| !barred[kind.suit() as usize], rng)?;
            barred[kind.suit() as usize] = !self.trade(seat, kind, None);
        }
        Some(())
    }

    /// A void suit was chosen for being the shortest, and each discard of it has made it shorter.
    fn shorten_void(&mut self, seat: usize, rng: &mut Rng) -> Option<()> {
        let goal = &self.goals[seat];
        let void = goal.void?;
        loop {
            let hand = self.hands[seat];
            let [first, second] = void.others().map(|suit| hand.in_suit(suit));
            if hand.in_suit(void) + goal.void_discards < first.min(second) {
                return Some(());
            }
            let returned = pick(&hand.minus(&goal.held), |kind| kind.suit() == void, rng)?;
            let taken = pick(self.pool, |kind| kind.suit() != void, rng)?;
            if !self.trade(seat, taken, Some(returned)) {
                return None;
            }
        }
    }

    fn improve(&mut self, seat: usize, rng: &mut Rng) -> Option<()> {
        let goal = &self.goals[seat];
        for _ in 0..goal.choices {
            let taken = pick(self.pool, |kind| Some(kind.suit()) != goal.void, rng)?;
            let counts = self.hands[seat].with(taken);
            let worst = goal.hand(counts, goal.melds).best_discard(Counts::default)?;
            if counts[worst] > goal.held[worst] {
                self.trade(seat, taken, Some(worst));
            }
        }
        Some(())
    }
}

/// Completes each hand that is short, from `pool`.
pub fn fill(
    goals: &[Goal; MAX_SEATS],
    hands: &mut Hands,
    pool: &mut Counts,
    rng: &mut Rng,
) -> Option<()> {
    let mut dealer = Dealer { goals, hands, pool };
    let mut seats = [0, 1, 2, 3];
    rng.shuffle(&mut seats);
    for seat in seats {
        let goal = &goals[seat];
        let is_short = dealer.hands[seat].total() < goal.size.into();
        dealer.deal(seat, rng)?;
        if is_short && goal.readiness == Readiness::Unknown {
            // Each goes as far as the tiles allow.
            dealer.shorten_void(seat, rng);
            if goal.size % 3 == 1 {
                dealer.improve(seat, rng);
            }
        }
    }
    Some(())
}
