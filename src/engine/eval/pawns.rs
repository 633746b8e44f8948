//! The terms of pawns.

use chess::{Bitboard, Color, Square, Word};

use super::pair::Pair;
use super::profile::{FAR, PawnFront, Profile};
use super::terms::{Side, Terms};

impl<'a> Terms<'a> {
    #[inline(always)]
    pub(super) fn pawn(self, at: Square) -> Option<(&'a Profile, &'a PawnFront)> {
        let profile = self.known.profile(self.position.piece_at(at)?);
        Some((profile, profile.fronts.get(at.index())?))
    }

    #[inline(always)]
    pub(super) fn pawns<W: Word>(self, us: &mut Side<W>, them: &Side<W>) {
        let known = self.known;
        let [isolated, doubled, backward, exposed] = known.weights.weak_pawn;
        let [guarded, abreast, guarded_far, abreast_far] = known.weights.linked_pawn;
        let [blocked, blocked_far, unopposed_far] = known.weights.pawn_front;
        let occupied = us.pieces | them.pieces;
        let mut score = Pair::default();
        let mut advanced = Pair::default();
        for at in us.pawns {
            let Some((profile, front)) = self.pawn(at) else { continue };
            let fellows = us.pawns & known.neighbour_files[at.index()].cast();
            let is_doubled = (us.pawns & front.path.cast()).any();
            let is_unopposed = (them.pawns & front.path.cast()).is_empty();
            let is_abreast = (fellows & Bitboard::rank(at.rank())).any();
            let is_weak = !is_abreast && !us.pawn_span.contains(at);
            let is_guarded = us.pawn_attacks.contains(at);
            let is_blocked = (occupied & front.step.cast()).any();
            let by_advance = abreast_far * is_abreast
                + guarded_far * is_guarded
                + blocked_far * is_blocked
                + unopposed_far * is_unopposed;
            score += self.placed(profile, at, us, them)
                + doubled * is_doubled
                + isolated * fellows.is_empty()
                + backward * (is_weak && fellows.any())
                + exposed * (is_weak && is_unopposed)
                + abreast * is_abreast
                + guarded * is_guarded
                + blocked * is_blocked;
            advanced += by_advance * front.advance;
            us.blocked |= at.bit().when(is_blocked);
            let is_free = !is_blocked && (them.pawn_attacks & front.step.cast()).is_empty();
            us.push_attacks |= front.step_attacks.cast().when(is_free);
            us.passed |=
                at.bit().when(!is_doubled && (them.pawns & front.stoppers.cast()).is_empty());
        }
        us.total.score += score + advanced / 64;
    }

    #[inline(always)]
    pub(super) fn passed_pawns<W: Word>(self, color: Color, us: &Side<W>, them: &Side<W>) -> Pair {
        let Self { known, position, .. } = self;
        let weights = &known.weights;
        let [blocked, free, clear, escorted, guarded, own_king, other_king] = weights.passed_detail;
        let occupied = us.pieces | them.pieces;
        let mut score = Pair::default();
        for at in us.passed {
            let Some((profile, front)) = self.pawn(at) else { continue };
            let Some(next) = front.step.first().filter(|_| front.steps < FAR) else { continue };
            let steps = front.steps.min(5);
            let distance =
                |king: Option<Square>| king.map_or(4, |k| known.distance(k, next).min(5));
            let is_blocked = occupied.contains(next);
            let detail = blocked * is_blocked
                + free * (!is_blocked && !them.guards().contains(next))
                + clear * (front.path.cast() & (them.guards() | them.pieces)).is_empty()
                + escorted * us.guards().contains(next)
                + guarded * us.guards().contains(at)
                + own_king * (i32::from(distance(us.king)) - 3)
                + other_king * (i32::from(distance(them.king)) - 3);
            let urgency = [12, 8, 4, 2, 1][usize::from(steps - 1)];
            let mut bonus = weights.passed[usize::from(steps - 1)]
                + detail * urgency / 8
                + weights.outer_passed[0] * !known.middle.contains(at);
            if them.total.force == 0
                && (front.path.cast() & occupied).is_empty()
                && let Some(king) = them.king
                && let Some(end) = front.end
                && known.distance(king, end) > front.steps + u8::from(position.turn() != color)
            {
                bonus += weights.runaway[0];
            }
            score += bonus * profile.promotion_share / 100;
        }
        score
    }
}
