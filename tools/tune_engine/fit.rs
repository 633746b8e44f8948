//! Fits the weights to another engine's scores, by damped Gauss-Newton steps.

use std::sync::Arc;

use chess::{Position, Rules, Validation};
use engine::{Evaluator, Pair, Weights};

/// A lead of so many centipawns makes the odds of winning e times better.
const SCALE: f64 = 220.0;
/// The change of a weight by which its slope is measured.
const NUDGE: i32 = 8;
/// How many positions share one set of nudged evaluators.
const CHUNK: usize = 65_536;
/// The price of moving a weight from where it began, in squared errors. It holds those of rare terms.
const RESTRAINT: f64 = 2e-4;
/// The first pulls of a step back towards no step. It grows until the step is an improvement.
const DAMPING: f64 = 1e-3;

/// The positions of one game, and the score of the side to move in each, on our scale.
pub struct Sample {
    rules: Arc<Rules>,
    rows: Vec<(Position, f64)>,
}

fn chance(score: f64) -> f64 {
    1.0 / (1.0 + (-score / SCALE).exp())
}

fn values_of(mut weights: Weights) -> Vec<f64> {
    let pairs = weights.terms().into_iter().flat_map(|term| term.1);
    pairs.flat_map(|pair| pair.scores().map(f64::from)).collect()
}

fn weights_of(values: &[f64]) -> Weights {
    let mut weights = Weights::USUAL;
    let pairs = weights.terms().into_iter().flat_map(|term| term.1);
    for (pair, &[full, empty]) in pairs.zip(values.as_chunks().0) {
        *pair = Pair::new(full as i32, empty as i32);
    }
    weights
}

impl Sample {
    /// Reads the lines of tools/label_positions.py. Their scores times `factor` are on our scale.
    pub fn read(text: &str, factor: f64) -> Self {
        let name = text.split(';').next().expect("a line");
        let rules = Rules::variant(name).expect("a built-in game").clone();
        let row = |line: &str| {
            let (fen, score) = line[name.len() + 1..].split_once(';').expect("three fields");
            let position = Position::from_fen(&rules, fen, None, Validation::None).expect("a FEN");
            let side = if position.turn().is_white() { 1.0 } else { -1.0 };
            (position, factor * side * score.parse::<f64>().expect("a score"))
        };
        let rows = text.lines().map(row).collect();
        Self { rules, rows }
    }

    fn evaluator(&self, values: &[f64]) -> Evaluator {
        Evaluator::new(self.rules.clone(), weights_of(values))
    }

    fn scores(&self, values: &[f64], rows: &[(Position, f64)]) -> Vec<i32> {
        let evaluator = self.evaluator(values);
        rows.iter().map(|row| evaluator.evaluate(&row.0)).collect()
    }

    fn error(&self, values: &[f64]) -> f64 {
        let scores = self.scores(values, &self.rows).into_iter().zip(&self.rows);
        scores.map(|(score, row)| (chance(score.into()) - chance(row.1)).powi(2)).sum()
    }

    /// Adds to the lower half of the normal equations. The last column is their right side.
    fn add_slopes(&self, values: &[f64], equations: &mut [Vec<f64>]) {
        for (number, rows) in self.rows.chunks(CHUNK).enumerate() {
            let nudge = f64::from(if number % 2 == 0 { NUDGE } else { -NUDGE });
            let scores = self.scores(values, rows);
            let mut slopes = vec![Vec::new(); rows.len()];
            for at in 0..values.len() {
                let mut nudged = values.to_vec();
                nudged[at] += nudge;
                let evaluator = self.evaluator(&nudged);
                let change = |row: usize| evaluator.evaluate(&rows[row].0) - scores[row];
                // Most weights of other games and roles change nothing, which a few positions show.
                if (0..rows.len()).step_by(16).any(|row| change(row) != 0) {
                    for (row, slopes) in slopes.iter_mut().enumerate() {
                        let slope = f64::from(change(row)) / nudge;
                        slopes.extend((slope != 0.0).then_some((at, slope)));
                    }
                }
            }
            for ((slopes, score), row) in slopes.iter().zip(scores).zip(rows) {
                let ours = chance(score.into());
                let steepness = ours * (1.0 - ours) / SCALE;
                for (count, &(at, slope)) in slopes.iter().enumerate() {
                    let equation = &mut equations[at];
                    equation[values.len()] += steepness * slope * (chance(row.1) - ours);
                    for &(other, theirs) in &slopes[..=count] {
                        equation[other] += steepness * steepness * slope * theirs;
                    }
                }
            }
        }
    }
}

/// By Cholesky's method, with `more` added to the diagonal.
fn solve(mut rows: Vec<Vec<f64>>, more: f64) -> Vec<f64> {
    let count = rows.len();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut solution = vec![0.0; count];
    for row in 0..count {
        for column in 0..=row {
            let rest = rows[row][column] - dot(&rows[row][..column], &rows[column]);
            rows[row][column] =
                if column == row { (rest + more).sqrt() } else { rest / rows[column][column] };
        }
        solution[row] = (rows[row][count] - dot(&rows[row][..row], &solution)) / rows[row][row];
    }
    for row in (0..count).rev() {
        let known: f64 = (row + 1..count).map(|at| rows[at][row] * solution[at]).sum();
        solution[row] = (solution[row] - known) / rows[row][row];
    }
    solution
}

/// The weights after so many steps from `weights`.
pub fn fit(weights: Weights, samples: &[Sample], steps: u64) -> Weights {
    let first = values_of(weights);
    let cost = |values: &[f64]| {
        let moved: f64 = values.iter().zip(&first).map(|(a, b)| (a - b).powi(2)).sum();
        RESTRAINT * moved + samples.iter().map(|sample| sample.error(values)).sum::<f64>()
    };
    let report = |values: &[f64]| {
        let error = |sample: &Sample| (sample.error(values) / sample.rows.len() as f64).sqrt();
        eprintln!("errors: {:.4?}", Vec::from_iter(samples.iter().map(error)));
    };
    let mut values = first.clone();
    report(&values);
    for _ in 0..steps {
        let mut equations = vec![vec![0.0; values.len() + 1]; values.len()];
        samples.iter().for_each(|sample| sample.add_slopes(&values, &mut equations));
        for (at, equation) in equations.iter_mut().enumerate() {
            equation[values.len()] += RESTRAINT * (first[at] - values[at]);
        }
        let before = cost(&values);
        let mut tries = (0..6).map(|power| {
            let step = solve(equations.clone(), RESTRAINT + DAMPING * (4f64.powi(power) - 1.0));
            Vec::from_iter(values.iter().zip(step).map(|(value, step)| (value + step).round()))
        });
        let Some(better) = tries.find(|values| cost(values) < before) else { break };
        values = better;
        report(&values);
    }
    weights_of(&values)
}
