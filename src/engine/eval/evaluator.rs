//! From the terms of both sides to one score.

use std::sync::Arc;

use chess::{Color, Piece, Position, Rules, Square, Worth, Zone};

use super::knowledge::Knowledge;
use super::pair::Pair;
use super::profile::Profile;
use super::terms::{Terms, Total};
use super::weights::Weights;

/// No position is worth more without a proof.
const MOST: i32 = 15_000;
/// An army that is worth less than this is never far from an endgame.
const LEAST_FULL_FORCE: i32 = 4000;
/// The lead in pieces that it takes to mate without pawns.
const MATING_LEAD: i32 = 400;

/// Whether nothing but mate, or perhaps a repetition, gives a game a winner.
pub(crate) fn ends_only_by_mate(rules: &Rules) -> bool {
    let laws = rules.laws();
    (laws.stalemate, laws.goal) == (Worth::Draw, Zone::Nowhere)
        && laws.extinction.is_empty()
        && laws.checks_to_win.is_none()
        && !(laws.explosions || laws.bare_king)
}

/// Weighs the positions of one game.
pub struct Evaluator {
    rules: Arc<Rules>,
    known: Knowledge,
    /// The value of the pieces on a full board, but for pawns.
    full_force: i32,
    /// Whether only mate wins, and only with the pieces on the board.
    needs_mate: bool,
}

impl Evaluator {
    /// Works out its tables.
    pub fn new(rules: Arc<Rules>, weights: Weights) -> Self {
        let known = Knowledge::new(&rules, weights);
        let totals = rules.survey(Terms { known: &known, rules: &rules, position: &rules.start() });
        let needs_mate = ends_only_by_mate(&rules) && !rules.laws().drops;
        let full_force = (totals[0].force + totals[1].force).max(LEAST_FULL_FORCE);
        Self { rules, known, full_force, needs_mate }
    }

    /// The game that it weighs.
    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    #[inline]
    pub(super) fn profile(&self, piece: Piece) -> &Profile {
        self.known.profile(piece)
    }

    /// In centipawns, and 0 for a royal piece.
    #[inline]
    pub(crate) fn value(&self, piece: Piece) -> i32 {
        self.known.profile(piece).value
    }

    /// The centipawns by which the side to move leads, if nothing is about to be taken.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let rules = &*self.rules;
        let laws = rules.laws();
        let weights = &self.known.weights;
        let turn = position.turn();
        let totals = rules.survey(Terms { known: &self.known, rules, position });
        let [us, them] = [turn, !turn].map(|color| totals[color as usize]);
        let lead = if laws.extinction_result == Worth::Win && !laws.extinction.is_empty() {
            let pieces = |color| position.side(color).len() as i32;
            weights.giveaway[0] * (pieces(turn) - pieces(!turn))
                + weights.giveaway[1] * (us.moves as i32 - them.moves as i32)
        } else {
            us.score - them.score + weights.tempo[0]
        };
        let phase = match laws.drops && laws.pocket_captures {
            true => 128,
            false => (128 * (us.force + them.force) / self.full_force).min(128),
        };
        let score = lead.blend(phase);
        let score = match score > 0 {
            true => self.winnable(position, turn, score, phase, [us, them]),
            false => -self.winnable(position, !turn, -score, phase, [them, us]),
        };
        score.clamp(-MOST, MOST)
    }

    /// What the `lead` of one side is worth, given what it has left to win with.
    #[inline]
    fn winnable(
        &self,
        position: &Position,
        color: Color,
        lead: i32,
        phase: i32,
        sides: [Total; 2],
    ) -> i32 {
        let [us, them] = sides;
        let pawns = position.pawns(color).len() as usize;
        let needs_pawns = self.needs_mate && !self.rules.promotions_of(color).is_empty();
        let weights = &self.known.weights;
        let has_other_shade =
            us.shades[0] != us.shades[1] && us.shades == them.shades.map(|has| !has);
        if needs_pawns && us.force - them.force < MATING_LEAD {
            let chances = weights.chances.get(pawns).copied().unwrap_or(Pair::both(100));
            let is_alone = us.force.max(them.force) < MATING_LEAD;
            let share = match has_other_shade {
                true => chances.percent(weights.other_shade[usize::from(is_alone)]),
                false => chances,
            };
            lead * share.blend(phase).clamp(0, 100) / 100
        } else if them.force == 0 && self.has_only_two_knights(position, color) {
            lead / 32
        } else if them.force < us.force
            && position.side(!color).len() <= 2
            && let (Some(ours), Some(theirs)) = (position.king(color), position.king(!color))
            && self.needs_mate
        {
            lead + self.cornering(ours, theirs)
        } else {
            lead
        }
    }

    /// They can mate a bare king, but not by force.
    fn has_only_two_knights(&self, position: &Position, color: Color) -> bool {
        let [_, leapers, bishops, rooks, queens, kings] = position.standard_kinds();
        let knights = leapers & !(bishops | rooks | queens);
        self.needs_mate
            && self.rules.laws().facing_kings
            && (knights & position.side(color)).len() == 2
            && (kings.len(), position.occupied().len()) == (2, 4)
    }

    /// A lone king is mated at the edge, with the other king near.
    fn cornering(&self, ours: Square, theirs: Square) -> i32 {
        let size = self.rules.size();
        let outwards = |line: u8, lines: u8| i32::from((2 * line).abs_diff(lines - 1));
        let apart = ours.file().abs_diff(theirs.file()) + ours.rank().abs_diff(theirs.rank());
        6 * (outwards(theirs.file(), size.files()) + outwards(theirs.rank(), size.ranks()))
            + 10 * (i32::from(size.files() + size.ranks()) - i32::from(apart))
    }
}

#[cfg(test)]
mod tests {
    use base::rng::Rng;

    use super::*;

    #[test]
    fn both_sides_are_weighed_alike() {
        let mut rng = Rng::new(1);
        // In racing kings both sides run to one rank, so a mirrored position is another race.
        let is_even = |rules: &&Arc<Rules>| {
            let [black, white] = [Color::Black, Color::White].map(|color| rules.goal(color));
            rules.start().check_mirrors(rules).is_ok()
                && black == white.union_of(|at| at.mirrored(rules.size().ranks()).set())
        };
        for rules in Rules::built_in().filter(is_even) {
            let evaluator = Evaluator::new(rules.clone(), Weights::USUAL);
            let mut position = rules.start();
            for _ in 0..150 {
                let scores = [position, position.mirrored(rules)].map(|p| evaluator.evaluate(&p));
                assert_eq!(scores[0], scores[1], "{}", position.fen(rules));
                let plays = position.legal_plays(rules);
                let Some(&play) = plays.get(rng.below(plays.len())) else { break };
                position.apply(rules, play);
            }
        }
    }
}
