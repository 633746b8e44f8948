//! Win percentage, accuracy, centipawn loss and judgements.

use chess::Color;
use pgn::Eval;

const CAP: i32 = 1000;

/// An evaluation from White's side. How soon a mate comes plays no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    MateBy(Color),
}

/// From -1, a sure loss, to 1.
fn chances(centipawns: f64) -> f64 {
    2.0 / (1.0 + (-0.003_682_08 * centipawns).exp()) - 1.0
}

fn sign(color: Color) -> i32 {
    if color.is_white() { 1 } else { -1 }
}

impl Score {
    /// What the position before the first move counts as.
    pub const START: Self = Self::Centipawns(15);

    /// The evaluation after a move. A mate in 0 is the one that this move gave.
    pub fn after(mover: Color, eval: Eval) -> Self {
        match eval {
            Eval::Centipawns(score) => Self::Centipawns(score),
            Eval::Mate(0) => Self::MateBy(mover),
            Eval::Mate(moves) => Self::MateBy(Color::from_white(moves > 0)),
        }
    }

    fn capped(self) -> i32 {
        match self {
            Self::Centipawns(score) => score.clamp(-CAP, CAP),
            Self::MateBy(winner) => CAP * sign(winner),
        }
    }

    /// White's.
    ///
    /// ```
    /// use tables::analysis::Score;
    ///
    /// assert_eq!(Score::Centipawns(300).win_percent().round(), 75.0);
    /// ```
    pub fn win_percent(self) -> f64 {
        50.0 + 50.0 * chances(self.capped().into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// For a mate missed or allowed, which matters less the more one-sided the game is without it.
    fn of_mate(lead: f64) -> Self {
        match lead {
            1000.0.. => Self::Inaccuracy,
            701.0.. => Self::Mistake,
            _ => Self::Blunder,
        }
    }
}

/// What one move did to the evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Swing {
    pub mover: Color,
    pub before: Score,
    pub after: Score,
}

impl Swing {
    /// From 0 to 100.
    pub fn accuracy(&self) -> f64 {
        let lost =
            f64::from(sign(self.mover)) * (self.before.win_percent() - self.after.win_percent());
        if lost <= 0.0 {
            return 100.0;
        }
        let curve = 103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * lost).exp();
        // The 1 is Lichess's allowance for imperfect analysis.
        (curve - 3.166_924_740_191_411 + 1.0).clamp(0.0, 100.0)
    }

    fn centipawn_loss(&self) -> i32 {
        (sign(self.mover) * (self.before.capped() - self.after.capped())).max(0)
    }

    pub fn judgement(&self) -> Option<Judgement> {
        use Score::{Centipawns, MateBy};
        let own = |score: i32| f64::from(sign(self.mover)) * f64::from(score);
        match (self.before, self.after) {
            (Centipawns(before), Centipawns(after)) => {
                match chances(own(before)) - chances(own(after)) {
                    0.3.. => Some(Judgement::Blunder),
                    0.2.. => Some(Judgement::Mistake),
                    0.1.. => Some(Judgement::Inaccuracy),
                    _ => None,
                }
            }
            (Centipawns(before), MateBy(winner)) => {
                (winner != self.mover).then(|| Judgement::of_mate(-own(before)))
            }
            (MateBy(winner), _) if winner != self.mover => None,
            (MateBy(_), Centipawns(after)) => Some(Judgement::of_mate(own(after))),
            (MateBy(_), MateBy(winner)) => (winner != self.mover).then_some(Judgement::Blunder),
        }
    }
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}

/// One side's accuracy, given every move of a game. Moves in sharp play weigh more.
pub fn accuracy(swings: &[Swing], color: Color) -> Option<f64> {
    let [first, _, ..] = swings else { return None };
    let scores = std::iter::once(first.before).chain(swings.iter().map(|swing| swing.after));
    let percents: Vec<f64> = scores.map(Score::win_percent).collect();
    let window = (swings.len() / 10).clamp(2, 8);
    let (mut weighted, mut weights, mut inverses, mut count) = (0.0, 0.0, 0.0, 0.0);
    for (index, swing) in swings.iter().enumerate().filter(|(_, swing)| swing.mover == color) {
        let end = (index + 2).max(window);
        let weight = standard_deviation(&percents[end - window..end]).clamp(0.5, 12.0);
        let accuracy = swing.accuracy();
        (weighted, weights) = (weighted + weight * accuracy, weights + weight);
        (inverses, count) = (inverses + 1.0 / accuracy.max(1.0), count + 1.0);
    }
    Some((weighted / weights + count / inverses) / 2.0)
}

/// One side's average, with halves rounded up.
pub fn centipawn_loss(swings: &[Swing], color: Color) -> Option<i32> {
    let own = swings.iter().filter(|swing| swing.mover == color);
    let (sum, count) = own
        .fold((0, 0), |(sum, count), swing| (sum + i64::from(swing.centipawn_loss()), count + 1));
    (count > 0).then(|| ((2 * sum + count) / (2 * count)) as i32)
}
