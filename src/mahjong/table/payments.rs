//! Who pays whom.

use arrayvec::ArrayVec;

use super::{MAX_SEATS, Payment, Reason, Table, Win};

impl Table {
    fn pay(&mut self, payer: usize, payee: usize, points: i64, reason: Reason) {
        if points > 0 {
            self.public.seats[payer].score -= points;
            self.public.seats[payee].score += points;
            self.payments.push(Payment { payer: payer as u8, payee: payee as u8, points, reason });
            self.public.payments = self.payments.len();
        }
    }

    pub(super) fn pay_kong(
        &mut self,
        seat: usize,
        payers: impl IntoIterator<Item = usize>,
        points: u8,
        reason: Reason,
    ) {
        self.last_kong = [0; MAX_SEATS];
        for payer in payers {
            self.pay(payer, seat, points.into(), reason);
            self.last_kong[payer] = points;
            self.public.seats[seat].kong_income[payer] += points;
        }
    }

    /// Takes away what `seat` was paid for the kong that it has just made.
    pub(super) fn forfeit_last_kong(&mut self, seat: usize, winner: usize) {
        let paid = std::mem::take(&mut self.last_kong);
        for payer in self.others_in(seat) {
            self.public.seats[seat].kong_income[payer] -= paid[payer];
            if !self.rules.kong_to_winner {
                self.pay(seat, payer, paid[payer].into(), Reason::KongReturned);
            }
        }
        if self.rules.kong_to_winner {
            self.pay(seat, winner, paid.iter().sum::<u8>().into(), Reason::KongTransferred);
        }
    }

    pub(super) fn pay_win(&mut self, win: &Win) {
        let points = self.rules.points(win.score.fan(), win.source.is_none());
        match win.source {
            Some(payer) => self.pay(payer, win.seat, points, Reason::Win),
            None => (self.others_in(win.seat))
                .for_each(|payer| self.pay(payer, win.seat, points, Reason::SelfDraw)),
        }
    }

    /// The payments when the wall runs out.
    pub(super) fn settle(&mut self) {
        // A hand at a table knows its melds, so asking for its fan cannot fail.
        let best_fan = |seat| self.hand(seat).best_fan(&self.rules.fan).ok().flatten();
        let ready: ArrayVec<_, MAX_SEATS> = (0..self.seats()).map(best_fan).collect();
        for seat in 0..self.seats() {
            if self.public.seats[seat].won_on.is_some() || ready[seat].is_some() {
                continue;
            }
            // A refund undoes an earlier payment, so it reaches those who have since won, too.
            let income = std::mem::take(&mut self.public.seats[seat].kong_income);
            for (payer, points) in income.into_iter().enumerate() {
                self.pay(seat, payer, points.into(), Reason::KongRefunded);
            }
            for other in self.others_in(seat) {
                if let (Some(fan), None) = (ready[other], self.public.seats[other].won_on) {
                    self.pay(seat, other, self.rules.value(fan), Reason::NotReady);
                }
            }
        }
    }
}
