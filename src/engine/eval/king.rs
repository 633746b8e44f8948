//! The terms of a king's safety.

use chess::{Color, Lookup, Square, Wing, Word};

use super::pair::Pair;
use super::role::Role;
use super::terms::{Side, Terms};

/// The danger to a king counts by its square over this, up to the most that it can be.
const DANGER_SCALE: i32 = 256;
const MOST_DANGER: i32 = 600;

impl Terms<'_> {
    /// What the pawns of both sides, and the right to castle, do for a king.
    #[inline(always)]
    pub(super) fn shelter<W: Word>(
        self,
        color: Color,
        king: Square,
        us: &Side<W>,
        them: &Side<W>,
    ) -> Pair {
        let weights = &self.known.weights;
        let area = &self.known.king_areas[color as usize][king.index()];
        let may_castle = |wing| self.position.castling_right(color, wing).is_some();
        let mut score = weights.castling[0] * Wing::ALL.into_iter().any(may_castle);
        if (us.pawns | them.pawns).is_empty() {
            return score;
        }
        for (ranks, squares) in area.ahead.into_iter().enumerate() {
            score += weights.shelter[ranks] * (us.pawns & squares.cast()).len()
                + weights.storm[ranks] * (them.pawns & squares.cast()).len();
        }
        for file in area.files {
            let is_bare = (us.pawns & file.cast()).is_empty();
            score += weights.bare_file[0] * is_bare
                + weights.bare_file[1] * (is_bare && (them.pawns & file.cast()).is_empty());
        }
        score
    }

    /// What the danger to the other king is worth.
    #[inline(always)]
    pub(super) fn attack<W: Word>(
        self,
        lookup: impl Lookup<W>,
        color: Color,
        us: &Side<W>,
        them: &Side<W>,
    ) -> Pair {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let laws = rules.laws();
        let Some(king) = them.king.filter(|_| laws.checks) else { return Pair::default() };
        let ring = known.king_areas[!color as usize][king.index()].ring.cast();
        let occupied = us.pieces | them.pieces;
        let weak = us.attacks & !them.cheap_guards();
        let flights = them.king_attacks & !them.pieces & !us.guards();
        let mut danger = us.king_danger
            + weights.exposure[0] * (us.pawn_attacks & them.zone).len()
            + weights.exposure[1] * (weak & them.zone).len()
            + weights.exposure[2] * flights.len()
            + weights.exposure[3] * (weak & us.twice & ring).len()
            + weights.exposure[4] * (them.tier_attacks[1] & them.zone).len()
            + weights.exposure[5] * us.tiers[3].any()
            + weights.exposure[6] * (position.turn() == color)
            + weights.exposure[7]
            + Pair::both(them.shelter.scores()[0]).percent(weights.shelter_share[0]);
        let safe = !them.guards() | weak & us.twice;
        for (tier, checks) in us.checks.into_iter().enumerate() {
            danger += weights.safe_check[tier] * (checks & safe).any()
                + weights.other_check[tier] * (checks & !safe).any();
        }
        let mut share = Pair::both(100);
        if laws.drops {
            let open = (!them.guards() | us.attacks & !them.attacks) & !occupied;
            for (letter, count) in position.pocket(color) {
                let checks = lookup.targets(letter.of(!color), king, occupied).1 & open;
                danger +=
                    weights.drop_danger[0] * count.min(2) + weights.drop_danger[1] * checks.any();
            }
            danger += weights.drop_danger[2] * (ring & !occupied & !them.attacks).len();
            share = share.percent(weights.danger_share[0]);
        }
        if laws.explosions {
            danger += weights.blast_danger[0] * (ring & them.pieces & us.attacks).len();
        }
        if laws.checks_to_win.is_some() {
            share = share.percent(weights.danger_share[1]);
        }
        if position.piece_at(king).is_some_and(|k| known.profile(k).role == Role::ConfinedRoyal) {
            share = share.percent(weights.danger_share[2]);
        }
        let squared = |danger: i32| danger.clamp(0, MOST_DANGER).pow(2) / DANGER_SCALE;
        danger.map(squared).percent(share)
    }
}
