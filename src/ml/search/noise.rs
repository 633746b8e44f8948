//! Dirichlet and Gumbel noise, spelled out as [`Rng`] is: a seed must keep its meaning.

use std::f64::consts::TAU;

use base::rng::Rng;

/// The sum of the parameters. At AlphaZero's 0.3 a move, chess has about this.
const CONCENTRATION: f64 = 10.0;

/// Above 0, and up to 1.
fn uniform(rng: &mut Rng) -> f64 {
    ((rng.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64
}

/// By Box and Muller's method.
fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * uniform(rng).ln()).sqrt() * (TAU * uniform(rng)).cos()
}

/// By Marsaglia and Tsang's method, for `shape + 1`, and then scaled down to `shape`.
fn gamma(shape: f64, rng: &mut Rng) -> f64 {
    let d = shape + 2.0 / 3.0;
    loop {
        let x = normal(rng);
        let v = (1.0 + x / (9.0 * d).sqrt()).powi(3);
        if v > 0.0 && uniform(rng).ln() < x * x / 2.0 + d - d * v + d * v.ln() {
            return d * v * uniform(rng).powf(1.0 / shape);
        }
    }
}

/// `count` shares that add up to 1.
pub fn dirichlet(count: usize, rng: &mut Rng) -> impl Iterator<Item = f32> + use<> {
    let draws: Vec<_> = (0..count).map(|_| gamma(CONCENTRATION / count as f64, rng)).collect();
    let total = draws.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    draws.into_iter().map(move |draw| (draw / total) as f32)
}

/// A draw from the standard Gumbel distribution.
pub fn gumbel(rng: &mut Rng) -> f64 {
    -(-uniform(rng).ln()).max(f64::MIN_POSITIVE).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_mean_and_the_variance_of_the_distribution() {
        let mut rng = Rng::new(1);
        let draws = 20_000;
        for count in [2, 30] {
            let shares: Vec<f32> =
                (0..draws).flat_map(|_| dirichlet(count, &mut rng).next()).collect();
            let mean = 1.0 / count as f32;
            let variance = mean * (1.0 - mean) / (CONCENTRATION as f32 + 1.0);
            let average =
                |of: &dyn Fn(&f32) -> f32| shares.iter().map(of).sum::<f32>() / draws as f32;
            assert!((average(&|&share| share) / mean - 1.0).abs() < 0.04);
            assert!((average(&|share| (share - mean).powi(2)) / variance - 1.0).abs() < 0.08);
        }
    }
}
