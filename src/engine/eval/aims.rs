//! The terms of pockets, and of progress towards a win that is no mate.

use chess::Color;

use super::pair::Pair;
use super::profile::FAR;
use super::terms::Terms;

impl Terms<'_> {
    #[inline(always)]
    pub(super) fn aims(self, color: Color) -> Pair {
        let Self { known, position, rules } = self;
        let laws = rules.laws();
        let mut score = Pair::default();
        if laws.drops {
            for (letter, count) in position.pocket(color) {
                score += known.profile(letter.of(color)).in_pocket * count;
            }
        }
        if let Some(needed) = laws.checks_to_win
            && let given @ 1.. = position.checks_given(color)
        {
            let left = usize::from(needed.saturating_sub(given).max(1));
            let weights = known.weights.checks;
            score += weights.get(left - 1).copied().unwrap_or(weights[2] * given / 4);
        }
        if rules.goal(color).any() {
            score += self.goal(color);
        }
        score
    }

    /// As many pieces count as must arrive, the nearest first.
    #[inline(never)]
    fn goal(self, color: Color) -> Pair {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let laws = rules.laws();
        let mut by_steps = [0; FAR as usize + 1];
        for at in position.side(color) {
            let table = position.piece_at(at).and_then(|p| known.profile(p).to_goal.as_ref());
            if let Some(steps) = table {
                by_steps[usize::from(steps[at.index()])] += 1;
            }
        }
        by_steps[usize::from(FAR)] = laws.goal_count;
        let step = weights.goal_step[usize::from(!laws.checks)];
        let mut wanted = laws.goal_count;
        let mut score = Pair::default();
        for (steps, count) in by_steps.into_iter().enumerate() {
            let counted = count.min(wanted);
            let near = weights.goal.get(steps.max(1) - 1).copied().unwrap_or_default();
            score += (near + step * steps as i32 + weights.goal[4] * (steps == 0)) * counted;
            wanted -= counted;
        }
        score / i32::from(laws.goal_count)
    }
}
